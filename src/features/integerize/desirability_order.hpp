// The desirability order of the inputs of a threshold function.
//
// Negate the inputs with negative weights. Any two are then symmetric, or one is strictly more
// desirable and has the larger weight in every realization (Muroga 1971). Swapping symmetric inputs
// changes neither objective, so minimal weights can be assumed nonincreasing in this order.
#pragma once

#include <optional>
#include <vector>

#include "features/integerize/separation_oracle.hpp"
#include "features/separability/weight_reduction.hpp"
#include "percert/integer_weights.hpp"

namespace percert::inline integerize_module {

struct RankedInput {
  std::size_t input;
  int sign;  ///< The sign of its weight.
  /// Rows with outputs 0 and 1 that differ by a swap of this input and the next or, for the last
  /// input, in this input alone. Absent if the next input is symmetric to this one.
  std::optional<ExtremeRowIndices> witnesses;
};

/// The relevant inputs, most desirable first.
using DesirabilityOrder = std::vector<RankedInput>;

/// `unit` must compute the function of `oracle` on all binary inputs.
DesirabilityOrder compute_desirability_order(SeparationOracle& oracle, const IntegerUnit& unit);

/// Valid only if `function` is a threshold function. The witnesses are placeholders.
DesirabilityOrder rank_by_chow_parameters(const TruthTable& function);

/// Sets `result.types` and `result.dummies`.
void record_types_and_dummies(const DesirabilityOrder& ranking, std::size_t input_count,
                              IntegerWeights& result);

}  // namespace percert::inline integerize_module
