#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "features/integerize/separation_oracle.hpp"
#include "numeric/integers.hpp"

namespace percert::inline integerize_module {

/// Returns the two's complement width of `value`.
inline std::size_t get_signed_bit_width(const Integer& value) {
  return 1 + get_bit_length(value < 0 ? -value - 1 : value);
}

/// Returns whether thresholds exist with which the weights preserve every decision.
using WeightPredicate = std::function<bool(const std::vector<Integer>&)>;

/// Rounds `weights` at increasing power-of-two scales until `is_feasible` holds, as it must, then
/// tries up to `max_trials` smaller scales. Prefers weights within `max_weight`, then less L1 norm.
std::vector<Integer> round_weights(std::span<const Rational> weights,
                                   const WeightPredicate& is_feasible, std::size_t max_trials,
                                   const std::optional<Integer>& max_weight,
                                   const Control& control);

struct BoundedWeightCandidate {
  std::optional<std::vector<Integer>> weights;  ///< If present, verified exactly by the oracle.
  /// Directions of small polytope width, on which an exact search should branch.
  std::vector<std::vector<std::int64_t>> branching_forms;
};

/// A floating-point search for weights within `max_weight`. `oracle` must have explicit rows of
/// both classes, which `separating_weights` separate.
BoundedWeightCandidate search_bounded_weights(SeparationOracle& oracle,
                                              const std::vector<Integer>& separating_weights,
                                              const Integer& max_weight, const Control& control);

}  // namespace percert::inline integerize_module
