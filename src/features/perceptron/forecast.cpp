// Novikoff's bound. Write rows as a = y (x, -B) and units as (w, threshold / B). An update implies
// v . a <= 0, so under either tie rule it adds at most rate^2 R^2 to |v|^2, and at least rate m to
// u . v for a separator u with m = min u . a. By Cauchy-Schwarz, the number of updates from the
// initial vector v0 is at most
//   R^2 |u|^2 / m^2 + |v0|^2 / (rate^2 R^2) - 2 (u . v0) / (rate m).
#include "features/perceptron/train_unit.hpp"

#include <algorithm>

#include "features/separability/max_margin.hpp"
#include "features/separability/score_scanner.hpp"
#include "numeric/integers.hpp"
#include "support/stop.hpp"

namespace percert::inline perceptron_module {
namespace {

/// Returns the functional margin, min y (w . x - threshold)
Rational compute_margin(const LabeledMatrixView& data, const Unit& unit, const Control& control) {
  const Integer weight_denominator = compute_common_denominator(unit.weights);
  const std::vector<Integer> weights = scale_to_integers(unit.weights, weight_denominator);
  const Scorer scorer(data.get_features(), weights);
  const ClassScoreBounds score_bounds = ScoreScanner(data).compute_all_bounds(scorer, control);
  const auto& [max_negative, min_positive] = score_bounds.scores;
  Rational negative_margin = unit.threshold - max_negative.value_or(0) / weight_denominator;
  const Rational positive_margin = min_positive.value_or(0) / weight_denominator - unit.threshold;
  if (!min_positive) return negative_margin;
  return max_negative ? std::min(negative_margin, positive_margin) : positive_margin;
}

}  // namespace

ConvergenceForecast forecast_convergence(const LabeledMatrixView& data, const SignedRows& rows,
                                         const TrainingOptions& options, const Unit& initial_unit,
                                         const Control& control) {
  auto solution = decide_separability(data.get_features(), data.get_labels(), {}, control);
  ConvergenceForecast result{solution.verdict, std::nullopt, std::move(solution.conflict)};
  if (result.verdict != Verdict::separable || data.get_row_count() == 0) return result;
  const Rational& bias = options.bias_input;
  const auto compute_inner_product = [&](const Unit& lhs, const Unit& rhs) {
    Rational sum = lhs.threshold * rhs.threshold / (bias * bias);
    for (std::size_t j = 0; j < lhs.weights.size(); ++j) {
      if (!rhs.weights[j].is_zero()) sum += lhs.weights[j] * rhs.weights[j];
    }
    return sum;
  };
  run_until_stopped([&] {
    const Rational radius_squared = rows.compute_radius_squared(control);
    const auto compute_update_bound = [&](const Unit& separator, bool is_max_margin) {
      const Rational margin = compute_margin(data, separator, control);
      const Rational margin_squared = margin * margin / compute_inner_product(separator, separator);
      const Rational max_updates =
          radius_squared / margin_squared +
          compute_inner_product(initial_unit, initial_unit) /
              (options.rate * options.rate * radius_squared) -
          2 * compute_inner_product(separator, initial_unit) / (options.rate * margin);
      return UpdateBound{compute_floor(max_updates), radius_squared, margin_squared, is_max_margin};
    };
    result.bound = compute_update_bound(
        {{solution.weights.begin(), solution.weights.end()}, solution.threshold}, false);
    result.bound = compute_update_bound(maximize_augmented_margin(data, bias, control), true);
  });
  return result;
}

}  // namespace percert::inline perceptron_module
