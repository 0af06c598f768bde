#include "formats/table_options_json.hpp"
#include "model/name_matching.hpp"
#include "percert/equivalence.hpp"
#include "percert/prediction.hpp"
#include "support/message.hpp"

namespace percert::inline equivalence_module {
namespace {

bool has_explicit_kind(const InputSource& input) {
  return is_function_input(input) || is_model_input(input);
}

Operand read_operand(const InputSource& input, TableOptions options, const Control& control) {
  if (is_function_input(input, options)) return read_function(input, options, control);
  const bool is_json = is_model_input(input, options);
  if (is_json) options.format.reset();
  if (const auto unused_options = list_table_options(options); !unused_options.empty()) {
    throw_input_error(ErrorCode::invalid_option, "{} does not apply to a model; see {}",
                      unused_options.front(), OptionReference{"on"});
  }
  try {
    return read_model(input, control);
  } catch (const InputError& error) {
    if (is_json) throw;
    throw_input_error(
        error.get_code(),
        "{}. The input was read as a model; a function may need {}, and a table belongs in {}",
        error.get_message(), OptionReference{"format"}, OptionReference{"on"});
  }
}

}  // namespace

std::array<Operand, 2> read_operands(const InputSource& first, const InputSource& second,
                                     const TableOptions& options, const Control& control) {
  const auto select_options = [&](const InputSource& input, const InputSource& other_input) {
    TableOptions operand_options = options;
    operand_options.output_index.reset();
    if (has_explicit_kind(input) && !has_explicit_kind(other_input)) operand_options.format.reset();
    if (!input.get_path().starts_with("hex:") && operand_options.format != InputFormat::hex)
      operand_options.input_count.reset();
    return operand_options;
  };
  const std::array operand_options{select_options(first, second), select_options(second, first)};
  if (options.input_count && !operand_options[0].input_count && !operand_options[1].input_count) {
    throw_input_error(ErrorCode::invalid_option, "{} applies only to a hex truth table",
                      OptionReference{"inputs"});
  }
  std::array operands{read_operand(first, operand_options[0], control),
                      read_operand(second, operand_options[1], control)};
  if (options.output_index)
    select_matching_outputs(operands[0], operands[1], *options.output_index);
  return operands;
}

Dataset read_table_for(const Operand& first, const Operand& second, const InputSource& input,
                       const TableOptions& options, const Control& control) {
  TableOptions table_options = options;
  table_options.output_index.reset();
  if (is_function_input(input, options) || is_model_input(input, options)) {
    table_options.no_label = false;
    Operand function = read_function(input, table_options, control);
    if (options.output_index) select_output(function, *options.output_index);
    Dataset data = to_dataset(std::get<BooleanFunction>(std::move(function)), control);
    data.targets.clear();
    return data;
  }
  std::vector<std::string> notes;
  Model joint_model =
      make_joint_schema(first, second, match_inputs(first, second, /*is_on_table=*/true, notes));
  // The labels are used only to filter the rows.
  table_options.no_label |=
      !joint_model.feature_names.empty() && options.label.empty() && !options.has_class_selection();
  if (!table_options.no_label) joint_model.outputs.clear();
  return read_table_for(joint_model, input, table_options, control);
}

}  // namespace percert::inline equivalence_module
