// Collects the kinds that commands.inc lists. The path is relative because this module is below
// `verification`, and `registry` is above it.
#include "kind_registry/certificate_kinds.hpp"

#include <vector>

#define PERCERT_COMMAND(feature, make_entry)
#define PERCERT_KINDS(feature)                 \
  namespace percert::inline feature##_module { \
    CertificateKinds list_certificate_kinds(); \
  }
#include "../registry/commands.inc"
#undef PERCERT_KINDS

namespace percert::inline kind_registry_module {

CertificateKinds get_certificate_kinds() {
  static const auto all_kinds = [] {
    std::vector<CertificateKind> kinds;
#define PERCERT_KINDS(feature) kinds.append_range(feature##_module::list_certificate_kinds());
#include "../registry/commands.inc"
#undef PERCERT_KINDS
#undef PERCERT_COMMAND
    return kinds;
  }();
  return all_kinds;
}

}  // namespace percert::inline kind_registry_module
