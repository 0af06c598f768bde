// Feasibility is not monotone in the scale: it can hold far below the first feasible power of two.
// So the largest weight takes every value, or evenly spaced values, up to its value at that power.
#include "features/integerize/rounding.hpp"

#include <fmt/format.h>

#include "features/integerize/branch_and_bound.hpp"

namespace percert::inline integerize_module {

std::vector<Integer> round_weights(std::span<const Rational> weights,
                                   const WeightPredicate& is_feasible, std::size_t max_trials,
                                   const std::optional<Integer>& max_weight,
                                   const Control& control) {
  const Integer scale = compute_common_denominator(weights);
  const std::vector<Integer> integer_weights = scale_to_integers(weights, scale);
  const Integer max_magnitude = compute_weight_norm(integer_weights, Minimize::max);
  std::vector<Integer> candidate(integer_weights.size());
  const auto try_scale = [&](const Integer& multiplier, const Integer& divisor) {
    for (std::size_t j = 0; j < integer_weights.size(); ++j) {
      mpz_mul(get_mpz(candidate[j]), get_mpz(integer_weights[j]), get_mpz(multiplier));
      divide_rounded(candidate[j], divisor);
    }
    control.throw_if_stopped([&] {
      return fmt::format("rounding to {} bits",
                         get_bit_length(compute_weight_norm(candidate, Minimize::max)));
    });
    return is_feasible(candidate);
  };

  long shift = static_cast<long>(get_bit_length(scale) - get_bit_length(max_magnitude)) - 2;
  while (!try_scale(Integer(1) << std::max(shift, 0L), scale << std::max(-shift, 0L))) ++shift;
  std::vector<Integer> best_weights = candidate;

  Integer search_limit = compute_weight_norm(best_weights, Minimize::max);
  const bool exceeds_limit = max_weight && search_limit > *max_weight;
  if (exceeds_limit) search_limit = *max_weight;
  const Integer step_count = std::min(search_limit, Integer(max_trials));
  for (Integer step = 1; step <= step_count; ++step) {
    if (!try_scale(search_limit * step / step_count, max_magnitude)) continue;
    if (exceeds_limit || compute_weight_norm(candidate, Minimize::sum) <
                             compute_weight_norm(best_weights, Minimize::sum)) {
      best_weights = candidate;
    }
    break;
  }
  candidate = best_weights;
  make_coprime(candidate);
  return candidate != best_weights && is_feasible(candidate) ? candidate : best_weights;
}

}  // namespace percert::inline integerize_module
