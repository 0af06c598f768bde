// Every score is at least s from the threshold. If each parameter changes by less than
// delta = s / (1 + max_input_norm), each margin changes by less than s and keeps its sign.
#include "features/integerize/real_unit.hpp"

#include "features/integerize/branch_and_bound.hpp"
#include "numeric/integers.hpp"

namespace percert::inline integerize_module {

void approximate_parameters(const std::vector<Rational>& parameters, const Rational& error_bound,
                            IntegralitySteps& steps, const Control& control) {
  steps.delta = steps.tolerance / (steps.max_input_norm + 1);
  const Rational radius = steps.delta - error_bound;
  for (const Rational& parameter : parameters) {
    control.throw_if_stopped();
    const Integer divisor = find_min_denominator_between(parameter - radius, parameter + radius);
    steps.approximations.emplace_back(compute_floor(parameter * divisor + Rational(1, 2)), divisor);
  }
  steps.multiplier = compute_common_denominator(steps.approximations);
}

IntegralitySteps construct_integer_unit(const RealUnit& unit, SeparationOracle& oracle,
                                        const Control& control) {
  IntegralitySteps steps;
  for (const RealNumber& parameter : unit.parameters)
    steps.source_parameters.push_back(parameter.to_expression());
  const LabeledMatrixView* const sample = oracle.get_sample();
  steps.max_input_norm = sample != nullptr ? compute_max_input_norm(sample->get_features(), control)
                                           : oracle.get_input_count();
  const bool is_exact = unit.is_rational();
  for (long precision_bits = 64;; precision_bits *= 2) {
    Unit approximation = unit.approximate_unit(precision_bits, control);
    const Rational parameter_error(Integer(is_exact ? 0 : 1), Integer(1) << precision_bits);
    steps.error_bound = parameter_error * (steps.max_input_norm + 1);
    steps.extreme_scores = compute_score_bounds(oracle, approximation.weights).scores;
    const auto& [s0, s1] = steps.extreme_scores;
    Rational& threshold = approximation.threshold;
    steps.is_threshold_adjusted =
        is_exact ? (s0 && *s0 >= threshold) || (s1 && *s1 <= threshold) : unit.has_tie;
    if (steps.is_threshold_adjusted)
      threshold = s0 && s1 ? (*s0 + *s1) / 2 : s0 ? *s0 + 1 : s1.value() - 1;
    steps.threshold = threshold;
    const Rational margin = s1 ? *s1 - threshold : s0 ? threshold - *s0 : 1;
    steps.tolerance = (s0 ? std::min(margin, threshold - *s0) : margin) - steps.error_bound;
    if (steps.tolerance < steps.error_bound * (1 << 20)) continue;
    approximation.weights.push_back(threshold);
    approximate_parameters(approximation.weights, parameter_error, steps, control);
    return steps;
  }
}

IntegerWeights to_integer_weights(const IntegralitySteps& steps) {
  IntegerWeights result;
  result.verdict = IntegerVerdict::found;
  result.weights = scale_to_integers(steps.approximations, steps.multiplier);
  result.threshold = result.weights.back();
  result.weights.pop_back();
  result.objective = compute_weight_norm(result.weights, Minimize::sum);
  result.steps = steps;
  return result;
}

}  // namespace percert::inline integerize_module
