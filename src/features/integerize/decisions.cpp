#include "features/integerize/decisions.hpp"

#include <algorithm>

#include "features/integerize/game_oracle.hpp"
#include "features/integerize/real_unit.hpp"
#include "features/integerize/scaled_cells.hpp"
#include "matrix/build_matrix.hpp"
#include "model/binary_matrix.hpp"
#include "model/boolean_function.hpp"
#include "model/name_matching.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline integerize_module {
namespace {

/// Up to this input count, a truth table is faster to verify than a game.
constexpr std::size_t max_tabulated_game_inputs = 16;

Matrix reorder_columns(const Matrix& rows, const InputColumns& columns, const Control& control) {
  bool is_identity = columns.size() == rows.columns();
  for (std::size_t j = 0; j < columns.size(); ++j) is_identity &= columns[j] == j;
  if (is_identity) return rows;
  RowWriter writer(rows.get_storage().is_sparse());
  ScaledCells cells(rows.get_storage(), 1);
  std::vector<ParsedNumber> values;
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    control.throw_if_stopped();
    values.assign(rows.columns(), {});
    for (const auto& [column, number] : cells.scale_row(row)) values[column] = number;
    for (std::size_t j = 0; j < columns.size(); ++j)
      cells.write_cell(columns[j] ? values[columns[j].value()] : ParsedNumber(), j, writer);
    writer.end_row();
  }
  return build_matrix(writer.finish_blocks(), columns.size(), control);
}

/// Returns `rows` with the features of `model` and one unlabeled target per output. A model without
/// feature names receives those of `rows`.
Dataset bind_decision_rows(Model& model, const Dataset& rows, std::size_t output_count,
                           const Control& control) {
  Dataset data = make_schema_dataset(make_empty_function(model.network.input_count, output_count));
  data.notes = rows.notes;
  data.warnings = rows.warnings;
  const InputColumns columns = match_input_columns(model, "the model", rows, data.notes);
  require_valid_inputs(model, columns, rows);
  data.features = reorder_columns(rows.features, columns, control);
  data.row_numbers = rows.row_numbers;
  if (model.feature_names.empty() && !rows.feature_names.empty()) {
    for (auto column : columns) model.feature_names.push_back(rows.feature_names[column.value()]);
    model.has_header = rows.has_header;
    model.text_columns = rows.text_columns;
  }
  if (!model.feature_names.empty()) data.feature_names = model.feature_names;
  model.binary_inputs = model.binary_inputs != false && has_binary_inputs(data.features);
  for (std::size_t k = 0; k < model.outputs.size(); ++k) {
    const auto& [label, positive, negative] = model.outputs[k];
    data.targets.at(k) = {label, positive, negative, {}};
  }
  return data;
}

LayerOutputs evaluate_real_model(const RealModel& source, Matrix rows, const Control& control) {
  if (source.irrational_weights.empty()) return evaluate(source.model.network, rows, control);
  const bool is_argmax = source.model.network.activation == Activation::argmax;
  LayerOutputs outputs;
  for (RealLayer& layer : parse_real_layers(source, control)) {
    if (is_argmax) return evaluate_argmax_layer(layer, rows, control);
    outputs = evaluate_step_layer(layer, rows, control);
    rows = make_binary_matrix(outputs, rows.rows());
  }
  return outputs;
}

void require_step_or_argmax(const Network& network) {
  validate_network(network);
  if (network.activation != Activation::sigmoid) return;
  throw_input_error(ErrorCode::unsupported,
                    "the network has sigmoid activations; harden it first (see backprop)");
}

/// Returns a model with the feature and target names of `data` and no layers.
Model make_layerless_model(const Dataset& data) {
  const Network network{data.feature_names.size(), Activation::step, {Layer(data.targets.size())}};
  Model model = make_model(network, data);
  model.network.layers.clear();
  return model;
}

void tabulate_unless_games(BooleanFunction& function, const Control& control) {
  const bool is_supported = std::ranges::all_of(function.outputs, [](const FunctionOutput& output) {
    return output.on_set || (output.expression && is_compound_game(*output.expression));
  });
  if (!is_supported || function.get_input_count() <= max_tabulated_game_inputs)
    function.build_truth_tables(control);
}

Decisions make_row_decisions(RealModel source, Dataset data, const DeviceOptions& quantization,
                             const Control& control) {
  Decisions decisions{std::move(source), std::move(data)};
  quantize_inputs(decisions, quantization, control);
  return decisions;
}

}  // namespace

bool is_single_layer(const Decisions& decisions) {
  const Network& network = decisions.source.model.network;
  return network.layers.size() <= 1 && network.activation == Activation::step;
}

bool is_voting_game(const Decisions& decisions) {
  const auto* const function = std::get_if<BooleanFunction>(&decisions.kept);
  return function != nullptr && decisions.source.model.network.layers.empty() &&
         std::ranges::all_of(function->outputs, [](const FunctionOutput& output) {
           return output.expression && !output.expression->games.empty() && !output.care_set;
         });
}

