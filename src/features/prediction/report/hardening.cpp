#include "percert/report/hardening.hpp"

#include <fmt/format.h>

#include "features/prediction/report/prediction_report.hpp"
#include "percert/report/prediction.hpp"
#include "support/format_count.hpp"

namespace percert::inline prediction_module {

std::string explain_changes(const Dataset& data, const Hardening& hardening) {
  const Prediction& prediction = hardening.sigmoid_prediction;
  std::string text = "Sigmoid network: " + explain_errors(data, prediction, Activation::sigmoid);
  if (!hardening.refitted_outputs.empty()) {
    text += fmt::format("Step activations alone differed from {} on {}; refitted {} of {}.\n",
                        prediction.misclassified_rows ? "the labels" : "the sigmoid predictions",
                        format_count(hardening.errors_before_refit, "row"),
                        hardening.refitted_outputs.size(),
                        format_count(hardening.network.get_output_count(), "output unit"));
  }
  if (hardening.changed_rows.empty()) {
    return text + fmt::format("Hardening changed no {}prediction.\n",
                              prediction.undecided_rows.empty() ? "" : "decided ");
  }
  return text + fmt::format("Hardening changed {}: {}.\n",
                            format_count(hardening.changed_rows.size(), "prediction"),
                            format_row_numbers(data, hardening.changed_rows));
}

Json serialize_changes(const Dataset& data, const Hardening& hardening) {
  Json refitted_outputs = Json::array();
  for (const auto index : hardening.refitted_outputs) refitted_outputs.push_back(index + 1);
  return {{"changed_rows", serialize_row_numbers(data, hardening.changed_rows)},
          {"refitted_outputs", std::move(refitted_outputs)},
          {"misses_before_refit", hardening.errors_before_refit},
          {"sigmoid", serialize_errors(data, hardening.sigmoid_prediction)}};
}

std::string explain(const Model& model, const Dataset& data, const Hardening& hardening) {
  return explain(model, data, hardening.step_prediction) + "\n" + explain_changes(data, hardening);
}

std::string format_answer_json(const Model& model, const Dataset& data, const Hardening& hardening,
                               const RunRecord& record) {
  Json json = serialize_changes(data, hardening);
  if (!hardening.sigmoid_prediction.undecided_rows.empty()) json["verdict"] = "undecided";
  json.update(serialize_prediction(model, data, hardening.step_prediction, record));
  return format_json(json);
}

}  // namespace percert::inline prediction_module
