// What a feature declares about each kind of certificate that it writes.
#pragma once

#include <span>
#include <string_view>

#include "certificate/export_problem.hpp"

namespace percert::inline certificate_module {

class SmtClaim;
struct LeanSection;

struct CertificateKind {
  std::string_view name;       ///< The value of the key "kind".
  std::string_view keys = {};  ///< A result's other keys, space-separated; exports reject any more.
  /// The exports; null if unsupported.
  void (*build_smt_claim)(const Json& result, const ExportRows& rows, SmtClaim& claim) = nullptr;
  void (*write_lean_section)(const Json& result, const ExportRows& rows,
                             LeanSection& section) = nullptr;
  /// Whether read_model accepts the certificate, so that `verify` must compare its metadata.
  bool contains_model = false;
  /// Whether its labels may be the decisions of a model, and its rows scaled for a device.
  bool is_integerization = false;
};

using CertificateKinds = std::span<const CertificateKind>;

}  // namespace percert::inline certificate_module
