#include "percert/device.hpp"

#include <algorithm>

#include "features/integerize/rounding.hpp"
#include "model/threshold_circuit.hpp"
#include "support/message.hpp"

namespace percert::inline integerize_module {

// With scale a/b, a device score is a/b times the model score. A step unit's score is an integer,
// so its threshold can be rounded down. The scores of a linear machine are all multiplied by b,
// unless its scaled thresholds are already integers.
Network make_device_network(const Network& network, const DeviceInputs& inputs) {
  require_exact_activation(network);
  Integer factor = 1;
  Rational scale = inputs.scale;
  for (const Layer& layer : network.layers) {
    for (const Unit& unit : layer) {
      const bool is_integral = denominator(unit.threshold * scale) == 1;
      if (compute_common_denominator(unit.weights) != 1 ||
          (!is_integral && denominator(unit.threshold) != 1)) {
        throw_input_error(
            ErrorCode::unsupported,
            "the model has non-integer weights or thresholds; convert it with integerize");
      }
      if (!is_integral && network.activation == Activation::argmax) factor = denominator(scale);
    }
    scale = 1;
  }
  Network scaled_network = network;
  for (Unit& unit : scaled_network.layers[0]) {
    for (Rational& weight : unit.weights) weight *= factor;
    unit.threshold = compute_floor(unit.threshold * inputs.scale * factor);
  }
  return scaled_network;
}

std::size_t compute_accumulator_bits(const Network& network, const DeviceInputs& inputs) {
  std::size_t bit_width = 1;
  const auto include_range = [&](const Integer& lower, const Integer& upper) {
    bit_width = std::max({bit_width, get_signed_bit_width(lower), get_signed_bit_width(upper)});
  };
  DeviceInputs input_range = inputs;
  for (const Layer& layer : make_device_network(network, inputs).layers) {
    for (const Unit& unit : layer) {
      Integer min_sum, max_sum;
      for (const Rational& weight : unit.weights) {
        Integer min_product = numerator(weight) * input_range.min_value;
        Integer max_product = numerator(weight) * input_range.max_value;
        if (weight < 0) min_product.swap(max_product);
        include_range(numerator(weight), numerator(weight));
        include_range(min_product, max_product);
        include_range(min_sum += min_product, max_sum += max_product);
      }
      const Integer threshold = numerator(unit.threshold);
      include_range(threshold, threshold);
      if (network.activation == Activation::argmax)
        include_range(min_sum - threshold, max_sum - threshold);
    }
    input_range = {};
  }
  return bit_width;
}

}  // namespace percert::inline integerize_module
