#include <algorithm>

#include "features/separability/report/json.hpp"
#include "percert/report/training.hpp"
#include "report/answer_content.hpp"

namespace percert::inline perceptron_module {
namespace {

Json serialize_termination(const Dataset& data, const TrainingTermination& termination) {
  Json json{{"epochs", termination.epochs}, {"updates", termination.updates}};
  if (!termination.cycle) return json;
  Json row_updates = Json::array();
  for (const RowUpdateCount& row_update : termination.cycle->row_updates)
    row_updates.push_back({{"row", data.row_number(row_update.row)}, {"count", row_update.count}});
  json["cycle"] = {{"start_epoch", termination.cycle->start_epoch},
                   {"period", termination.cycle->period},
                   {"corrections", std::move(row_updates)}};
  return json;
}

Json serialize_training_options(const TrainingOptions& options) {
  Json json{{"rate", to_string(options.rate)},
            {"bias_input", to_string(options.bias_input)},
            {"fixed_threshold", options.fixed_threshold.has_value()}};
  if (options.stop_error != 0) json["stop_error"] = options.stop_error;
  if (options.shuffle) json["shuffle_seed"] = std::to_string(options.seed);
  return json;
}

Json serialize_forecast(const Dataset& data, const ConvergenceForecast& forecast) {
  Json json{{"verdict", to_string(forecast.verdict)}};
  if (const auto& bound = forecast.bound) {
    json["update_bound"] = to_string(bound->updates);
    json["separator"] = bound->is_max_margin ? "widest" : "any";
    json["radius_squared"] = to_string(bound->radius_squared);
    json["margin_squared"] = to_string(bound->margin_squared);
  }
  if (!forecast.conflict.empty()) json["conflict"] = to_json(data, forecast.conflict);
  return json;
}

Json serialize_comparison(const Training& result, std::size_t row_count) {
  const SolverComparison& comparison = *result.comparison;
  const bool was_enumerated = comparison.separability.verdict != Verdict::not_separable;
  Json enumeration_json{{"outcome", comparison.min_norm_unit ? "found"
                                    : was_enumerated         ? "undecided"
                                                             : "never-ends"},
                        {"vectors", comparison.vectors_tried},
                        {"size", comparison.l1_norm_reached},
                        {"rows_tested", comparison.rows_tested},
                        {"seconds", comparison.enumeration_seconds}};
  if (comparison.min_norm_unit) enumeration_json.update(serialize_unit(*comparison.min_norm_unit));
  const Json training_json{{"outcome", to_string(result.outcome)},
                           {"updates", result.updates},
                           {"rows_tested", result.epochs * row_count},
                           {"seconds", comparison.training_seconds}};
  const Json solver_json{{"verdict", to_string(comparison.separability.verdict)},
                         {"method", to_string(comparison.separability.method)},
                         {"seconds", comparison.separability_seconds}};
  return {{"training", training_json}, {"enumeration", enumeration_json}, {"direct", solver_json}};
}

Claim make_run_claim(const Dataset& data, const TrainingReport& report, const Training& result) {
  Claim claim;
  claim.kind = "training";
  claim.checked["outcome"] = to_string(result.outcome);
  claim.checked["ties"] = to_string(report.options.ties);
  claim.checked.update(serialize_unit(result.unit));
  claim.checked["errors"] = result.errors;
  if (!result.conflict.empty()) claim.checked["conflict"] = to_json(data, result.conflict);

  Json& run_fields = report.replay ? claim.checked : claim.unchecked;
  run_fields.update(serialize_termination(data, result));
  run_fields["run"] = serialize_training_options(report.options);
  run_fields["run"]["start"] = serialize_unit(result.initial_unit);

  if (result.exhausted_limit) claim.unchecked["stopped"] = to_string(*result.exhausted_limit);
  if (result.forecast) claim.unchecked["forecast"] = serialize_forecast(data, *result.forecast);
  if (result.comparison)
    claim.unchecked["race"] = serialize_comparison(result, data.features.rows());
  return claim;
}

}  // namespace

SharedAnswerContent make_answer_content(const Dataset& data, const TrainingReport& report,
                                        RunRecord record) {
  AnswerContent content{data, std::move(record), {}};
  Outcome overall_outcome = Outcome::converged;
  for (const auto& run : report.results)
    content.claims.push_back(make_run_claim(data, report, run));
  for (const Outcome outcome : {Outcome::stopped, Outcome::cycled, Outcome::undecided}) {
    if (std::ranges::contains(report.results, outcome, &Training::outcome))
      overall_outcome = outcome;
  }
  content.summary["outcome"] = to_string(overall_outcome);
  if (report.frozen_layers) content.frozen_layers = serialize_layers(*report.frozen_layers);
  return std::make_shared<AnswerContent>(std::move(content));
}

// The answer is also a valid network file.
SharedAnswerContent make_answer_content(const Dataset& data, const NetworkTrainingReport& report,
                                        RunRecord record) {
  const NetworkTraining& result = report.result;
  Claim claim;
  Json& json = claim.unchecked;
  json["outcome"] = to_string(result.outcome);
  json["stalled"] = result.stalled;
  json["ties"] = to_string(report.options.ties);
  json["errors"] = result.errors;
  json.update(serialize_termination(data, result));
  json["run"] = serialize_training_options(report.options);
  if (result.exhausted_limit) json["stopped"] = to_string(*result.exhausted_limit);
  json.update(serialize_network(result.network, data));
  return std::make_shared<AnswerContent>(AnswerContent{data, std::move(record), {claim}});
}

}  // namespace percert::inline perceptron_module
