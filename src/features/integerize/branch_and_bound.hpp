#pragma once

#include <optional>

#include "features/integerize/desirability_order.hpp"

namespace percert::inline integerize_module {

struct WeightSearchGoal {
  MinimalWeightsOptions options;
  /// If set, the search ends with weights of at most this objective, or a proof that none exist.
  std::optional<Integer> target_objective = {};
  /// Linear forms in (weights, threshold) to branch on before single variables, by priority.
  std::vector<std::vector<std::int64_t>> branching_forms = {};
};

/// Improves the weights and the lower bound of `incumbent` until they meet or `goal` is reached.
/// Without weights, finds some or sets the verdict `not_separable`. `oracle` must have rows of both
/// classes; `ranking` is null for explicit rows. `incumbent` remains valid if Stopped is thrown.
void minimize_integer_weights(SeparationOracle& oracle, const DesirabilityOrder* ranking,
                              const WeightSearchGoal& goal, IntegerWeights& incumbent,
                              const Control& control);

Integer compute_weight_norm(std::span<const Integer> weights, Minimize norm_kind);

}  // namespace percert::inline integerize_module
