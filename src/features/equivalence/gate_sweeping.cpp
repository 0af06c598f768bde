// Sweeping (Kuehlmann and Krohm 1997). Gates are visited in topological order and rewritten to read
// the merged signals, so a network and its rescaled, permuted or rounded copy merge layer by layer.
#include "features/equivalence/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "support/limits.hpp"

namespace percert::inline equivalence_module {
namespace {

std::size_t hash_gate(const ThresholdGate& gate) {
  std::size_t hash = std::hash<Integer>()(gate.threshold);
  for (const auto& [signal, weight] : gate.terms)
    hash = (hash * 1000003 + signal) * 1000003 + std::hash<Integer>()(weight);
  return hash;
}

ThresholdGate complement_gate(ThresholdGate gate) {
  for (auto& [signal, weight] : gate.terms) weight = -weight;
  gate.threshold = -gate.threshold - 1;
  return gate;
}

}  // namespace

bool merge_equivalent_gates(Miter& miter, const std::vector<SimulationSignature>& signatures,
                            const Control& control) {
  ThresholdCircuit circuit{miter.gates.input_count};
  SignalIndices representatives = circuit.get_input_signals();
  std::vector<bool> is_complemented(circuit.input_count + miter.gates.gates.size());
  std::unordered_map<std::uint64_t, std::size_t> hash_index;
  std::unordered_map<std::uint64_t, std::size_t> signature_index;
  for (ThresholdGate gate : miter.gates.gates) {
    control.throw_if_stopped(
        [&] { return fmt::format("merging equivalent gates, {} done", circuit.gates.size()); });
    for (auto& [signal, weight] : gate.terms) {
      if (is_complemented[signal]) {
        gate.threshold -= weight;
        weight = -weight;
      }
      signal = representatives[signal];
    }
    const std::size_t signal = circuit.add_gate(std::move(gate));
    representatives.push_back(signal);
    if (signal >= miter.operand_signal_count) continue;
    const ThresholdGate& new_gate = circuit.gates.back();
    for (const std::size_t candidate :
         {hash_index.emplace(hash_gate(new_gate), signal).first->second,
          signature_index.emplace(signatures[signal].hash, signal).first->second}) {
      if (candidate == signal) continue;
      const bool is_negated = signatures[candidate].first_value != signatures[signal].first_value;
      const auto outcome = compare_gates(circuit.gates[candidate - circuit.input_count],
                                         is_negated ? complement_gate(new_gate) : new_gate,
                                         limits::result_bytes / 8, control);
      if (!outcome.is_decided || outcome.true_signals) continue;
      representatives.back() = representatives[candidate];
      is_complemented[signal] = is_complemented[candidate] != is_negated;
      break;
    }
  }
  miter.gates = std::move(circuit);
  return std::ranges::all_of(miter.outputs, [&](const Miter::Output& output) {
    return representatives[output.first_signal] == representatives[output.second_signal] &&
           is_complemented[output.first_signal] == is_complemented[output.second_signal];
  });
}

}  // namespace percert::inline equivalence_module
