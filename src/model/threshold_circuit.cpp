#include "model/threshold_circuit.hpp"

#include <algorithm>
#include <numeric>

#include "numeric/integers.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline model_module {
namespace {

// A unit wins when its score exceeds every earlier score and no later score exceeds it.
SignalIndices add_argmax_gates(ThresholdCircuit& circuit, const Layer& units,
                               const SignalIndices& inputs, const Control& control) {
  if (units.size() * (units.size() - 1) / 2 > limits::weights / (inputs.size() + 2)) {
    throw_input_error(ErrorCode::limit_exceeded,
                      "comparing {} classes pairwise exceeds the limit of {} weights", units.size(),
                      limits::weights);
  }
  std::vector<ThresholdGate> argmax_gates(units.size());
  for (std::size_t k = 0; k < units.size(); ++k) {
    argmax_gates[k].threshold = Integer(k) - 1;
    for (std::size_t i = 0; i < k; ++i) {
      control.throw_if_stopped();
      Unit difference = units[k];
      difference.threshold -= units[i].threshold;
      for (std::size_t j = 0; j < inputs.size(); ++j) {
        difference.weights[j] -= units[i].weights[j];
      }
      const std::size_t comparison_gate = circuit.add_unit(difference, inputs);
      argmax_gates[k].terms.emplace_back(comparison_gate, 1);
      argmax_gates[i].terms.emplace_back(comparison_gate, -1);
    }
  }
  SignalIndices outputs;
  for (auto& gate : argmax_gates) outputs.push_back(circuit.add_gate(std::move(gate)));
  return outputs;
}

}  // namespace

SignalIndices ThresholdCircuit::get_input_signals() const {
  SignalIndices signals(input_count);
  std::ranges::iota(signals, 0);
  return signals;
}

std::size_t ThresholdCircuit::add_gate(ThresholdGate gate) {
  auto& terms = gate.terms;
  const auto get_signal = [](const auto& term) { return term.first; };
  if (!std::ranges::is_sorted(terms, {}, get_signal)) std::ranges::sort(terms, {}, get_signal);
  for (std::size_t i = 1; i < terms.size(); ++i) {
    if (terms[i].first != terms[i - 1].first) continue;
    terms[i].second += std::exchange(terms[i - 1].second, 0);
  }
  std::erase_if(terms, [](const auto& term) { return term.second == 0; });
  Integer divisor;
  for (const auto& term : terms) mpz_gcd(get_mpz(divisor), get_mpz(divisor), get_mpz(term.second));
  if (divisor > 1) {
    for (auto& [signal, weight] : terms) weight /= divisor;
    mpz_fdiv_q(get_mpz(gate.threshold), get_mpz(gate.threshold), get_mpz(divisor));
  }
  gates.push_back(std::move(gate));
  return input_count + gates.size() - 1;
}

std::size_t ThresholdCircuit::add_unit(const Unit& unit, const SignalIndices& inputs) {
  const Integer weight_scale = compute_common_denominator(unit.weights);
  std::vector<Integer> weights = scale_to_integers(unit.weights, weight_scale);
  ThresholdGate gate{{}, compute_floor(unit.threshold * weight_scale)};
  for (std::size_t j = 0; j < weights.size(); ++j) {
    if (weights[j] != 0) gate.terms.emplace_back(inputs.at(j), std::move(weights[j]));
  }
  return add_gate(std::move(gate));
}

SignalIndices ThresholdCircuit::add_layers(std::span<const Layer> layers, SignalIndices inputs,
                                           const Control& control) {
  for (const Layer& layer : layers) {
    SignalIndices outputs;
    for (const Unit& unit : layer) {
      control.throw_if_stopped([] { return "scaling the weights to integers"; });
      outputs.push_back(add_unit(unit, inputs));
    }
    inputs = std::move(outputs);
  }
  return inputs;
}

SignalIndices ThresholdCircuit::add_network(const Network& network, const SignalIndices& inputs,
                                            const Control& control) {
  require_exact_activation(network);
  if (network.activation == Activation::step) return add_layers(network.layers, inputs, control);
  return add_argmax_gates(*this, network.layers[0], inputs, control);
}

std::size_t ThresholdCircuit::add_exclusive_or(std::size_t left, std::size_t right) {
  const std::size_t left_gate = add_gate(ThresholdGate{{{left, 1}, {right, -1}}, 0});
  const std::size_t right_gate = add_gate(ThresholdGate{{{left, -1}, {right, 1}}, 0});
  return add_gate(ThresholdGate{{{left_gate, 1}, {right_gate, 1}}, 0});
}

std::size_t ThresholdCircuit::add_expression(const Expression& expression,
                                             const SignalIndices& inputs) {
  SignalIndices signals;
  const auto add_node = [&](const Expression::Node& node) {
    using enum Expression::Operator;
    const auto [operation, left, right] = node;
    if (operation == constant) return add_gate({{}, left != 0 ? -1 : 0});
    if (operation == input) return inputs.at(left);
    if (operation == game) return add_unit(expression.games.at(left).to_unit(), inputs);
    if (operation == negation) return add_gate({{{signals.at(left), -1}}, -1});
    if (operation == exclusive_or) return add_exclusive_or(signals.at(left), signals.at(right));
    const int threshold = operation == conjunction ? 1 : 0;
    return add_gate({{{signals.at(left), 1}, {signals.at(right), 1}}, threshold});
  };
  for (const Expression::Node& node : expression.nodes) signals.push_back(add_node(node));
  return signals.at(signals.size() - 1);
}

}  // namespace percert::inline model_module
