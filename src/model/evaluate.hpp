// Shared parts of the network evaluators.
#pragma once

#include <vector>

#include "matrix/scorer.hpp"
#include "numeric/integers.hpp"
#include "percert/model/network.hpp"

namespace percert::inline model_module {

/// Scores rows with a unit whose weights are scaled to integers. The arguments must outlive it.
struct UnitScorer {
  UnitScorer(const Unit& source, const Matrix& rows) : unit(source), scorer(rows, weights) {}
  UnitScorer(const UnitScorer&) = delete;

  /// Returns weights . row - threshold.
  Rational compute_exact_score(std::size_t row) const {
    return scorer.compute_score(row) / weight_scale - unit.threshold;
  }

  const Unit& unit;
  const Integer weight_scale = compute_common_denominator(unit.weights);
  const std::vector<Integer> weights = scale_to_integers(unit.weights, weight_scale);
  const Scorer scorer;
};

/// Returns zero-filled outputs. Throws InputError if they exceed the size limit.
std::vector<Labels> allocate_outputs(std::size_t unit_count, std::size_t row_count);

/// Throws InputError unless `network` is valid and has one input per column of `rows`.
void require_matching_inputs(const Network& network, const Matrix& rows);

/// Throws InputError unless `labels` has `unit_count` vectors of `row_count` binary values.
void require_labels(const std::vector<Labels>& labels, std::size_t unit_count,
                    std::size_t row_count);

}  // namespace percert::inline model_module
