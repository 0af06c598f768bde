#include <fmt/format.h>

#include <algorithm>

#include "certificate/lean/lean_section.hpp"
#include "certificate/smtlib/smt_script.hpp"
#include "support/format_count.hpp"

namespace percert::inline two_layer_module {
namespace {

void build_smt_two_layer(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  require_terms_classify(result, rows, claim);
  claim.add_statement("The network with {} classifies every row.",
                      format_count(result["terms"].size(), "hidden unit"));
}

void build_smt_contradiction(const Json& result, const ExportRows& rows, SmtClaim& claim) {
  const ExportRow first_row = rows.get_row(result.at("conflict").at(0).at("row"));
  const ExportRow second_row = rows.get_row(result["conflict"].at(1).at("row"));
  const SmtUnit unit = claim.declare_unit(rows.get_feature_count(), {});
  claim.add_conjunct(fmt::format("(= {} {})", unit.format_dot_product(first_row),
                                 unit.format_dot_product(second_row)));
  claim.add_conjunct(
      fmt::format("(distinct {} {})", first_row.is_positive, second_row.is_positive));
  claim.add_statement("Rows {} and {} have different labels, and equal sums for all weights.",
                      first_row.number, second_row.number);
}

void write_lean_two_layer(const Json& result, const ExportRows& rows, LeanSection& section) {
  const LeanRows lean_rows(rows, result.at("terms").size() / 4, true);
  lean_rows.write_definition(section.text);
  section.modules.emplace_back("Network");
  section.text << "\n-- A term is ⟨the inputs that it reads, their required values, its weight⟩.\n"
                  "def terms : List Term :=\n  ";
  std::vector<std::string> terms;
  for (const Json& term : result["terms"]) {
    require_known_keys(term, "inputs negated coefficient");
    std::string mask(std::max<std::size_t>(rows.get_feature_count(), 1), '0');
    for (const std::size_t j : term.at("inputs")) mask[mask.size() - j] = '1';
    const std::string expected_values = mask;
    for (const std::size_t j : term.value("negated", Json::array())) mask[mask.size() - j] = '1';
    terms.push_back(fmt::format("⟨0b{}, 0b{}, {}⟩", mask, expected_values,
                                to_string(parse_json_number(term.at("coefficient")))));
  }
  section.text << format_typed_lean_list(terms, "Term")
               << fmt::format("\n\ndef network : Network Rat := .ofTerms Rat {} terms ({})\n",
                              rows.get_feature_count(),
                              to_string(parse_json_number(result.at("threshold"))));
  section.add_theorem("classifies",
                      fmt::format("The network, with {}, fires on exactly the positive rows.",
                                  format_count(result["terms"].size(), "hidden unit")),
                      fmt::format(": network.Classifies (rows Rat) := by\n"
                                  "  refine Network.classifies_of_check {} ?_\n  {}",
                                  lean_rows.get_block_count(), lean_rows.get_evaluation_tactic()));
}

}  // namespace

CertificateKinds list_certificate_kinds() {
  static constexpr CertificateKind kinds[]{{.name = "two-layer",
                                            .keys = "form hidden_units threshold terms",
                                            .build_smt_claim = build_smt_two_layer,
                                            .write_lean_section = write_lean_two_layer},
                                           {.name = "contradiction",
                                            .keys = "verdict conflict",
                                            .build_smt_claim = build_smt_contradiction,
                                            .write_lean_section = write_lean_conflict}};
  return kinds;
}

}  // namespace percert::inline two_layer_module
