#include "certificate/smtlib/smt_script.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/format_count.hpp"

namespace percert::inline certificate_module {

void require_cancellation(const Json& entries, const ExportRows& rows, SmtClaim& claim,
                          const MarginFormatter& format_margin, std::string_view keys) {
  ExportBuffer sum;
  for (const Json& entry : entries) {
    require_known_keys(entry, keys);
    const ExportRow row = rows.get_row(entry.at("row"));
    const std::string factor = convert_to_smt(entry.at("multiplier"));
    claim.add_conjunct(fmt::format("(> {} 0.0)", factor), row.number);
    sum << fmt::format("    (* {} {}) ; row {}\n", factor, format_margin(entry, row), row.number);
  }
  claim.add_conjunct("(= 0.0 (+ 0.0\n" + sum.release_text() + "  ))");
}

void require_conflict(const Json& result, const ExportRows& rows, HyperplaneConstraints constraints,
                      SmtClaim& claim) {
  const SmtUnit symbolic_unit = claim.declare_unit(rows.get_feature_count(), constraints);
  std::size_t positive_row_count = 0;
  require_cancellation(result.at("conflict"), rows, claim, [&](const Json&, const ExportRow& row) {
    positive_row_count += row.is_positive ? 1 : 0;
    return symbolic_unit.format_margin(row);
  });
  if (!constraints.allows_negative_ties) return;
  claim.add_comment("The number of positive rows among them, whose margins cannot be 0:");
  claim.add_conjunct(fmt::format("(> {}.0 0.0)", positive_row_count));
}

SmtUnit define_hyperplane(const Json& result, HyperplaneConstraints constraints, SmtClaim& claim) {
  SmtUnit unit = claim.define_unit(parse_json_unit(result));
  if (constraints.is_through_origin) claim.add_conjunct("(= " + unit.threshold + " 0.0)");
  return unit;
}

void build_smt_conflict(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  const auto constraints = parse_hyperplane_constraints(result);
  require_conflict(result, rows, constraints, claim);
  claim.add_statement("No hyperplane{} separates the rows.", constraints.format_qualifier());
  claim.add_statement("For every hyperplane, a positive combination of the margins of {} is 0.",
                      format_count(result["conflict"].size(), "row"));
}

void require_terms_classify(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  std::vector<std::string> terms;
  for (const Json& term : result.at("terms")) {
    require_known_keys(term, "inputs negated coefficient");
    std::vector<std::string> literals;
    for (const std::size_t j : term.at("inputs")) literals.push_back(fmt::format("x{}", j));
    const Rational threshold = Rational(literals.size()) - 1;
    for (const std::size_t j : term.value("negated", Json::array())) {
      literals.push_back(fmt::format("(- x{})", j));
    }
    terms.push_back(fmt::format("\n  (ite (> {} {}) {} 0.0)", format_smt_sum(literals),
                                format_smt_number(threshold),
                                convert_to_smt(term.at("coefficient"))));
  }
  const auto parameters = format_smt_parameters(rows.get_feature_count());
  claim.define_function("sum", format_smt_sum(terms), fmt::to_string(fmt::join(parameters, " ")));
  claim.define_function("theta", convert_to_smt(result.at("threshold")));
  rows.for_each_row([&](const ExportRow& row) {
    const std::vector<std::string> values = format_smt_arguments(row, rows.get_feature_count());
    const auto sum = values.empty() ? "sum" : fmt::format("(sum {})", fmt::join(values, " "));
    claim.add_conjunct(fmt::format("({} {} theta)", row.is_positive ? ">" : "<=", sum), row.number);
  });
}

}  // namespace percert::inline certificate_module
