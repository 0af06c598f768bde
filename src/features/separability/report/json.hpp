// JSON building blocks shared by the separability reports.
#pragma once

#include "percert/report/separability.hpp"
#include "report/answer_content.hpp"

namespace percert::inline separability_module {

/// Encodes `conflict` as a list of input row numbers and multipliers.
Json to_json(const Dataset& data, const Conflict& conflict);

Claim make_separability_claim(const Dataset& data, const Separability& result);

/// Returns the keys "bias" and "ties"; an empty object if `constraint` is unconstrained.
Json encode_hyperplane_constraint(HyperplaneConstraint constraint);

/// Returns "not-separable" if any verdict is, else "undecided" if any is, else "separable".
std::string_view aggregate_verdicts(const std::vector<Claim>& claims);

/// Completes `content` with one claim per result and the aggregate verdict.
template <class Result>
SharedAnswerContent add_verdict_claims(AnswerContent content, const std::vector<Result>& results,
                                       Claim (*make_claim)(const Dataset&, const Result&)) {
  for (const Result& result : results) content.claims.push_back(make_claim(content.data, result));
  content.summary["verdict"] = aggregate_verdicts(content.claims);
  return std::make_shared<AnswerContent>(std::move(content));
}

}  // namespace percert::inline separability_module
