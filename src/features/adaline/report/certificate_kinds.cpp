#include <fmt/format.h>

#include "certificate/smtlib/smt_script.hpp"
#include "support/format_count.hpp"

namespace percert::inline adaline_module {
namespace {

void build_smt_least_squares(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  const Json& optimum = result.at("optimum");
  require_known_keys(optimum, "weights threshold error errors");
  const auto constraints = parse_hyperplane_constraints(result);
  claim.enable_nonlinear_arithmetic();
  const SmtUnit unit = define_hyperplane(optimum, constraints, claim);
  std::vector<std::string> residuals, squares, error_terms;
  std::vector<std::vector<std::string>> gradient_terms(rows.get_feature_count());
  rows.for_each_row([&](const ExportRow& row) {
    const std::string& name = residuals.emplace_back(fmt::format("residual{}", row.number));
    const std::string target = format_smt_number(rows.get_target_value(row));
    claim.define_function(
        name, fmt::format("(- {} {} {})", unit.format_dot_product(row), unit.threshold, target));
    squares.push_back(fmt::format("(* {0} {0})", name));
    error_terms.push_back(fmt::format("(ite ({} (+ {} {}) 0.0) 0.0 1.0)",
                                      row.is_positive ? ">" : "<=", name, target));
    for (const auto& [column, value] : row.cells)
      gradient_terms[column].push_back(fmt::format("(* {} {})", format_smt_number(value), name));
  });
  if (!constraints.is_through_origin) gradient_terms.push_back(std::move(residuals));
  for (const auto& partial_derivative : gradient_terms)
    claim.add_conjunct("(= 0.0 " + format_smt_sum(partial_derivative) + ")");
  claim.define_function("leastError", convert_to_smt(optimum.at("error")));
  claim.add_conjunct("(= (* 2.0 leastError) " + format_smt_sum(squares) + ")");
  claim.add_statement("Half the residual sum of squares, leastError, is minimal for units{}:",
                      constraints.format_qualifier());
  claim.add_statement("the error is convex, and its gradient there is 0.");
  if (!optimum.contains("errors")) return;
  const std::size_t error_count = optimum["errors"];
  claim.add_conjunct(fmt::format("(= {}.0 {})", error_count, format_smt_sum(error_terms)));
  claim.add_statement("It misclassifies exactly {}.", format_count(error_count, "row"));
}

}  // namespace

CertificateKinds list_certificate_kinds() {
  static constexpr CertificateKind kinds[]{{.name = "least-squares",
                                            .keys = "bias optimum",
                                            .build_smt_claim = build_smt_least_squares,
                                            .contains_model = true}};
  return kinds;
}

}  // namespace percert::inline adaline_module
