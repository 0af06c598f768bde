#include "features/separability/report/json.hpp"
#include "percert/report/multiclass.hpp"

namespace percert::inline multiclass_module {

SharedAnswerContent make_answer_content(const ClassPartition& classes,
                                        const std::vector<ClassPair>& pairs, RunRecord record) {
  const Dataset& data = classes.data;
  Claim combined_claim;
  Json results = Json::array();
  std::vector<Claim> pair_claims;
  for (const auto& [negative_class, positive_class, result] : pairs) {
    const Claim& claim = pair_claims.emplace_back(make_separability_claim(data, result));
    Json json{{"kind", claim.kind.empty() ? "undecided" : claim.kind},
              {"negative", data.targets[negative_class].positive},
              {"positive", data.targets[positive_class].positive},
              {"rows", classes.class_rows[negative_class].size() +
                           classes.class_rows[positive_class].size()},
              {"verdict", to_string(result.verdict)},
              {"evidence", claim.kind.empty() ? "computation" : "certificate"}};
    json.update(claim.checked);
    results.push_back(std::move(json));

    if (!claim.kind.empty()) combined_claim.kind = "pairs";
    if (result.stopped) combined_claim.unchecked["stopped"] = to_string(*result.stopped);
  }
  combined_claim.checked = {{"multiclass", "pairs"}, {"results", std::move(results)}};
  combined_claim.unchecked["verdict"] = aggregate_verdicts(pair_claims);
  combined_claim.unchecked["label"] = data.targets[0].column;
  return std::make_shared<AnswerContent>(data, std::move(record),
                                         std::vector{std::move(combined_claim)});
}

SharedAnswerContent make_answer_content(const ClassPartition& classes,
                                        const JointSeparability& result, RunRecord record) {
  const Dataset& data = classes.data;
  Claim claim;
  claim.checked = {{"verdict", to_string(result.verdict)}, {"multiclass", "joint"}};
  claim.checked.update(encode_hyperplane_constraint(result.constraint));
  claim.unchecked["label"] = data.targets[0].column;
  if (result.verdict == Verdict::undecided) {
    claim.unchecked["stopped"] = to_string(result.stopped.value());
  } else if (result.verdict == Verdict::separable) {
    claim.kind = "linear-machine";
    claim.checked["activation"] = to_string(result.linear_machine.activation);
    for (std::size_t k = 0; k < data.targets.size(); ++k) {
      const Unit& unit = result.linear_machine.layers[0][k];
      claim.checked["results"].push_back({{"label", data.targets[k].column},
                                          {"positive", data.targets[k].positive},
                                          {"weights", to_json_strings(unit.weights)},
                                          {"threshold", to_string(unit.threshold)}});
    }
  } else {
    claim.kind = "joint-conflict";
    claim.required_rows.emplace();
    for (const auto& [row, competing_class, multiplier] : result.conflict) {
      claim.checked["conflict"].push_back({{"row", data.row_number(row)},
                                           {"class", data.targets[competing_class].positive},
                                           {"multiplier", to_string(multiplier)}});
      claim.required_rows->push_back(row);
    }
  }
  return std::make_shared<AnswerContent>(data, std::move(record), std::vector{std::move(claim)});
}

}  // namespace percert::inline multiclass_module
