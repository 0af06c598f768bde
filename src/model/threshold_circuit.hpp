// Integer threshold gates: the common form of networks and expressions on binary inputs.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "percert/model/expression.hpp"
#include "percert/model/network.hpp"

namespace percert::inline model_module {

/// Fires when the total weight of the signals set to 1 exceeds the threshold.
struct ThresholdGate {
  /// (signal, weight) pairs in ascending signal order, with nonzero coprime weights.
  std::vector<std::pair<std::size_t, Integer>> terms;
  Integer threshold;

  bool operator==(const ThresholdGate&) const = default;
};

using SignalIndices = std::vector<std::size_t>;

/// Signals are numbered with the inputs first, then the gates. A gate reads only earlier signals.
struct ThresholdCircuit {
  std::size_t input_count = 0;
  std::vector<ThresholdGate> gates = {};

  SignalIndices get_input_signals() const;  ///< 0, 1, ..., input_count - 1.

  /// Each function appends gates that read `inputs` and returns their output signals.
  std::size_t add_unit(const Unit& unit, const SignalIndices& inputs);
  std::size_t add_expression(const Expression& expression, const SignalIndices& inputs);
  SignalIndices add_layers(std::span<const Layer> layers, SignalIndices inputs,
                           const Control& control);
  SignalIndices add_network(const Network& network, const SignalIndices& inputs,
                            const Control& control);

  std::size_t add_exclusive_or(std::size_t left, std::size_t right);
  /// Normalizes `gate`, whose terms may be unsorted or repeat a signal, and appends it.
  std::size_t add_gate(ThresholdGate gate);
};

/// Throws InputError if `network` is invalid or has sigmoid activation.
void require_exact_activation(const Network& network);

}  // namespace percert::inline model_module
