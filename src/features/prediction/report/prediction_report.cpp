#include "percert/report/prediction.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "features/prediction/report/prediction_report.hpp"
#include "features/prediction/sigmoid_outputs.hpp"
#include "report/text_format.hpp"
#include "support/utf8.hpp"

namespace percert::inline prediction_module {
namespace {

constexpr std::size_t max_listed_predictions = 40;

/// Returns whether all outputs are classes of one label column.
bool has_single_label_column(const Model& model) {
  return !model.outputs.empty() && std::ranges::all_of(model.outputs, [&](auto& output) {
    return output.label == model.outputs.front().label;
  });
}

/// Returns null unless the outputs in `row` are decided and identify exactly one class.
const std::string* get_predicted_class(const Model& model, const Prediction& prediction,
                                       std::size_t row) {
  const std::string* name = model.outputs.size() == 1 ? &model.outputs[0].negative : nullptr;
  std::size_t firing_count = 0;
  for (std::size_t unit = 0; unit < model.outputs.size(); ++unit) {
    if (prediction.outputs[unit][row] == Prediction::undecided_output) return nullptr;
    if (prediction.outputs[unit][row] == 0) continue;
    name = &model.outputs[unit].positive;
    ++firing_count;
  }
  return firing_count > 1 ? nullptr : name;
}

}  // namespace

std::string explain(const Model& model, const Dataset& data, const Prediction& prediction) {
  const std::size_t row_count = data.features.rows();
  const auto& error_rows = prediction.misclassified_rows;
  const bool lists_only_errors =
      row_count > max_listed_predictions && error_rows && !error_rows->empty();
  const std::size_t listed_count = lists_only_errors ? error_rows->size() : row_count;
  const bool has_classes = has_single_label_column(model);
  std::vector<std::vector<std::string>> lines{{"row", "output"}};
  if (has_classes) lines[0].push_back(escape_unprintable(model.outputs[0].label));
  for (std::size_t i = 0; i < std::min(listed_count, max_listed_predictions); ++i) {
    const std::size_t row = lists_only_errors ? (*error_rows)[i] : i;
    std::string output_bits;
    for (const Labels& output : prediction.outputs) output_bits += "01?"[output[row]];
    lines.push_back({std::to_string(data.row_number(row)), output_bits});
    if (has_classes) {
      const std::string* const name = get_predicted_class(model, prediction, row);
      lines.back().push_back(name != nullptr ? escape_unprintable(*name) : "(no single class)");
    }
    if (error_rows && std::ranges::binary_search(*error_rows, row))
      lines.back().push_back("misclassified");
  }
  const std::size_t omitted_count = row_count + 1 - lines.size();
  return explain_errors(data, prediction, model.network.activation) + format_table(lines) +
         (omitted_count == 0 ? "" : format_omitted_count(omitted_count, "more row")) +
         format_notes(prediction.notes);
}

std::string format_row_numbers(const Dataset& data, const std::vector<std::size_t>& rows) {
  constexpr std::size_t max_row_count = 20;
  std::string text = rows.size() == 1 ? "row" : "rows";
  for (std::size_t i = 0; i < std::min(rows.size(), max_row_count); ++i) {
    text += fmt::format("{} {}", i == 0 ? "" : ",", data.row_number(rows[i]));
  }
  if (rows.size() > max_row_count) text += fmt::format(" and {} more", rows.size() - max_row_count);
  return text;
}

std::string explain_errors(const Dataset& data, const Prediction& prediction,
                           Activation activation) {
  const auto* method = activation == Activation::sigmoid ? "interval" : "exact";
  const auto& error_rows = prediction.misclassified_rows;
  if (!prediction.undecided_rows.empty()) {
    return fmt::format(
        "Undecided: {}-bit intervals cannot distinguish an output from 1/2 on {}.\n{}",
        limits::sigmoid_bits, format_row_numbers(data, prediction.undecided_rows),
        error_rows ? "Provably misclassified: " + format_count(error_rows->size(), "row") + ".\n"
                   : "");
  }
  const auto rows_text =
      fmt::format("{} ({} arithmetic)", format_count(data.features.rows(), "row"), method);
  if (!error_rows) return fmt::format("Predicted {}. The table has no labels.\n", rows_text);
  return fmt::format("{} in {}.\n", format_count(error_rows->size(), "error"), rows_text);
}

Json serialize_row_numbers(const Dataset& data, const std::vector<std::size_t>& rows) {
  Json row_numbers = Json::array();
  for (const std::size_t row : rows) row_numbers.push_back(data.row_number(row));
  return row_numbers;
}

Json serialize_errors(const Dataset& data, const Prediction& prediction) {
  Json json{{"errors", nullptr}};
  if (const auto error_count = prediction.get_error_count()) json["errors"] = *error_count;
  if (prediction.misclassified_rows)
    json["wrong_rows"] = serialize_row_numbers(data, *prediction.misclassified_rows);
  if (!prediction.undecided_rows.empty()) {
    json["unsettled_rows"] = serialize_row_numbers(data, prediction.undecided_rows);
  }
  return json;
}

Json serialize_prediction(const Model& model, const Dataset& data, const Prediction& prediction,
                          const RunRecord& record) {
  const bool has_classes = has_single_label_column(model);
  Json outputs = Json::array(), classes = Json::array();
  for (std::size_t row = 0; row < data.features.rows(); ++row) {
    Json row_outputs;
    for (const Labels& output : prediction.outputs) {
      row_outputs.push_back(output[row] == Prediction::undecided_output ? Json()
                                                                        : Json(output[row]));
    }
    outputs.push_back(std::move(row_outputs.size() == 1 ? row_outputs[0] : row_outputs));
    if (!has_classes) continue;
    const std::string* const name = get_predicted_class(model, prediction, row);
    classes.push_back(name != nullptr ? Json(*name) : Json());
  }
  Json json = serialize_errors(data, prediction);
  if (!prediction.undecided_rows.empty()) json["verdict"] = "undecided";
  json["evidence"] = "computation";
  json["rows"] = data.features.rows();
  json.update(serialize_run({data, record, {}}));
  for (const std::string& note : prediction.notes) json["notes"].push_back(note);
  if (!data.row_numbers.empty()) json["row_numbers"] = data.row_numbers;
  if (has_classes) json["classes"] = std::move(classes);
  json["outputs"] = std::move(outputs);
  return json;
}

std::string format_answer_json(const Model& model, const Dataset& data,
                               const Prediction& prediction, const RunRecord& record) {
  return format_json(serialize_prediction(model, data, prediction, record));
}

}  // namespace percert::inline prediction_module
