#include "percert/report/regression.hpp"

#include "report/answer_content.hpp"
#include "report/text_format.hpp"
#include "support/utf8.hpp"

namespace percert::inline prediction_module {

std::string explain(const Model& model, const Dataset& data, const ValuePrediction& prediction) {
  std::vector<std::vector<std::string>> lines{{"row"}};
  for (std::size_t k = 0; k < prediction.outputs.size(); ++k) {
    lines[0].push_back(k < model.outputs.size() ? escape_unprintable(model.outputs[k].label)
                                                : "output");
  }
  constexpr std::size_t max_displayed_rows = 40;
  const std::size_t displayed_count = std::min(data.features.rows(), max_displayed_rows);
  for (std::size_t row = 0; row < displayed_count; ++row) {
    lines.push_back({std::to_string(data.row_number(row))});
    for (const auto& values : prediction.outputs)
      lines.back().push_back(format_fraction_or_decimal(values[row]));
  }
  std::string text = "Predicted " + format_count(data.features.rows(), "row");
  if (const auto& error = prediction.squared_error)
    text += "; half the sum of squared residuals is " + format_fraction_or_decimal(*error);
  text += ".\n" + format_notes(prediction.notes) + format_table(lines);
  if (displayed_count < data.features.rows())
    text += format_omitted_count(data.features.rows() - displayed_count, "more row");
  return text + "Decimals are rounded; the JSON answer has the exact values.\n";
}

std::string format_answer_json(const Model& /*model*/, const Dataset& data,
                               const ValuePrediction& prediction, const RunRecord& record) {
  Json json{{"error", nullptr}, {"evidence", "computation"}, {"rows", data.features.rows()}};
  if (prediction.squared_error) json["error"] = to_string(*prediction.squared_error);
  json.update(serialize_run({data, record, {}}));
  for (const std::string& note : prediction.notes) json["notes"].push_back(note);
  if (!data.row_numbers.empty()) json["row_numbers"] = data.row_numbers;
  Json& outputs = json["outputs"] = Json::array();
  for (std::size_t row = 0; row < data.features.rows(); ++row) {
    Json values;
    for (const auto& output : prediction.outputs) values.push_back(to_string(output[row]));
    outputs.push_back(std::move(values.size() == 1 ? values[0] : values));
  }
  return format_json(json);
}

}  // namespace percert::inline prediction_module
