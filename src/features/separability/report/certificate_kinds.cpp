#include <fmt/format.h>

#include <array>
#include <map>

#include "certificate/lean/lean_section.hpp"
#include "certificate/smtlib/smt_script.hpp"

namespace percert::inline separability_module {
namespace {

/// Asserts that the weighted means of the positive and negative support rows are two margins apart
/// or, through the origin, that the weighted mean of the signed rows has norm equal to the margin.
void require_support_distance(const Json& support, const ExportRows& rows,
                              HyperplaneConstraints constraints, SmtClaim& claim) {
  // Index 0 is the negative class; through the origin it has no multiplier total of its own.
  std::array<std::vector<std::string>, 2> multiplier_terms;
  std::array<std::map<std::size_t, std::vector<std::string>>, 2> weighted_sum_terms;
  for (const Json& entry : support) {
    require_known_keys(entry, "row multiplier");
    const ExportRow row = rows.get_row(entry.at("row"));
    const std::string multiplier = convert_to_smt(entry.at("multiplier"));
    claim.add_conjunct(fmt::format("(> {} 0.0)", multiplier), row.number);
    const std::size_t class_index = row.is_positive ? 1 : 0;
    multiplier_terms[constraints.is_through_origin ? 1 : class_index].push_back(multiplier);
    for (const auto& [column, value] : row.cells) {
      weighted_sum_terms[class_index][column].push_back(
          fmt::format("(* {} {})", multiplier, format_smt_number(value)));
    }
  }
  claim.define_function("massP", format_smt_sum(multiplier_terms[1]));
  claim.define_function(
      "massQ", constraints.is_through_origin ? "massP" : format_smt_sum(multiplier_terms[0]));
  claim.add_conjunct("(and (> massP 0.0) (> massQ 0.0))");
  std::vector<std::string> squared_differences;
  squared_differences.reserve(rows.get_feature_count());
  for (std::size_t j = 0; j < rows.get_feature_count(); ++j) {
    squared_differences.push_back(fmt::format("\n    (square (- (/ {} massP) (/ {} massQ)))",
                                              format_smt_sum(weighted_sum_terms[1][j]),
                                              format_smt_sum(weighted_sum_terms[0][j])));
  }
  claim.add_conjunct(fmt::format("(= {} (* {}.0 marginSquared))",
                                 format_smt_sum(squared_differences),
                                 constraints.is_through_origin ? 1 : 4));
}

void build_smt_separator(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  const auto constraints = parse_hyperplane_constraints(result);
  const SmtUnit unit = define_hyperplane(result, constraints, claim);
  rows.for_each_row([&](const ExportRow& row) {
    claim.add_conjunct(unit.format_correct_classification(row, constraints), row.number);
  });
  claim.add_statement("The hyperplane{} {}separates the classes.", constraints.format_qualifier(),
                      constraints.allows_negative_ties ? "" : "strictly ");
}

void build_smt_maximum_margin(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  const auto constraints = parse_hyperplane_constraints(result);
  claim.enable_nonlinear_arithmetic();
  const SmtUnit unit = define_hyperplane(result, constraints, claim);
  claim.define_function("square", "(* a a)", "(a Real)");
  claim.define_function("marginSquared", convert_to_smt(result.at("margin_squared")));
  std::vector<std::string> squared_weights;
  squared_weights.reserve(rows.get_feature_count());
  for (std::size_t j = 0; j < rows.get_feature_count(); ++j) {
    squared_weights.push_back(fmt::format("(square {}{})", unit.weight_prefix, j + 1));
  }
  claim.define_function("least", "(* marginSquared " + format_smt_sum(squared_weights) + ")");
  claim.define_function("clearance", "(ite (> margin 0.0) (- (square margin) least) (- 1.0))",
                        "(margin Real)");
  rows.for_each_row([&](const ExportRow& row) {
    claim.add_conjunct(fmt::format("(>= (clearance {}) 0.0)", unit.format_margin(row)), row.number);
  });
  require_support_distance(result.at("support"), rows, constraints, claim);
  claim.add_statement("The hyperplane{0} has the margin sqrt(marginSquared), which is maximal.",
                      constraints.format_qualifier());
  claim.add_statement("{}", constraints.is_through_origin
                                ? "A convex combination of the signed rows has that norm."
                                : "Convex combinations of the two classes are two margins apart.");
}

void write_lean_separator(const Json& result, const ExportRows& rows, LeanSection& section) {
  const LeanRows lean_rows = write_lean_rows(rows, section);
  const Unit unit = parse_json_unit(result);
  define_lean_unit("unit", unit, section);
  if (parse_hyperplane_constraints(result).allows_negative_ties) {
    write_lean_classifies(unit, lean_rows, section);
  } else {
    section.add_theorem("separates", "The unit strictly separates the classes.",
                        ": unit.Separates (rows Rat) := separates_of_errors <| by\n  " +
                            make_zero_errors_tactic(unit, lean_rows, section));
    section.add_theorem("separable", "So the rows are separable.",
                        ": Separable (rows Rat) :=\n  ⟨unit, separates⟩");
  }
  if (parse_hyperplane_constraints(result).is_through_origin) {
    section.add_theorem("through_origin", "Its threshold is 0.", ": unit.threshold = 0 :=\n  rfl");
  }
}

}  // namespace

CertificateKinds list_certificate_kinds() {
  static constexpr CertificateKind kinds[]{
      {.name = "separator",
       .keys = "verdict weights threshold bias ties",
       .build_smt_claim = build_smt_separator,
       .write_lean_section = write_lean_separator,
       .contains_model = true},
      {.name = "conflict",
       .keys = "verdict conflict bias ties",
       .build_smt_claim = build_smt_conflict,
       .write_lean_section = write_lean_conflict},
      {.name = "widest-margin",
       .keys = "verdict weights threshold margin_squared support bias",
       .build_smt_claim = build_smt_maximum_margin,
       .contains_model = true}};
  return kinds;
}

}  // namespace percert::inline separability_module
