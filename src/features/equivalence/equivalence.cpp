// Equivalence on all binary inputs. Methods are tried in order of cost. The selection depends on
// operation counts, never on the clock, so the result is reproducible.
#include "percert/equivalence.hpp"

#include <algorithm>

#include "features/equivalence/simulation.hpp"
#include "solver/smt/formula.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"

namespace percert::inline equivalence_module {
namespace {

/// Enumerations of 2^28 steps take a fraction of a second, and of 2^40 about half an hour.
constexpr std::size_t log2_fast_steps = 28;
constexpr std::size_t log2_max_steps = 40;

/// Returns the gate of `signal_index` if it reads only primary inputs, otherwise null.
const ThresholdGate* find_first_layer_gate(const ThresholdCircuit& circuit,
                                           std::size_t signal_index) {
  if (signal_index < circuit.input_count) return nullptr;
  const ThresholdGate& gate = circuit.gates[signal_index - circuit.input_count];
  return gate.terms.empty() || gate.terms.back().first < circuit.input_count ? &gate : nullptr;
}

bool has_only_single_units(const Miter& miter) {
  return std::ranges::all_of(miter.outputs, [&](const Miter::Output& output) {
    return find_first_layer_gate(miter.gates, output.first_signal) != nullptr &&
           find_first_layer_gate(miter.gates, output.second_signal) != nullptr;
  });
}

MiterOutcome compare_by_half_sums(const Miter& miter, const Control& control) {
  bool is_decided = true;
  for (const Miter::Output& output : miter.outputs) {
    MiterOutcome outcome = compare_gates(*find_first_layer_gate(miter.gates, output.first_signal),
                                         *find_first_layer_gate(miter.gates, output.second_signal),
                                         limits::result_bytes, control);
    if (outcome.true_signals) return outcome;
    is_decided = is_decided && outcome.is_decided;
  }
  return {.is_decided = is_decided};
}

MiterOutcome compare_by_z3(const Miter& miter, std::optional<unsigned> resource_limit,
                           const Control& control) {
  BitFormula formula(miter.gates.input_count);
  for (const ThresholdGate& gate : miter.gates.gates) {
    control.throw_if_stopped([] { return "building the formula"; });
    formula.define_threshold_bit(gate.terms, gate.threshold);
  }
  const auto is_satisfiable = formula.check_bit_sat(miter.miter_output, resource_limit, control);
  if (is_satisfiable != true) return {.is_decided = is_satisfiable.has_value()};
  return {.true_signals = formula.get_true_variables()};
}

MiterOutcome compare_by_method(const Miter& miter, const MiterSimulation& simulation,
                               EquivalenceMethod method, const Control& control) {
  const OptionReference option{"method", std::string(to_string(method))};
  if (method == EquivalenceMethod::enumeration) {
    if (miter.get_input_count() < 64) return simulation.enumerate_inputs();
    throw_input_error(ErrorCode::limit_exceeded, "{} supports at most 63 inputs", option);
  }
  if (method == EquivalenceMethod::z3) {
    if (miter.tables.empty()) return compare_by_z3(miter, {}, control);
    throw_input_error(ErrorCode::unsupported, "{} does not support truth tables", option);
  }
  if (method != EquivalenceMethod::half_sums)
    throw_input_error(ErrorCode::invalid_option, "{} cannot be selected", option);
  if (!has_only_single_units(miter))
    throw_input_error(ErrorCode::unsupported, "{} requires single units or games", option);
  MiterOutcome outcome = compare_by_half_sums(miter, control);
  if (outcome.is_decided) return outcome;
  throw_input_error(ErrorCode::limit_exceeded, "{} exceeds the memory limit of {} MiB", option,
                    limits::result_bytes >> 20);
}

MiterOutcome compare_by_fastest_method(Miter& miter, const MiterSimulation& simulation,
                                       EquivalenceMethod& method, const Control& control) {
  const std::size_t log2_steps = simulation.get_log2_step_count();
  method = EquivalenceMethod::enumeration;
  if (!miter.tables.empty() || log2_steps <= log2_fast_steps) return simulation.enumerate_inputs();

  method = EquivalenceMethod::sampling;
  std::vector<SimulationSignature> signatures;
  MiterOutcome outcome = simulation.sample_inputs(signatures);
  if (outcome.is_decided) return outcome;

  if (has_only_single_units(miter)) {
    method = EquivalenceMethod::half_sums;
    outcome = compare_by_half_sums(miter, control);
  } else {
    method = EquivalenceMethod::structure;
    outcome.is_decided = merge_equivalent_gates(miter, signatures, control);
  }
  if (outcome.is_decided) return outcome;

  // If enumeration is feasible, Z3 is limited to a fraction of its estimated cost.
  constexpr std::size_t log2_steps_per_resource_unit = 11;
  method = EquivalenceMethod::z3;
  if (log2_steps > log2_max_steps) return compare_by_z3(miter, {}, control);
  outcome = compare_by_z3(miter, 1U << (log2_steps - log2_steps_per_resource_unit), control);
  if (outcome.is_decided) return outcome;
  method = EquivalenceMethod::enumeration;
  return simulation.enumerate_inputs();
}

}  // namespace

std::string_view to_string(EquivalenceVerdict verdict) {
  constexpr std::array names{"equivalent", "different", "undecided"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string_view to_string(EquivalenceMethod method) {
  constexpr std::array names{"auto", "structure", "enumeration", "sampling", "half-sums", "z3"};
  return names.at(static_cast<std::size_t>(method));
}

EquivalenceResult decide_equivalence(const Operand& first, const Operand& second,
                                     EquivalenceMethod method, const Control& control) {
  EquivalenceResult result{.method = method};
  result.stopped = run_until_stopped([&] {
    Miter miter(first, second, control);
    result.input_names = miter.input_names;
    result.notes = miter.notes;
    const MiterSimulation simulation(miter, control);
    const MiterOutcome outcome =
        method == EquivalenceMethod::automatic
            ? compare_by_fastest_method(miter, simulation, result.method, control)
            : compare_by_method(miter, simulation, method, control);
    if (outcome.true_signals) simulation.record_counterexample(*outcome.true_signals, result);
    result.verdict =
        outcome.true_signals ? EquivalenceVerdict::different : EquivalenceVerdict::equivalent;
  });
  return result;
}

}  // namespace percert::inline equivalence_module
