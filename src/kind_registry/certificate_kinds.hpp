// The list of certificate kinds.
#pragma once

#include "certificate/certificate_kind.hpp"

namespace percert::inline kind_registry_module {

CertificateKinds get_certificate_kinds();

}  // namespace percert::inline kind_registry_module
