#include "percert/report/claims.hpp"

#include <fmt/ranges.h>

#include "features/claims/counterexample_search.hpp"
#include "features/theorems/report/shared_format.hpp"
#include "report/text_format.hpp"

namespace percert::inline claims_module {
namespace {

Json serialize_witness(const ClaimWitness& witness) {
  Json json{{"kind", to_string(witness.kind)},
            {"finding", witness.description},
            {"numbers", serialize_named_numbers(witness.numbers)}};
  if (witness.sample) json["csv"] = witness.sample->csv();
  return json;
}

std::string format_witness_rows(const SmallSample& sample) {
  std::vector<std::string> rows;
  for (std::size_t i = 0; i < sample.rows.size(); ++i) {
    std::string point = to_finding_argument(sample.rows[i]);
    std::erase(point, ' ');
    rows.push_back(fmt::format("{}->{}", point, int{sample.labels[i]}));
  }
  return fmt::to_string(fmt::join(rows, "  "));
}

std::string format_verdict_evidence(const TextbookClaim& claim) {
  if (claim.stopped) return fmt::format("None: {}.", format_stop_reason(*claim.stopped));
  if (!claim.witness) {
    if (claim.search_space.empty()) return "The evaluated case is not a counterexample.";
    return fmt::format("No counterexample in {} among {}.", format_count(claim.case_count, "case"),
                       claim.search_space);
  }
  if (claim.witness->kind == WitnessKind::smallest) {
    return fmt::format("Minimal among {}; {} evaluated.", claim.search_space,
                       format_count(claim.case_count, "case"));
  }
  if (claim.witness->kind == WitnessKind::argument) return "An argument with computed premises.";
  return "One computed case; smaller counterexamples may exist.";
}

}  // namespace

std::string format_answer_json(const std::vector<TextbookClaim>& claims, double seconds) {
  Json entries = Json::array();
  for (const TextbookClaim& claim : claims) {
    Json json{{"name", claim.name},
              {"verdict", to_string(claim.verdict)},
              {"claim", claim.statement},
              {"witness", claim.witness ? serialize_witness(*claim.witness) : Json()},
              {"truth", claim.correct_statement}};
    if (!claim.search_space.empty())
      json.update({{"space", claim.search_space}, {"cases", claim.case_count}});
    if (claim.stopped) json["stopped"] = to_string(*claim.stopped);
    entries.push_back(std::move(json));
  }
  return format_json({{"claims", std::move(entries)},
                      {"evidence", "computation"},
                      {"seconds", {{"read", 0}, {"solve", seconds}}}});
}

std::string explain(const std::vector<TextbookClaim>& claims) {
  constexpr std::size_t max_detailed_claims = 6;
  if (claims.size() > max_detailed_claims) {
    std::vector<std::vector<std::string>> rows;
    rows.reserve(claims.size());
    for (const TextbookClaim& claim : claims) {
      rows.push_back({claim.name, std::string(to_string(claim.verdict)), claim.statement});
    }
    return fmt::format("Refuted: {} of {}. Select claims by name to see their counterexamples.\n",
                       std::ranges::count(claims, SearchVerdict::refuted, &TextbookClaim::verdict),
                       format_count(claims.size(), "claim")) +
           format_table(rows);
  }
  std::string text;
  for (const TextbookClaim& claim : claims) {
    text +=
        fmt::format("{}{}: {}\n", text.empty() ? "" : "\n", claim.name, to_string(claim.verdict));
    text += format_labeled_paragraph("Claim", claim.statement);
    if (const auto& witness = claim.witness) {
      if (witness->sample)
        text += format_labeled_paragraph("Witness", format_witness_rows(*witness->sample));
      text += format_labeled_paragraph(witness->sample ? "" : "Witness", witness->description);
      text += format_labeled_paragraph("Correction", claim.correct_statement);
    }
    text += format_labeled_paragraph("Evidence", format_verdict_evidence(claim));
  }
  return text;
}

}  // namespace percert::inline claims_module
