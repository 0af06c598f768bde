#include "formats/table_options_json.hpp"
#include "model/boolean_function.hpp"
#include "model/name_matching.hpp"
#include "percert/integerize.hpp"
#include "percert/prediction.hpp"
#include "support/message.hpp"

namespace percert::inline integerize_module {
namespace {

RealModel read_real_output(const InputSource& input, std::optional<std::uint64_t> output_number,
                           const Control& control) {
  RealModel real_model = read_real_model(input, control);
  if (!output_number) return real_model;
  Operand operand = std::move(real_model.model);
  if (!select_output(operand, *output_number) && *output_number != 1) {
    throw_input_error(ErrorCode::invalid_option, "{}: the model has 1 output",
                      OptionReference{"output_index", std::to_string(*output_number)});
  }
  real_model.model = std::get<Model>(std::move(operand));
  const std::size_t last_layer_index = real_model.model.network.layers.size() - 1;
  std::erase_if(real_model.irrational_weights, [&](const IrrationalWeight& weight) {
    return weight.layer == last_layer_index && weight.unit != *output_number - 1;
  });
  for (IrrationalWeight& weight : real_model.irrational_weights)
    weight.unit = weight.layer == last_layer_index ? 0 : weight.unit;
  return real_model;
}

Decisions read_decisions_on_rows(const DecisionSource& source, const Control& control) {
  if (source.input.is_standard_input() && source.table.is_standard_input()) {
    throw_input_error(ErrorCode::invalid_option, "INPUT and {} cannot both be standard input",
                      OptionReference{"on"});
  }
  TableOptions options = source.options;
  const auto output_number = std::exchange(options.output_index, std::nullopt);
  if (is_function_input(source.input)) {
    TableOptions function_options;
    function_options.input_count = std::exchange(options.input_count, std::nullopt);
    function_options.output_index = output_number;
    const BooleanFunction function = read_function(source.input, function_options, control);
    const Network empty_network{
        function.get_input_count(), Activation::step, {Layer(function.outputs.size())}};
    const Dataset rows = read_table_for(make_model(empty_network, make_schema_dataset(function)),
                                        source.table, options, control);
    return decisions_of(function, rows, source.quantization, control);
  }
  RealModel real_model = read_real_output(source.input, output_number, control);
  const Dataset rows = read_table_for(real_model.model, source.table, options, control);
  if (real_model.model.feature_names.empty()) real_model.model.options = options;
  return decisions_of(std::move(real_model), rows, source.quantization, control);
}

}  // namespace

Decisions read_decisions(const DecisionSource& source, const Control& control) {
  const auto& [input, table, options, quantization] = source;
  if (!table.empty()) return read_decisions_on_rows(source, control);
  if (!is_model_input(input, options) && !is_function_input(input, options)) {
    if (options.no_label)
      throw_input_error(ErrorCode::invalid_option,
                        "{} requires a model, because the labels are the decisions",
                        OptionReference{"no_label", "true"});
    Decisions decisions = decisions_of(read_table(input, options, control), quantization, control);
    decisions.source.model.options = options;
    return decisions;
  }
  if (quantization.scale || quantization.range) {
    throw_input_error(ErrorCode::invalid_option, "{} requires a table, but the inputs are binary",
                      OptionReference{quantization.scale ? "input_scale" : "input_range"});
  }
  if (is_function_input(input, options))
    return decisions_of(read_function(input, options, control), control);
  for (const OptionReference& option : list_table_options(options)) {
    if (option.name == "format" || option.name == "output_index") continue;
    throw_input_error(ErrorCode::invalid_option, "{} requires {}", option,
                      OptionReference{"on", "TABLE"});
  }
  return decisions_of(read_real_output(input, options.output_index, control), control);
}

}  // namespace percert::inline integerize_module