Decisions decisions_of(RealModel model, const Dataset& rows, const DeviceOptions& quantization,
                       const Control& control) {
  require_step_or_argmax(model.model.network);
  Dataset data =
      bind_decision_rows(model.model, rows, model.model.network.get_output_count(), control);
  try {
    LayerOutputs outputs = evaluate_real_model(model, data.features, control);
    for (std::size_t k = 0; k < outputs.size(); ++k) data.targets[k].labels = std::move(outputs[k]);
  } catch (const UndecidedTie& tie) {
    throw UndecidedTie(data.row_number(tie.get_row_number() - 1));
  }
  return make_row_decisions(std::move(model), std::move(data), quantization, control);
}

Decisions decisions_of(const BooleanFunction& function, const Dataset& rows,
                       const DeviceOptions& quantization, const Control& control) {
  Model model = make_layerless_model(make_schema_dataset(function));
  Dataset data = bind_decision_rows(model, rows, function.outputs.size(), control);
  require_binary_inputs(data);
  for (std::size_t row = 0; row < data.features.rows(); ++row) {
    control.throw_if_stopped();
    std::vector<std::uint8_t> input(function.get_input_count());
    std::size_t x = 0;
    data.features.get_storage().for_each_word(row, [&](std::size_t j, std::int64_t word) {
      input[j] = static_cast<std::uint8_t>(word);
      x |= static_cast<std::size_t>(word) << j % 64;
    });
    for (std::size_t k = 0; k < function.outputs.size(); ++k) {
      const FunctionOutput& output = function.outputs[k];
      if (output.care_set && !(*output.care_set)[x]) {
        throw_input_error(ErrorCode::invalid_value, "row {} is a don't-care, not a decision",
                          data.row_number(row));
      }
      const bool is_true = output.on_set ? (*output.on_set)[x] : output.expression.value()(input);
      data.targets[k].labels.push_back(is_true ? 1 : 0);
    }
  }
  const std::optional<Expression>& expression = function.outputs.at(0).expression;
  if (function.outputs.size() == 1 && expression && expression->get_if_game() != nullptr)
    model.network = network_of(expression->get_if_game()->to_unit());
  return make_row_decisions({std::move(model)}, std::move(data), quantization, control);
}

Decisions decisions_of(Dataset data, const DeviceOptions& quantization, const Control& control) {
  if (data.targets.empty()) throw_input_error(ErrorCode::missing_value, "the table has no labels");
  Model model = make_layerless_model(data);
  return make_row_decisions({std::move(model)}, std::move(data), quantization, control);
}

Decisions decisions_of(BooleanFunction function, const Control& control) {
  if (function.outputs.empty())
    throw_input_error(ErrorCode::missing_value, "the function has no output");
  tabulate_unless_games(function, control);
  Model model = make_layerless_model(make_schema_dataset(function));
  model.binary_inputs = true;
  model.binary_inputs_only = true;
  return {{std::move(model)}, std::move(function), {}, 0, DeviceInputs()};
}

Decisions decisions_of(RealModel model, const Control& control) {
  const Network& network = model.model.network;
  require_step_or_argmax(network);
  if (model.model.binary_inputs == false) {
    throw_input_error(
        ErrorCode::unsupported,
        "the model has non-binary inputs; pass the rows whose decisions must be preserved with {}",
        OptionReference{"on", "TABLE"});
  }
  BooleanFunction function = make_empty_function(network.input_count, network.get_output_count());
  if (!model.model.feature_names.empty()) function.input_names = model.model.feature_names;
  if (!model.model.binary_inputs) {
    function.notes.emplace_back(
        "The model records no input domain, so its inputs are assumed to be binary, and the result "
        "rejects other values.");
  }
  model.model.binary_inputs = true;
  model.model.binary_inputs_only = true;
  Decisions decisions{std::move(model), {}, {}, 0, DeviceInputs()};
  const std::size_t input_count = function.get_input_count();
  const bool has_one_layer = is_single_layer(decisions);
  const auto input_limit = has_one_layer ? limits::cube_inputs : limits::listed_inputs;
  if (input_count > input_limit) {
    throw_input_error(ErrorCode::limit_exceeded,
                      "the model has {} inputs; preserving a {} model on all binary inputs "
                      "supports at most {}. Pass {}",
                      input_count, has_one_layer ? "single-layer" : "multilayer or argmax",
                      input_limit, OptionReference{"on", "TABLE"});
  }
  if (has_one_layer) {
    RealLayer layer = parse_real_layers(decisions.source, control).at(0);
    for (std::size_t k = 0; k < layer.size(); ++k) {
      FunctionOutput output = evaluate_on_cube(layer[k], control);
      output.name = function.outputs[k].name;
      function.outputs[k] = std::move(output);
    }
    tabulate_unless_games(function, control);
  } else {
    const BooleanFunction cube = function_of({TruthTable(input_count)});
    const auto all_inputs = list_set_bits(~TruthTable(input_count));
    decisions.source_rows = make_assignment_dataset(cube, all_inputs, control).features;
    const auto outputs = evaluate_real_model(decisions.source, decisions.source_rows, control);
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      TruthTable& on_set = function.outputs[k].on_set.emplace(input_count);
      for (std::size_t x = 0; x < on_set.size(); ++x) on_set.set_bit(x, outputs[k][x] != 0);
    }
  }
  decisions.kept = std::move(function);
  return decisions;
}

}  // namespace percert::inline integerize_module
