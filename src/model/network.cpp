#include "percert/model/network.hpp"

#include <utility>

#include "model/threshold_circuit.hpp"
#include "support/message.hpp"

namespace percert::inline model_module {

std::string_view to_string(Activation activation) {
  if (activation == Activation::step) return "step";
  return activation == Activation::sigmoid ? "sigmoid" : "argmax";
}

Network network_of(Unit unit) {
  return {unit.weights.size(), Activation::step, {{std::move(unit)}}};
}

void validate_network(const Network& network) {
  if (network.get_output_count() == 0)
    throw_input_error(ErrorCode::invalid_value, "the network has no output unit");
  if (network.activation == Activation::argmax && network.layers.size() != 1) {
    throw_input_error(ErrorCode::invalid_value, "an argmax network must have one layer, got {}",
                      network.layers.size());
  }
  std::size_t fan_in = network.input_count;
  for (std::size_t layer_index = 0; layer_index < network.layers.size(); ++layer_index) {
    const Layer& layer = network.layers[layer_index];
    for (std::size_t unit_index = 0; unit_index < layer.size(); ++unit_index) {
      if (layer[unit_index].weights.size() == fan_in) continue;
      throw_input_error(ErrorCode::invalid_value,
                        "layer {}, unit {}: expected {} weights, one for each {}, got {}",
                        layer_index + 1, unit_index + 1, fan_in,
                        layer_index == 0 ? "input" : "unit of the previous layer",
                        layer[unit_index].weights.size());
    }
    fan_in = layer.size();
  }
}

void require_exact_activation(const Network& network) {
  validate_network(network);
  if (network.activation != Activation::sigmoid) return;
  throw_input_error(ErrorCode::unsupported,
                    "the network has sigmoid activation, so its outputs are not binary; convert it "
                    "to a threshold network with {} of predict or backprop",
                    OptionReference{"harden", "true"});
}

}  // namespace percert::inline model_module
