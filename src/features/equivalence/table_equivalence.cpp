#include "features/equivalence/miter.hpp"
#include "model/binary_matrix.hpp"
#include "model/name_matching.hpp"
#include "support/stop.hpp"

namespace percert::inline equivalence_module {
namespace {

constexpr std::uint8_t dont_care_label = 2;

/// Returns each output on each row, or `dont_care_label`. `input_indices` index `joint_columns`.
std::vector<Labels> evaluate_operand(const Operand& operand, const SignalIndices& input_indices,
                                     const InputColumns& joint_columns, const Dataset& data,
                                     const Control& control) {
  InputColumns columns;
  SignalIndices bound_columns;
  for (const std::size_t input_index : input_indices) {
    columns.push_back(joint_columns[input_index]);
    if (const auto column = columns.back()) bound_columns.push_back(*column);
  }
  if (const auto* model = std::get_if<Model>(&operand)) {
    require_valid_inputs(*model, columns, data);
    return evaluate(map_network_inputs(model->network, columns, data.features.columns()),
                    data.features, control);
  }
  const auto& function = std::get<BooleanFunction>(operand);
  require_binary_inputs(data, bound_columns);
  std::vector<Labels> outputs(function.outputs.size());
  std::vector<std::uint8_t> assignment(columns.size());
  for (std::size_t row = 0; row < data.features.rows(); ++row) {
    control.throw_if_stopped();
    const std::vector<Rational> values = data.features.get_row(row);
    std::size_t x = 0;
    for (std::size_t j = columns.size(); j-- > 0;) {
      const auto column = columns[j];
      assignment[j] = column && values[*column] != 0 ? 1 : 0;
      x = 2 * x + assignment[j];
    }
    for (std::size_t output_index = 0; output_index < outputs.size(); ++output_index) {
      const FunctionOutput& output = function.outputs[output_index];
      const bool value =
          output.expression ? (*output.expression)(assignment) : output.on_set.value()[x];
      const bool is_care = !output.care_set || (*output.care_set)[x];
      outputs[output_index].push_back(is_care ? static_cast<std::uint8_t>(value) : dont_care_label);
    }
  }
  return outputs;
}

}  // namespace

EquivalenceResult decide_equivalence(const Operand& first, const Operand& second,
                                     const Dataset& data, const Control& control) {
  EquivalenceResult result{.method = EquivalenceMethod::enumeration};
  const NameMatching input_matching =
      match_inputs(first, second, /*is_on_table=*/true, result.notes);
  const InputColumns columns = match_input_columns(make_joint_schema(first, second, input_matching),
                                                   "the comparison", data, result.notes);
  const std::vector<std::size_t> paired_outputs = pair_operand_outputs(first, second, result.notes);
  const std::size_t output_count = paired_outputs.size();
  result.stopped = run_until_stopped([&] {
    const auto first_outputs =
        evaluate_operand(first, input_matching.indices[0], columns, data, control);
    const auto second_outputs =
        evaluate_operand(second, input_matching.indices[1], columns, data, control);
    for (std::size_t row = 0; row < data.features.rows(); ++row) {
      std::size_t output_index = 0;
      while (output_index < output_count &&
             first_outputs[output_index][row] + second_outputs[paired_outputs[output_index]][row] !=
                 1)
        ++output_index;
      if (output_index == output_count || result.mismatch_count++ != 0) continue;
      result.first_mismatch_row = row;
      result.output_index = output_index;
      result.first_operand_output = first_outputs[output_index][row] != 0;
    }
    result.verdict =
        result.first_mismatch_row ? EquivalenceVerdict::different : EquivalenceVerdict::equivalent;
  });
  return result;
}

}  // namespace percert::inline equivalence_module
