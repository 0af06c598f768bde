// Reduces separating weights to small integers with an integer threshold.
#pragma once

#include <vector>

#include "features/separability/score_scanner.hpp"

namespace percert::inline separability_module {

struct IntegerUnit {
  std::vector<Integer> weights;
  Integer threshold;
};

/// Divides `weights` and `threshold` by their greatest common divisor.
IntegerUnit make_coprime_unit(std::vector<Integer> weights, Integer threshold);

/// Returns the smallest multiple of `weights` with an integer strictly inside the gap of `bounds`,
/// and the integer nearest its midpoint as the threshold.
IntegerUnit fit_integer_threshold(std::vector<Integer> weights, const ClassScoreBounds& bounds);

/// `bounds` are those of `weights` on the full sample and have a gap. `boundary_rows` are the rows
/// of both classes nearest to it. The result gives every row a positive margin.
IntegerUnit shrink_weights(const LabeledMatrixView& sample, std::vector<Integer> weights,
                           const ClassScoreBounds& bounds, const RowIndices& boundary_rows,
                           ScoreScanner& scanner, const Control& control);

}  // namespace percert::inline separability_module
