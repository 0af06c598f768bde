#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "certificate/smtlib/smt_script.hpp"
#include "support/format_count.hpp"

namespace percert::inline diagnosis_module {
namespace {

/// A diagnosis serializes coefficients in row format, with the intercept first.
Unit parse_coefficient_unit(const std::string& text, std::size_t feature_count) {
  Unit unit{std::vector<Rational>(feature_count), 0};
  for (const auto& [column, value] : parse_nonzero_cells(text)) {
    if (column == 0) unit.threshold = -value;
    if (column > 0) unit.weights.at(column - 1) = value;
  }
  return unit;
}

/// Requires that every unit with no negative margin has margin 0 on the rows of `conflicts`, and
/// returns those rows. A row of an earlier conflict may have a multiplier of any sign.
std::set<std::size_t> require_zero_margin_rows(const Json& conflicts, const ExportRows& rows,
                                               const SmtUnit& arbitrary_unit, SmtClaim& claim) {
  std::set<std::size_t> zero_margin_rows;
  for (const Json& conflict : conflicts) {
    require_known_keys(conflict, "rows");
    claim.add_comment("These margins cancel, so if none is negative, all are 0.");
    std::set<std::size_t> conflict_rows;
    ExportBuffer sum;
    for (const Json& entry : conflict.at("rows")) {
      require_known_keys(entry, "row multiplier");
      const ExportRow row = rows.get_row(entry.at("row"));
      const std::string multiplier = convert_to_smt(entry.at("multiplier"));
      if (!zero_margin_rows.contains(row.number))
        claim.add_conjunct("(> " + multiplier + " 0.0)", row.number);
      conflict_rows.insert(row.number);
      sum << fmt::format("    (* {} {}) ; row {}\n", multiplier, arbitrary_unit.format_margin(row),
                         row.number);
    }
    claim.add_conjunct("(= 0.0 (+ 0.0 0.0\n" + sum.release_text() + "  ))");
    zero_margin_rows.merge(conflict_rows);
  }
  return zero_margin_rows;
}

// Unlike other claims, this needs Gaussian elimination on the zero-margin rows.
void build_smt_diagnosis(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  const Json& proof = result.at("proof");
  require_known_keys(proof, "aliases span directions conflicts independent_rows modulus bounds");
  const std::set<std::size_t> separated_rows = result.at("separated_rows");
  const Json& directions = proof.at("directions");
  const SmtUnit direction = claim.define_unit(
      parse_coefficient_unit(directions.empty() ? "" : directions[0], rows.get_feature_count()));
  const SmtUnit arbitrary_unit = claim.declare_unit(rows.get_feature_count(), {});
  const auto zero_margin_rows =
      require_zero_margin_rows(proof.at("conflicts"), rows, arbitrary_unit, claim);
  claim.add_comment("Separated rows: {}", fmt::join(separated_rows, " "));
  ExportBuffer premises, conclusions;
  rows.for_each_row([&](const ExportRow& row) {
    const bool is_separated = separated_rows.contains(row.number);
    if (!separated_rows.empty()) {
      const std::string prefix = is_separated ? "(> " : "(>= ";
      claim.add_conjunct(prefix + direction.format_margin(row) + " 0.0)", row.number);
    }
    if (is_separated) return;
    (zero_margin_rows.contains(row.number) ? premises : conclusions)
        << fmt::format("    (= {} 0.0) ; row {}\n", arbitrary_unit.format_margin(row), row.number);
  });
  claim.add_comment("Where those rows have margin 0, so have the others that are not separated.");
  claim.add_conjunct("(=> (and true true\n" + premises.release_text() + "  ) (and true true\n" +
                     conclusions.release_text() + "  ))");
  claim.add_statement("Separation in logistic regression is {}: exactly the {} listed can have a",
                      result.at("separation").get<std::string>(),
                      format_count(separated_rows.size(), "row"));
  claim.add_statement(
      "positive margin while none is negative. The coefficients are not part of this script.");
}

}  // namespace

CertificateKinds list_certificate_kinds() {
  static constexpr CertificateKind kinds[]{{.name = "diagnosis",
                                            .keys = "separation separated_rows coefficients proof",
                                            .build_smt_claim = build_smt_diagnosis}};
  return kinds;
}

}  // namespace percert::inline diagnosis_module
