
#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

#include "model/binary_matrix.hpp"
#include "model/boolean_function.hpp"
#include "model/name_matching.hpp"
#include "percert/model/model.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline model_module {
namespace {

/// Returns the model's "column=value" features whose level occurs in no row of `data`.
std::unordered_set<std::string> find_absent_levels(const Model& model, const Dataset& data) {
  std::unordered_set<std::string> absent_levels;
  for (const TextColumn& model_column : model.text_columns) {
    const auto column = std::ranges::find(data.text_columns, model_column.name, &TextColumn::name);
    if (column == data.text_columns.end()) continue;
    for (const std::string& value : model_column.values)
      absent_levels.insert(model_column.name + "=" + value);
    for (const std::string& value : column->values) {
      if (absent_levels.erase(model_column.name + "=" + value) != 0) continue;
      throw_input_error(ErrorCode::input_mismatch, "column {} has the unseen level {}",
                        quote_text(model_column.name), quote_text(value));
    }
  }
  return absent_levels;
}

void require_numeric_features(const Model& model, const Dataset& data) {
  for (const TextColumn& column : data.text_columns) {
    if (!std::ranges::contains(model.feature_names, column.name)) continue;
    throw_input_error(ErrorCode::input_mismatch,
                      "the model requires the numeric feature {}, but that column is categorical",
                      quote_text(column.name));
  }
}

}  // namespace

Model make_model(Network network, const Dataset& data, TableOptions options) {
  Model model{.network = std::move(network),
              .feature_names = data.feature_names,
              .has_header = data.has_header,
              .text_columns = data.text_columns,
              .binary_inputs = has_binary_inputs(data.features),
              .options = std::move(options),
              .notes = data.notes};
  if (model.network.get_output_count() == data.targets.size())
    model.outputs = get_output_list(data).outputs;
  return model;
}

InputColumns match_input_columns(const Model& model, std::string_view owner, const Dataset& data,
                                 std::vector<std::string>& notes) {
  require_numeric_features(model, data);
  const std::unordered_set<std::string> absent_levels = find_absent_levels(model, data);
  const NameList input_names = get_input_names(model, owner);
  NameList required_inputs = input_names;
  required_inputs.may_be_subset = input_names.origin != NameOrigin::none;
  std::erase_if(required_inputs.names, [&](auto& name) { return absent_levels.contains(name); });
  NameList features{"the table", data.feature_names,
                    data.has_header ? NameOrigin::user_defined : NameOrigin::generated};
  if (features.names.empty()) {
    features = get_input_names({{data.features.columns(), Activation::step, {}}}, features.owner);
  }
  // The feature order of a categorical column depends on which levels occur.
  if (!model.text_columns.empty() && !data.text_columns.empty()) {
    required_inputs.origin = features.origin = NameOrigin::user_defined;
  }
  const std::vector<std::size_t> feature_indices =
      match_inputs(required_inputs, features, notes).get_matched_indices(0);
  InputColumns columns(input_names.names.size());
  auto feature_index = feature_indices.begin();
  for (std::size_t input = 0; input < columns.size(); ++input) {
    if (!absent_levels.contains(input_names.names[input])) columns[input] = *feature_index++;
  }
  return columns;
}

void require_valid_inputs(const Model& model, const InputColumns& columns, const Dataset& data) {
  if (!model.binary_inputs_only) return;
  for (const std::optional<std::size_t>& column : columns) {
    const auto description = column ? describe_non_binary_cell(data, *column) : std::nullopt;
    if (!description) continue;
    throw_input_error(ErrorCode::input_mismatch,
                      "{}, but the model is valid only for binary inputs; for other values, run "
                      "integerize on the original model with {}",
                      *description, OptionReference{"on", "TABLE"});
  }
}

Network map_network_inputs(Network network, const InputColumns& columns, std::size_t input_count) {
  validate_network(network);
  Layer& first_layer = network.layers.front();
  if (input_count > network.input_count && first_layer.size() > limits::weights / input_count) {
    throw_input_error(ErrorCode::limit_exceeded,
                      "{} units on {} features exceed the limit of {} weights", first_layer.size(),
                      input_count, limits::weights);
  }
  network.input_count = input_count;
  for (Unit& unit : first_layer) {
    std::vector<Rational> weights(input_count);
    for (std::size_t input = 0; input < columns.size(); ++input) {
      if (const auto column = columns[input]) weights.at(*column) += unit.weights[input];
    }
    unit.weights = std::move(weights);
  }
  return network;
}

Network bind_to_features(const Model& model, const Dataset& data, std::vector<std::string>& notes) {
  const InputColumns columns = match_input_columns(model, "the model", data, notes);
  require_valid_inputs(model, columns, data);
  return map_network_inputs(model.network, columns, data.features.columns());
}

Model make_model(Network network, const BooleanFunction& function) {
  Model model = make_model(std::move(network), make_assignment_dataset(function, {}));
  model.binary_inputs = true;
  model.text_columns = function.text_columns;
  for (std::size_t k = 0; k < model.outputs.size(); ++k) {
    if (const auto& target = function.outputs[k].label_target) {
      model.outputs[k] = {target->column, target->positive, target->negative};
    }
  }
  return model;
}

BooleanFunction function_of(const Model& model, const Control& control) {
  if (model.binary_inputs == false) {
    throw_input_error(ErrorCode::unsupported,
                      "the model was fitted to non-binary features, so it does not define a truth "
                      "table; pass a table instead");
  }
  BooleanFunction function = function_of(compute_truth_tables(model.network, control));
  if (!model.feature_names.empty()) function.input_names = model.feature_names;
  function.has_input_names = model.has_header;
  function.text_columns = model.text_columns;
  for (std::size_t k = 0; k < model.outputs.size(); ++k) {
    const OutputClasses& output = model.outputs[k];
    const auto label_count = std::ranges::count(model.outputs, output.label, &OutputClasses::label);
    const bool is_unique = output.positive == "1" && label_count == 1;
    function.outputs.at(k).name = is_unique ? output.label : output.label + "=" + output.positive;
    function.outputs[k].label_target = Target{output.label, output.positive, output.negative, {}};
  }
  function.notes.push_back(fmt::format(
      "The model is read as its truth table on all binary inputs; {}.",
      model.binary_inputs ? "its training data was binary" : "its input domain is not recorded"));
  return function;
}

}  // namespace percert::inline model_module
