// Scale the weights so that the largest is a power of two, and bisect for the most low bits that
// can be rounded off while the boundary rows stay separated. Then verify on all rows, restoring
// bits until that succeeds. The threshold is refitted exactly for each rounding.
#include "features/separability/weight_reduction.hpp"

#include <algorithm>
#include <optional>

#include "numeric/integers.hpp"

namespace percert::inline separability_module {
namespace {

Integer find_max_abs_weight(const std::vector<Integer>& values) {
  return abs(*std::ranges::max_element(values, [](const Integer& left, const Integer& right) {
    return mpz_cmpabs(get_mpz(left), get_mpz(right)) < 0;
  }));
}

class WeightRounder {
 public:
  explicit WeightRounder(const std::vector<Integer>& weights)
      : scaled_weights_(weights), rounded_weights_(weights) {
    const Integer max_magnitude = find_max_abs_weight(weights);
    bit_count_ = get_bit_length(max_magnitude);
    for (Integer& weight : scaled_weights_) {
      weight <<= 2 * bit_count_;
      weight /= max_magnitude;
    }
  }

  std::size_t get_bit_count() const { return bit_count_; }

  /// Returns the weights scaled so that the largest magnitude is 2^exponent, and rounded.
  const std::vector<Integer>& round_to_power(std::size_t exponent) {
    for (std::size_t j = 0; j < scaled_weights_.size(); ++j) {
      rounded_weights_[j] = scaled_weights_[j];
      shift_right_rounded(rounded_weights_[j], 2 * bit_count_ - exponent);
    }
    return rounded_weights_;
  }

 private:
  std::size_t bit_count_;  ///< The bit length of the largest weight.
  std::vector<Integer> scaled_weights_;
  std::vector<Integer> rounded_weights_;
};

}  // namespace

IntegerUnit fit_integer_threshold(std::vector<Integer> weights, const ClassScoreBounds& bounds) {
  const Integer multiplier = find_min_denominator_between(*bounds.scores[0], *bounds.scores[1]);
  for (Integer& weight : weights) weight *= multiplier;
  const Rational score_sum = *bounds.scores[0] + *bounds.scores[1];
  return make_coprime_unit(std::move(weights), compute_floor((score_sum * multiplier + 1) / 2));
}

IntegerUnit make_coprime_unit(std::vector<Integer> weights, Integer threshold) {
  weights.push_back(std::move(threshold));
  make_coprime(weights);
  threshold = std::move(weights.back());
  weights.pop_back();
  return {std::move(weights), std::move(threshold)};
}

IntegerUnit shrink_weights(const LabeledMatrixView& sample, std::vector<Integer> weights,
                           const ClassScoreBounds& bounds, const RowIndices& boundary_rows,
                           ScoreScanner& scanner, const Control& control) {
  WeightRounder rounder(weights);
  IntegerUnit input_unit = fit_integer_threshold(std::move(weights), bounds);
  // The verdict is known, and a limit must not change the result. This takes only a few scans.
  Control unlimited_control;
  unlimited_control.threads = control.threads;
  std::size_t low = 0;
  std::size_t high = rounder.get_bit_count();
  std::optional<ClassScoreBounds> rounded_bounds;
  while (low < high) {
    const std::size_t exponent = (low + high) / 2;
    auto trial_bounds = scanner.compute_bounds(
        Scorer(sample.get_features(), rounder.round_to_power(exponent)), boundary_rows);
    if (trial_bounds.has_gap()) {
      high = exponent;
      rounded_bounds = std::move(trial_bounds);
    } else {
      low = exponent + 1;
    }
  }
  for (std::size_t exponent = high, step = 0; exponent < rounder.get_bit_count();
       exponent += 1 + step++ / 2) {
    const std::vector<Integer>& rounded_weights = rounder.round_to_power(exponent);
    if (boundary_rows.size() < sample.get_row_count()) {
      rounded_bounds = scanner.compute_all_bounds(Scorer(sample.get_features(), rounded_weights),
                                                  unlimited_control);
    }
    if (!rounded_bounds || !rounded_bounds->has_gap()) continue;
    IntegerUnit unit = fit_integer_threshold(rounded_weights, *rounded_bounds);
    if (find_max_abs_weight(unit.weights) <= find_max_abs_weight(input_unit.weights)) return unit;
    break;
  }
  return input_unit;
}

}  // namespace percert::inline separability_module
