#include "features/separability/report/json.hpp"
#include "percert/report/repair.hpp"

namespace percert::inline repair_module {
namespace {

Claim make_repair_claim(const Dataset& data, const Repair& repair) {
  Claim claim;
  if (repair.stopped) claim.unchecked["stopped"] = to_string(*repair.stopped);
  Json& json = repair.verdict == Verdict::undecided ? claim.unchecked : claim.checked;
  json["verdict"] = to_string(repair.verdict);
  json.update(encode_hyperplane_constraint(repair.constraint));
  if (repair.verdict == Verdict::undecided) return claim;

  claim.kind = "repair";
  json["removed_rows"] = Json::array();
  json["lower_bound"] = repair.disjoint_conflicts.size();
  json["least"] = repair.is_minimum();
  json["irredundant"] = repair.is_irredundant();
  json["weights"] = to_json_strings(repair.weights);
  json["threshold"] = to_string(repair.threshold);
  json["reasons"] = Json::array();
  json["disjoint_conflicts"] = Json::array();
  for (const auto& [row, conflict] : repair.removed_rows) {
    json["removed_rows"].push_back(data.row_number(row));
    if (conflict.empty()) continue;
    json["reasons"].push_back(
        {{"row", data.row_number(row)}, {"conflict", to_json(data, conflict)}});
  }
  for (const Conflict& conflict : repair.disjoint_conflicts)
    json["disjoint_conflicts"].emplace_back()["conflict"] = to_json(data, conflict);
  return claim;
}

}  // namespace

SharedAnswerContent make_answer_content(const Dataset& data, const std::vector<Repair>& results,
                                        RunRecord record) {
  return add_verdict_claims({data, std::move(record), {}}, results, make_repair_claim);
}

}  // namespace percert::inline repair_module
