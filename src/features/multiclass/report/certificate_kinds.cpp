#include <fmt/format.h>

#include "certificate/smtlib/smt_script.hpp"

namespace percert::inline multiclass_module {
namespace {

std::size_t get_class_index(const ExportRow& row, const ExportRows& rows) {
  return rows.problem.rows[rows.get_row_index(row.number)].y.find('1');
}

std::string format_smt_class_margin(const SmtUnit& true_unit, const SmtUnit& other_unit,
                                    const ExportRow& row) {
  return fmt::format("(- (- {} {}) (- {} {}))", true_unit.format_dot_product(row),
                     true_unit.threshold, other_unit.format_dot_product(row), other_unit.threshold);
}

void build_smt_linear_machine(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  const auto constraints = parse_hyperplane_constraints(result);
  std::vector<SmtUnit> units;
  for (const Json& unit : result.at("results")) {
    require_known_keys(unit, "label positive weights threshold");
    units.push_back(define_hyperplane(unit, constraints, claim));
    claim.add_comment("{} is the threshold of class {:?}.", units.back().threshold,
                      unit.at("positive").get<std::string>());
  }
  rows.for_each_row([&](const ExportRow& row) {
    const std::size_t class_index = get_class_index(row, rows);
    for (std::size_t other_index = 0; other_index < units.size(); ++other_index) {
      if (other_index == class_index) continue;
      const auto margin = format_smt_class_margin(units[class_index], units[other_index], row);
      claim.add_conjunct("(> " + margin + " 0.0)", row.number);
    }
  });
  claim.add_statement("In every row, the unit{} of the true class has the strictly highest score.",
                      constraints.format_qualifier());
}

void build_smt_joint_conflict(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  const auto constraints = parse_hyperplane_constraints(result);
  std::vector<SmtUnit> units;
  while (units.size() < rows.problem.outputs.size()) {
    units.push_back(claim.declare_unit(rows.get_feature_count(), constraints, units.size() + 1));
  }
  const auto format_margin = [&](const Json& entry, const ExportRow& row) {
    const auto other_index = find_class_index(rows.problem, entry.at("class").get<std::string>());
    return format_smt_class_margin(units[get_class_index(row, rows)], units[other_index], row);
  };
  require_cancellation(result.at("conflict"), rows, claim, format_margin, "row class multiplier");
  claim.add_statement("No units{} give each row's true class the strictly highest score.",
                      constraints.format_qualifier());
  claim.add_statement("For all units, a positive combination of score differences is 0.");
}

}  // namespace

CertificateKinds list_certificate_kinds() {
  static constexpr CertificateKind kinds[]{{.name = "linear-machine",
                                            .keys = "verdict multiclass activation results bias",
                                            .build_smt_claim = build_smt_linear_machine,
                                            .contains_model = true},
                                           {.name = "joint-conflict",
                                            .keys = "verdict multiclass conflict bias",
                                            .build_smt_claim = build_smt_joint_conflict}};
  return kinds;
}

}  // namespace percert::inline multiclass_module
