#include "features/separability/report/json.hpp"

#include "features/separability/conflict.hpp"

namespace percert::inline separability_module {

Json to_json(const Dataset& data, const Conflict& conflict) {
  Json rows = Json::array();
  for (const auto& [row, multiplier] : conflict) {
    rows.push_back({{"row", data.row_number(row)}, {"multiplier", to_string(multiplier)}});
  }
  return rows;
}

Json encode_hyperplane_constraint(HyperplaneConstraint constraint) {
  Json json = Json::object();
  if (constraint != HyperplaneConstraint::unconstrained) json["bias"] = false;
  if (constraint == HyperplaneConstraint::ties_negative) json["ties"] = "negative";
  return json;
}

std::string_view aggregate_verdicts(const std::vector<Claim>& claims) {
  for (const Verdict verdict : {Verdict::not_separable, Verdict::undecided}) {
    for (const Claim& claim : claims) {
      const Json& fields = claim.checked.contains("verdict") ? claim.checked : claim.unchecked;
      if (fields.at("verdict") == Json(to_string(verdict))) return to_string(verdict);
    }
  }
  return to_string(Verdict::separable);
}

Claim make_separability_claim(const Dataset& data, const Separability& result) {
  Claim claim;
  Json& fields = result.verdict == Verdict::undecided ? claim.unchecked : claim.checked;
  fields["verdict"] = to_string(result.verdict);
  if (result.verdict == Verdict::undecided) {
    fields["separated_rows"] = result.separated_row_count;
  } else if (result.verdict == Verdict::separable) {
    claim.kind = "separator";
    fields["weights"] = to_json_strings(result.weights);
    fields["threshold"] = to_string(result.threshold);
  } else {
    claim.kind = "conflict";
    fields["conflict"] = to_json(data, result.conflict);
    claim.required_rows = get_conflict_rows(result.conflict);
  }
  if (result.margin) {
    claim.kind = "widest-margin";
    claim.checked["margin_squared"] = to_string(result.margin->squared);
    claim.checked["support"] = to_json(data, result.margin->support);
  }
  fields.update(encode_hyperplane_constraint(result.constraint));
  if (result.stopped) claim.unchecked["stopped"] = to_string(*result.stopped);
  claim.unchecked["method"] = to_string(result.method);
  return claim;
}

SharedAnswerContent make_answer_content(const Dataset& data,
                                        const std::vector<Separability>& results,
                                        RunRecord record) {
  return add_verdict_claims({data, std::move(record), {}}, results, make_separability_claim);
}

SharedAnswerContent make_answer_content(const BooleanFunction& function,
                                        const std::vector<Separability>& results,
                                        RunRecord record) {
  return add_verdict_claims(make_function_answer_content(function, std::move(record)), results,
                            make_separability_claim);
}

}  // namespace percert::inline separability_module
