#include <algorithm>

#include "percert/report/adaline.hpp"
#include "report/answer_content.hpp"

namespace percert::inline adaline_module {
namespace {

Json serialize_fit(const std::optional<LinearFit>& fit) {
  if (!fit) return nullptr;
  Json json{{"weights", to_json_strings(fit->unit.weights)},
            {"threshold", to_string(fit->unit.threshold)},
            {"error", to_string(fit->squared_error)}};
  if (fit->error_count) json["errors"] = *fit->error_count;
  return json;
}

Json serialize_adaline_summary(const AdalineReport& report) {
  const AdalineOptions& options = report.options;
  Json json{{"arithmetic", to_string(options.arithmetic.value())},
            {"rate", to_string(options.rate.value())},
            {"batch", options.batch}};
  if (report.stopped) json["stopped"] = to_string(*report.stopped);
  if (options.run_only) return json;
  json["stable"] = report.stable ? Json(*report.stable) : Json();
  json["batch_bound"] = nullptr;
  if (const auto& bound = report.batch_bound)
    json["batch_bound"] = {{"low", to_string(bound->lower)}, {"high", to_string(bound->upper)}};
  for (const auto& [key, cause] : report.omitted_results) json["left_out"][to_string(key)] = cause;
  return json;
}

Claim make_least_squares_claim(const AdalineReport& report, const AdalineResult& result) {
  Claim claim;
  if (result.optimum) claim.kind = "least-squares";
  Json& optimum_fields = result.optimum ? claim.checked : claim.unchecked;
  optimum_fields["bias"] = report.options.bias;
  if (!report.options.run_only) optimum_fields["optimum"] = serialize_fit(result.optimum);

  Json& json = claim.unchecked;
  if (result.separable) json["separable"] = *result.separable;
  json["outcome"] = to_string(result.outcome);
  if (result.outcome == AdalineOutcome::number_size_limit) json["stopped"] = "number-size";
  json["epochs"] = result.epochs;
  json.update(serialize_fit(result.final_fit));
  json.update(serialize_adaline_summary(report));
  if (!report.options.run_only) json["limit"] = serialize_fit(result.limit);
  return claim;
}

}  // namespace

SharedAnswerContent make_answer_content(const Dataset& data, const AdalineReport& report,
                                        RunRecord record) {
  AnswerContent content{data, std::move(record), {}};
  for (const AdalineResult& result : report.results)
    content.claims.push_back(make_least_squares_claim(report, result));
  const auto worst_result =
      std::ranges::max_element(report.results, {}, [](const AdalineResult& result) {
        return result.outcome == AdalineOutcome::settled ? -1 : static_cast<int>(result.outcome);
      });
  content.summary["outcome"] = to_string(worst_result->outcome);
  if (worst_result->outcome == AdalineOutcome::number_size_limit)
    content.summary["stopped"] = "number-size";
  content.summary.update(serialize_adaline_summary(report));
  return std::make_shared<AnswerContent>(std::move(content));
}

}  // namespace percert::inline adaline_module
