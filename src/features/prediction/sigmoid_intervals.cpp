// Evaluates a sigmoid network on one row in interval arithmetic. Each value is an exact part plus
// an interval. A unit with a positive sum z is computed as 1 - sigmoid(-z), so a saturated unit
// keeps its distance from 1 at any precision, and ties between exact parts are decided exactly.
#include <algorithm>

#include "features/prediction/sigmoid_outputs.hpp"
#include "numeric/interval.hpp"
#include "percert/prediction.hpp"

namespace percert::inline prediction_module {
namespace {

struct SplitReal {
  Rational exact_part;
  std::optional<Interval> remainder = {};  ///< Absent if the value is exact.

  std::optional<int> get_sign(long precision) const {
    return remainder ? to_interval(precision).sign() : exact_part.sign();
  }
  Interval to_interval(long precision) const {
    return remainder ? Interval(exact_part, precision) + *remainder
                     : Interval(exact_part, precision);
  }
};

SplitReal compute_split_sigmoid(const SplitReal& sum, long precision) {
  const std::optional<int> sign = sum.get_sign(precision);
  if (sign == 0) return {Rational(1, 2)};
  const Interval one(1, precision), minus_one(-1, precision);
  if (sign == 1) return {1, minus_one / (one + exp(sum.to_interval(precision)))};
  return {0, one / (one + exp(minus_one * sum.to_interval(precision)))};
}

std::vector<SplitReal> compute_split_sums(const Layer& layer, const std::vector<SplitReal>& inputs,
                                          long precision, const Control& control) {
  std::vector<SplitReal> sums;
  sums.reserve(layer.size());
  for (const Unit& unit : layer) {
    control.throw_if_stopped();
    SplitReal& sum = sums.emplace_back(SplitReal{-unit.threshold});
    for (std::size_t j = 0; j < inputs.size(); ++j) {
      if (unit.weights[j].is_zero()) continue;
      if (!inputs[j].exact_part.is_zero()) sum.exact_part += unit.weights[j] * inputs[j].exact_part;
      if (!inputs[j].remainder) continue;
      if (!sum.remainder) sum.remainder.emplace(0, precision);
      *sum.remainder += Interval(unit.weights[j], precision) * *inputs[j].remainder;
    }
  }
  return sums;
}

}  // namespace

Labels decide_sigmoid_row_by_intervals(const Network& network, const std::vector<Rational>& row,
                                       const Control& control) {
  constexpr long initial_bits = 128;
  std::vector<SplitReal> inputs(row.size());
  for (std::size_t j = 0; j < row.size(); ++j) inputs[j].exact_part = row[j];
  const auto first_sums = compute_split_sums(network.layers[0], inputs, initial_bits, control);
  Labels outputs(network.get_output_count(), Prediction::undecided_output);
  for (long precision = initial_bits; precision <= limits::sigmoid_bits; precision *= 4) {
    std::vector<SplitReal> values = first_sums;
    for (std::size_t layer_index = 1; layer_index < network.layers.size(); ++layer_index) {
      for (SplitReal& value : values) {
        control.throw_if_stopped();
        value = compute_split_sigmoid(value, precision);
      }
      values = compute_split_sums(network.layers[layer_index], values, precision, control);
    }
    for (std::size_t unit = 0; unit < outputs.size(); ++unit) {
      if (const auto sign = values[unit].get_sign(precision)) outputs[unit] = *sign > 0 ? 1 : 0;
    }
    if (!std::ranges::contains(outputs, Prediction::undecided_output)) break;
  }
  return outputs;
}

}  // namespace percert::inline prediction_module
