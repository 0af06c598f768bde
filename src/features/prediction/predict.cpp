
#include <utility>

#include "features/prediction/sigmoid_outputs.hpp"
#include "formats/table/model_columns.hpp"
#include "model/evaluate.hpp"
#include "model/name_matching.hpp"
#include "percert/function.hpp"
#include "percert/prediction.hpp"

namespace percert::inline prediction_module {

Prediction predict(const Network& network, const Matrix& rows, const std::vector<Labels>& labels,
                   const Control& control) {
  Prediction prediction;
  if (!labels.empty()) {
    require_labels(labels, network.get_output_count(), rows.rows());
    prediction.misclassified_rows.emplace();
  }
  prediction.outputs = network.activation == Activation::sigmoid
                           ? decide_sigmoid_outputs(network, rows, control)
                           : evaluate(network, rows, control);
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    bool is_misclassified = false, is_undecided = false;
    for (std::size_t unit = 0; unit < network.get_output_count(); ++unit) {
      const std::uint8_t output = prediction.outputs[unit][row];
      is_undecided |= output == Prediction::undecided_output;
      is_misclassified |= !labels.empty() && output == 1 - labels[unit][row];
    }
    if (is_misclassified) prediction.misclassified_rows->push_back(row);
    if (is_undecided) prediction.undecided_rows.push_back(row);
  }
  return prediction;
}

std::vector<Labels> match_labels(const Model& model, const Dataset& data,
                                 std::vector<std::string>& notes) {
  std::vector<Labels> labels;
  if (data.targets.empty()) return labels;
  for (const std::size_t target_index :
       match_outputs(get_output_list(model, "the model"), get_output_list(data),
                     /*allow_extra_outputs=*/true, notes)) {
    labels.push_back(data.targets[target_index].labels);
  }
  return labels;
}

Prediction predict(const Model& model, const Dataset& data, const Control& control) {
  std::vector<std::string> notes;
  const Network network = percert::bind_to_features(model, data, notes);
  auto prediction = predict(network, data.features, match_labels(model, data, notes), control);
  prediction.notes = std::move(notes);
  return prediction;
}

Dataset read_table_for(const Model& model, const InputSource& input, const TableOptions& options,
                       const Control& control) {
  if (!is_function_input(input, options) && !is_model_input(input, options)) {
    return read_model_table(model, input, options, control);
  }
  TableOptions read_options = options;
  read_options.no_label = false;
  auto data = read_dataset(input.with_reader_version(model.reader_version), read_options, control);
  if (options.no_label) data.targets.clear();
  return data;
}

Dataset read_table_and_select_output(Model& model, const InputSource& input, TableOptions options,
                                     const Control& control) {
  const auto output_number = std::exchange(options.output_index, std::nullopt);
  if (!output_number) return read_table_for(model, input, options, control);
  const bool is_table = !is_function_input(input, options) && !is_model_input(input, options);
  const bool should_drop_labels = !is_table && std::exchange(options.no_label, false);
  Operand selected_model = model;
  Operand function =
      is_table ? BooleanFunction()
               : read_function(input.with_reader_version(model.reader_version), options, control);
  if (is_table) std::get<BooleanFunction>(function).outputs.resize(1);
  select_matching_outputs(selected_model, function, *output_number);
  model = std::get<Model>(std::move(selected_model));
  if (is_table) return read_table_for(model, input, options, control);
  Dataset data = to_dataset(std::get<BooleanFunction>(std::move(function)), control);
  if (should_drop_labels) data.targets.clear();
  return data;
}

}  // namespace percert::inline prediction_module
