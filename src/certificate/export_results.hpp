// Access to the results of a certificate that the checker has accepted.
#pragma once

#include <string>
#include <string_view>

#include "certificate/certificate_kind.hpp"
#include "percert/model/unit.hpp"

namespace percert::inline certificate_module {

/// Throws InputError for a key outside the space-separated `keys`, since it could change the claim.
void require_known_keys(const Json& object, std::string_view keys);

/// The hyperplanes that a result quantifies over, from its keys "bias" and "ties".
struct HyperplaneConstraints {
  bool is_through_origin = false;
  bool allows_negative_ties = false;  ///< Whether a negative row may lie on the hyperplane.

  /// Returns the phrase that follows "hyperplane" in a statement.
  std::string format_qualifier() const;
};
HyperplaneConstraints parse_hyperplane_constraints(const Json& result);

Rational parse_json_number(const Json& text);
/// Reads the keys "weights" and "threshold".
Unit parse_json_unit(const Json& object);

/// A certificate that the checker has accepted, and the checker's report on it.
struct ExportRequest {
  const ExportProblem& problem;
  Json certificate;
  CertificateKinds kinds;
  const Control& control;
};

struct ExportedFile {
  std::string text;
  std::string statement;  ///< What the file states and how to check it.
};

using ExportVisitor =
    std::function<void(const CertificateKind*, const Json&, const ExportRows&, std::size_t)>;
/// Calls visit(kind, result, rows, number) for each result. `kind` is null for an undecided one,
/// and `number` is 1-based among several results, or 0. Throws InputError for an unknown key, or
/// for a kind that fails `is_supported`.
void for_each_result(ExportRequest request, bool (*is_supported)(const CertificateKind&),
                     const ExportVisitor& visit);

ExportedFile write_smt_claims(ExportRequest request);
ExportedFile write_lean_claims(ExportRequest request);
ExportedFile write_smt_question(const ExportProblem& problem, bool has_bias,
                                const Control& control);

}  // namespace percert::inline certificate_module
