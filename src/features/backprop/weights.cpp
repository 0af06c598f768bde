#include "features/backprop/weights.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/integers.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"
#include "support/splitmix.hpp"

namespace percert::inline backprop_module {
namespace {

/// Returns weights . centers, with each term rounded to 2^-64. Doubles would suffer cancellation,
/// and an exact sum would have a large denominator.
Rational compute_center_score(const std::vector<Rational>& weights, const BackpropRows& rows) {
  constexpr unsigned fraction_bits = 64;
  Integer sum, term_numerator, term_denominator;
  for (std::size_t j = 0; j < weights.size(); ++j) {
    if (rows.scalings[j].center.is_zero()) continue;
    const mpq_srcptr weight = weights[j].backend().data();
    const mpq_srcptr center = rows.scalings[j].center.backend().data();
    mpz_mul(get_mpz(term_numerator), mpq_numref(weight), mpq_numref(center));
    mpz_mul(get_mpz(term_denominator), mpq_denref(weight), mpq_denref(center));
    term_numerator <<= fraction_bits;
    term_numerator /= term_denominator;
    sum += term_numerator;
  }
  return {sum, Integer(1) << fraction_bits};
}

/// Approximates the log odds of label 1 by square roots, which are reproducible, unlike std::log.
double approximate_log_odds(const Labels& labels) {
  constexpr int root_count = 16;
  const auto positive_count = static_cast<double>(std::ranges::count(labels, 1));
  double class_ratio =
      (positive_count + 1) / (static_cast<double>(labels.size()) - positive_count + 1);
  for (int i = 0; i < root_count; ++i) class_ratio = std::sqrt(class_ratio);
  return std::ldexp(class_ratio - 1, root_count);
}

}  // namespace

WeightLayout::WeightLayout(std::size_t input_count, const std::vector<std::size_t>& widths) {
  std::size_t weight_count = 0;
  for (const std::size_t unit_count : widths) {
    if (unit_count == 0)
      throw_input_error(ErrorCode::invalid_option, "{}: layer {} is empty",
                        OptionReference{"hidden"}, layers_.size() + 1);
    if (unit_count > limits::weights ||
        (weight_count += unit_count * (input_count + 1)) > limits::weights) {
      throw_input_error(ErrorCode::limit_exceeded, "the network exceeds {} weights",
                        limits::weights);
    }
    const bool is_first_layer = layers_.empty();
    const std::size_t offset = is_first_layer ? 0 : size();
    const std::size_t stride = round_up(is_first_layer ? unit_count : input_count, pack_size);
    layers_.push_back({.input_count = input_count,
                       .unit_count = unit_count,
                       .padded_unit_count = round_up(unit_count, pack_size),
                       .weight_offset = offset,
                       .bias_offset = offset + stride * (is_first_layer ? input_count : unit_count),
                       .stride = stride});
    input_count = unit_count;
  }
}

// Weights are uniform, bounded so that a unit's sum has a standard deviation of up to 2. With much
// smaller weights all units are nearly linear, and training on parity stalls at once. Each output
// starts near its class frequency; from 1/2, a rare class would saturate in the first steps.
FloatWeights make_random_weights(const WeightLayout& layout, const BackpropRows& rows,
                                 const std::vector<Labels>& labels, std::uint64_t seed) {
  // A different random stream from the one that shuffles the rows.
  SplitMix random{SplitMix{seed}.draw_bits()};
  FloatWeights weights(layout.size());
  for (std::size_t depth = 0; depth < layout.get_layers().size(); ++depth) {
    const auto& layer = layout.get_layers()[depth];
    const double bound = std::min(1.0, std::sqrt(12 / static_cast<double>(layer.input_count + 1)));
    const auto draw_weight = [&] {
      return (static_cast<double>(random.draw_bits() >> 11) * 0x1p-52 - 1) * bound;
    };
    for (std::size_t unit_index = 0; unit_index < layer.unit_count; ++unit_index) {
      for (std::size_t j = 0; j < layer.input_count; ++j) {
        if (depth > 0 || !rows.scalings[j].is_always_zero)
          weights[layout.get_weight_index(depth, unit_index, j)] = draw_weight();
      }
      weights[layer.bias_offset + unit_index] = draw_weight();
    }
  }
  const std::size_t last_depth = layout.get_layers().size() - 1;
  const auto& output_layer = layout.get_layers().back();
  for (std::size_t unit_index = 0; unit_index < labels.size(); ++unit_index) {
    double& bias = weights[output_layer.bias_offset + unit_index];
    bias = approximate_log_odds(labels[unit_index]);
    for (std::size_t j = 0; last_depth > 0 && j < output_layer.input_count; ++j)
      bias -= weights[layout.get_weight_index(last_depth, unit_index, j)] / 2;
  }
  return weights;
}

FloatWeights to_scaled_weights(const Network& network, const WeightLayout& layout,
                               const BackpropRows& rows, const Control& control) {
  FloatWeights weights(layout.size());
  for (std::size_t depth = 0; depth < network.layers.size(); ++depth) {
    for (std::size_t unit_index = 0; unit_index < network.layers[depth].size(); ++unit_index) {
      control.throw_if_stopped();
      const Unit& unit = network.layers[depth][unit_index];
      for (std::size_t j = 0; j < unit.weights.size(); ++j) {
        auto weight = ExtendedDouble::from_rational(unit.weights[j]);
        if (depth == 0) weight = weight / rows.scalings[j].factor;
        weights[layout.get_weight_index(depth, unit_index, j)] = weight.to_double();
      }
      const Rational shift = depth == 0 ? compute_center_score(unit.weights, rows) : 0;
      weights[layout.get_layers()[depth].bias_offset + unit_index] =
          ExtendedDouble::from_rational(shift - unit.threshold).to_double();
    }
  }
  if (are_weights_in_range(weights)) return weights;
  throw_input_error(ErrorCode::limit_exceeded,
                    "the initial network has a weight above 1e100 after feature scaling");
}

Network to_unscaled_network(const FloatWeights& weights, const WeightLayout& layout,
                            const BackpropRows& rows, const Control& control) {
  Network network{rows.scalings.size(), Activation::sigmoid, {}};
  for (std::size_t depth = 0; depth < layout.get_layers().size(); ++depth) {
    const auto& layer = layout.get_layers()[depth];
    Layer& units = network.layers.emplace_back(layer.unit_count);
    parallel_for(control, layer.unit_count, [&](std::size_t unit_index) {
      control.throw_if_stopped();
      Unit& unit = units[unit_index];
      unit.weights.reserve(layer.input_count);
      for (std::size_t j = 0; j < layer.input_count; ++j) {
        auto weight =
            ExtendedDouble::from_double(weights[layout.get_weight_index(depth, unit_index, j)]);
        if (depth == 0) weight = weight * rows.scalings[j].factor;
        unit.weights.push_back(weight.to_rational());
      }
      unit.threshold = Rational(-weights[layer.bias_offset + unit_index]);
      if (depth == 0) unit.threshold += compute_center_score(unit.weights, rows);
    });
  }
  return network;
}

bool are_weights_in_range(const FloatWeights& weights) {
  constexpr double max_magnitude = 1e100;
  bool is_in_range = true;
  for (const double weight : weights) is_in_range &= std::abs(weight) <= max_magnitude;
  return is_in_range;
}

}  // namespace percert::inline backprop_module
