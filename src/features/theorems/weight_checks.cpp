// Checks that units and networks preserve given outputs, and the least-squares check.
#include <algorithm>

#include "features/separability/conflict.hpp"
#include "features/theorems/checks.hpp"
#include "matrix/scorer.hpp"
#include "numeric/integers.hpp"

namespace percert::inline theorems_module {
namespace {

Integer get_max_weight_magnitude(const std::vector<Integer>& weights) {
  Integer max_weight;
  for (const Integer& weight : weights) max_weight = std::max(max_weight, abs(weight));
  return max_weight;
}

/// Returns whether `unit` computes a conjunction of literals.
bool is_product_unit(const Unit& unit) {
  const auto count_weights = [&](int weight) { return std::ranges::count(unit.weights, weight); };
  return count_weights(-1) + count_weights(0) + count_weights(1) == std::ssize(unit.weights) &&
         compute_floor(unit.threshold) == count_weights(1) - 1;
}

}  // namespace

TheoremCheck check_scaling(const LabeledMatrixView& sample, const Unit& unit,
                           const Rational& factor, const Labels& outputs, const Control& control) {
  const auto statistics = compute_statistics(sample, unit, control);
  if (!statistics || outputs.size() != sample.get_row_count()) {
    return {TheoremStatus::fails, "The unit or its outputs have the wrong dimension."};
  }
  const std::size_t changed_count = count_differences(statistics->outputs, outputs);
  return {changed_count == 0 ? TheoremStatus::holds : TheoremStatus::fails,
          format_finding("Scaling by {} changes {} of {}.", factor, changed_count,
                         format_count(sample.get_row_count(), "output")),
          {{"factor", factor}, {"changed_outputs", changed_count}}};
}

TheoremCheck check_integrality(const LabeledMatrixView& sample, const RowNormBounds& norm_bounds,
                               const Unit& unit, const IntegerWeights& result,
                               const Control& control) {
  using enum TheoremStatus;
  if (result.verdict == IntegerVerdict::undecided) {
    return {undecided, "The construction did not complete."};
  }
  const Unit integer_unit = make_integer_unit(result);
  const auto source_statistics = compute_statistics(sample, unit, control);
  const auto integer_statistics = compute_statistics(sample, integer_unit, control);
  if (!source_statistics || !integer_statistics || !result.steps || result.steps->multiplier <= 0) {
    return {fails, "The construction gave no integer weights."};
  }
  if (source_statistics->outputs != integer_statistics->outputs) {
    return {fails, "The integer weights change an output."};
  }
  const IntegralitySteps& steps = *result.steps;
  const Rational tolerance = source_statistics->get_tolerance(steps.threshold);
  if (steps.delta <= 0 || steps.delta * (1 + norm_bounds.l1_norm) > tolerance) {
    return {fails, "The construction's delta is not within the unit's tolerance."};
  }
  const Unit rescaled_unit = multiply_unit(integer_unit, Rational(Integer(1), steps.multiplier));
  Rational max_deviation = abs(rescaled_unit.threshold - steps.threshold);
  for (std::size_t j = 0; j < unit.weights.size(); ++j) {
    max_deviation = std::max(max_deviation, abs(rescaled_unit.weights[j] - unit.weights[j]));
  }
  if (max_deviation >= steps.delta) return {fails, "A weight has moved by delta or more."};
  const Integer max_weight = get_max_weight_magnitude(result.weights);
  return {
      holds,
      format_finding("The tolerance is {}{} and delta is {}. Integer weights up to {} preserve {}.",
                     tolerance,
                     steps.threshold == unit.threshold ? "" : ", after centering the threshold,",
                     steps.delta, max_weight, format_count(sample.get_row_count(), "output")),
      {{"tolerance", tolerance},
       {"delta", steps.delta},
       {"multiplier", steps.multiplier},
       {"max_weight", max_weight}}};
}

Integer compute_muroga_bound(std::size_t input_count) {
  return sqrt(pow(Integer(input_count + 1), static_cast<unsigned>(input_count + 1))) >> input_count;
}

TheoremCheck check_muroga(const LabeledMatrixView& sample, const IntegerWeights& result,
                          const Control& control) {
  using enum TheoremStatus;
  if (result.verdict == IntegerVerdict::undecided) {
    return {undecided, "No integer weights were found."};
  }
  const auto statistics = compute_statistics(sample, make_integer_unit(result), control);
  if (!statistics || statistics->error_count != 0) {
    return {fails, "The integer weights misclassify a row."};
  }
  const Integer bound = compute_muroga_bound(sample.get_column_count());
  const Integer max_weight = get_max_weight_magnitude(result.weights);
  if (result.lower_bound > max_weight) {
    return {fails, "The weights are below their own lower bound."};
  }
  const auto status = max_weight <= bound ? holds : result.lower_bound > bound ? fails : undecided;
  return {status,
          format_finding("Weights up to {}{} make no errors. The bound for {} is {}.", max_weight,
                         result.lower_bound == max_weight ? " (minimal)" : "",
                         format_count(sample.get_column_count(), "input"), bound),
          {{"max_weight", max_weight}, {"bound", bound}}};
}

TheoremCheck check_two_layers(const LabeledMatrixView& sample, const Network& network,
                              std::size_t target_index, const Labels& outputs) {
  if (network.layers.size() != 2 || !std::ranges::all_of(network.layers[0], is_product_unit)) {
    return {TheoremStatus::fails, "The network is not one layer of products and one of outputs."};
  }
  const std::vector<Rational>& weights = network.layers[1].at(target_index).weights;
  const auto unit_count = static_cast<std::size_t>(
      std::ranges::count_if(weights, [](const Rational& weight) { return weight != 0; }));
  const std::size_t error_count = count_differences(sample.get_labels(), outputs);
  return {error_count == 0 ? TheoremStatus::holds : TheoremStatus::fails,
          format_finding("A unit over {} misclassifies {} of {}.",
                         format_count(unit_count, "product"), error_count, format_rows(sample)),
          {{"hidden_units", unit_count}, {"errors", error_count}}};
}

// The error is convex, so it is minimal if and only if its gradient is 0. A misclassified row has a
// residual of magnitude at least 1, and so contributes at least 1/2.
TheoremCheck check_least_squares(const LabeledMatrixView& sample, const LinearFit& optimum,
                                 const Control& control) {
  using enum TheoremStatus;
  const auto statistics = compute_statistics(sample, optimum.unit, control);
  if (!statistics) return {fails, "The optimum has the wrong dimension."};
  std::vector<Rational> coefficients = optimum.unit.weights;
  coefficients.push_back(optimum.unit.threshold);
  const Integer coefficient_scale = compute_common_denominator(coefficients);
  const std::vector<Integer> weights = scale_to_integers(optimum.unit.weights, coefficient_scale);
  const Scorer scorer(sample.get_features(), weights);
  const Rational threshold = optimum.unit.threshold * coefficient_scale;
  std::vector<Rational> residuals;
  for (std::size_t row = 0; row < sample.get_row_count(); ++row) {
    control.throw_if_stopped([] { return "computing residuals"; });
    residuals.push_back(scorer.compute_score(row) - threshold -
                        coefficient_scale * sample.get_label_sign(row));
  }
  const Integer residual_scale = compute_common_denominator(residuals);
  Integer residual_sum;
  Integer squared_residual_sum;
  std::vector<ConflictRow> signed_rows;
  for (const Integer& residual : scale_to_integers(residuals, residual_scale)) {
    residual_sum += residual;
    add_product(squared_residual_sum, residual, residual);
    const std::size_t row = signed_rows.size();
    signed_rows.push_back({row, residual * sample.get_label_sign(row)});
  }
  const auto is_zero = [](const Rational& value) { return value == 0; };
  if (residual_sum != 0 || !std::ranges::all_of(compute_signed_sum(sample, signed_rows), is_zero)) {
    return {fails, "The gradient of the error is not 0 at the optimum."};
  }
  const Rational loss(squared_residual_sum, 2 * pow(residual_scale * coefficient_scale, 2));
  if (loss != optimum.squared_error || optimum.error_count != statistics->error_count ||
      statistics->error_count > 2 * loss) {
    return {fails, "The reported squared error or error count is incorrect."};
  }
  return {holds,
          format_finding("The gradient is exactly 0 where E is {}; the fit misclassifies {} of {}.",
                         loss, statistics->error_count, format_rows(sample)),
          {{"error", loss}, {"errors", statistics->error_count}}};
}

}  // namespace percert::inline theorems_module
