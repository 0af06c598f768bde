#include "features/equivalence/miter.hpp"

#include <algorithm>
#include <array>

#include "model/name_matching.hpp"
#include "support/message.hpp"

namespace percert::inline equivalence_module {
namespace {

constexpr std::array<std::string_view, 2> operand_names{"first", "second"};

void require_binary_operand(const Operand& operand, std::string_view name,
                            std::vector<std::string>& notes) {
  if (const auto* function = std::get_if<BooleanFunction>(&operand))
    return notes.append_range(function->notes);
  const auto& model = std::get<Model>(operand);
  require_exact_activation(model.network);
  if (model.binary_inputs == false) {
    throw_input_error(ErrorCode::unsupported,
                      "the {} model has non-binary inputs; pass the rows to compare with {}", name,
                      OptionReference{"on", "TABLE"});
  }
  notes.push_back(fmt::format("The {} model is evaluated on binary inputs{}.", name,
                              model.binary_inputs ? "" : "; it records no input domain"));
}

/// The output signals of an operand. `care_signals` is empty for an output without don't-cares.
struct OperandSignals {
  SignalIndices values;
  std::vector<SignalIndices> care_signals;
};

/// Adds the truth tables of `operand`. They are pseudo-inputs, so they must precede all gates.
OperandSignals add_operand_tables(const Operand& operand, const SignalIndices& input_signals,
                                  Miter& miter, std::size_t output_count) {
  OperandSignals signals{SignalIndices(output_count), std::vector<SignalIndices>(output_count)};
  const auto add_table = [&](const TruthTable& table) {
    miter.tables.push_back({&table, input_signals});
    return miter.gates.input_count++;
  };
  const auto* function = std::get_if<BooleanFunction>(&operand);
  for (std::size_t output_index = 0; function != nullptr && output_index < output_count;
       ++output_index) {
    const FunctionOutput& output = function->outputs[output_index];
    if (!output.expression) signals.values[output_index] = add_table(output.on_set.value());
    if (output.care_set) signals.care_signals[output_index].push_back(add_table(*output.care_set));
  }
  return signals;
}

void add_operand_gates(const Operand& operand, const SignalIndices& input_signals,
                       ThresholdCircuit& circuit, SignalIndices& values, const Control& control) {
  if (const auto* model = std::get_if<Model>(&operand)) {
    values = circuit.add_network(model->network, input_signals, control);
    return;
  }
  for (std::size_t output_index = 0; output_index < values.size(); ++output_index) {
    const auto& expression = std::get<BooleanFunction>(operand).outputs[output_index].expression;
    if (expression) values[output_index] = circuit.add_expression(*expression, input_signals);
  }
}

}  // namespace

std::vector<std::size_t> pair_operand_outputs(const Operand& first_operand,
                                              const Operand& second_operand,
                                              std::vector<std::string>& notes) {
  for (std::size_t operand_index = 0; operand_index < 2; ++operand_index) {
    const auto* function =
        std::get_if<BooleanFunction>(operand_index == 0 ? &first_operand : &second_operand);
    const auto has_dont_cares = [](const auto& output) { return output.care_set.has_value(); };
    if (function != nullptr && std::ranges::any_of(function->outputs, has_dont_cares)) {
      notes.push_back(fmt::format("The don't-cares of the {} operand are not compared.",
                                  operand_names[operand_index]));
    }
  }
  return match_outputs(get_output_list(first_operand, "the first"),
                       get_output_list(second_operand, "the second"),
                       /*allow_extra_outputs=*/false, notes);
}

Miter::Miter(const Operand& first_operand, const Operand& second_operand, const Control& control) {
  require_binary_operand(first_operand, operand_names[0], notes);
  require_binary_operand(second_operand, operand_names[1], notes);
  const NameMatching input_matching =
      match_inputs(first_operand, second_operand, /*is_on_table=*/false, notes);
  input_names = input_matching.names;
  const auto& input_signals = input_matching.indices;
  const std::vector<std::size_t> paired_outputs =
      pair_operand_outputs(first_operand, second_operand, notes);
  const std::size_t output_count = paired_outputs.size();
  gates.input_count = get_input_count();
  std::array signals{add_operand_tables(first_operand, input_signals[0], *this, output_count),
                     add_operand_tables(second_operand, input_signals[1], *this, output_count)};
  add_operand_gates(first_operand, input_signals[0], gates, signals[0].values, control);
  add_operand_gates(second_operand, input_signals[1], gates, signals[1].values, control);
  operand_signal_count = gates.input_count + gates.gates.size();

  ThresholdGate or_gate{{}, 0};
  for (std::size_t output_index = 0; output_index < output_count; ++output_index) {
    Output output{signals[0].values[output_index], signals[1].values[paired_outputs[output_index]],
                  0};
    output.difference_signal = gates.add_exclusive_or(output.first_signal, output.second_signal);
    for (const SignalIndices& care_signals :
         {signals[0].care_signals[output_index],
          signals[1].care_signals[paired_outputs[output_index]]}) {
      for (const std::size_t care_signal : care_signals) {
        output.difference_signal =
            gates.add_gate(ThresholdGate{{{care_signal, 1}, {output.difference_signal, 1}}, 1});
      }
    }
    or_gate.terms.emplace_back(output.difference_signal, 1);
    outputs.push_back(output);
  }
  miter_output = gates.add_gate(std::move(or_gate));
}

}  // namespace percert::inline equivalence_module
