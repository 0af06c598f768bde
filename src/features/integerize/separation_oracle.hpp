// Access to the decisions of one unit through the rows that candidate weights violate most.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "features/separability/score_scanner.hpp"
#include "percert/core/control.hpp"

namespace percert::inline integerize_module {

class SeparationOracle {
 public:
  virtual ~SeparationOracle() = default;

  virtual std::size_t get_input_count() const = 0;
  /// Returns null if the rows are all binary inputs. The index of a row is then its binary value.
  virtual const LabeledMatrixView* get_sample() const { return nullptr; }

  /// On binary inputs, the L1 norm of `weights` must be below 2^61.
  virtual ExtremeRowIndices find_extreme_rows(std::span<const std::int64_t> weights) = 0;
  virtual ClassScoreBounds find_extreme_scores(std::span<const Integer> weights) = 0;

  /// Returns an integer threshold with which `weights` preserve every decision.
  virtual std::optional<Integer> fit_threshold(std::span<const Integer> weights) {
    return find_extreme_scores(weights).find_integer_threshold();
  }
  /// Hints that later candidates approximate multiples of these separating weights.
  virtual void set_reference_weights(std::span<const Integer> /*weights*/) {}
};

/// Each of `values` must fit in 64 bits.
inline std::vector<std::int64_t> to_int64_vector(std::span<const Integer> values) {
  std::vector<std::int64_t> words;
  words.reserve(values.size());
  for (const Integer& value : values) words.push_back(value.convert_to<std::int64_t>());
  return words;
}

/// Scores the two binary inputs `rows` with `weights`.
inline ClassScoreBounds score_extreme_rows(std::span<const Integer> weights,
                                           ExtremeRowIndices rows) {
  ClassScoreBounds bounds{rows, {}};
  for (const int label : {0, 1}) {
    if (rows[label] == no_extreme_row) continue;
    Integer score;
    for (std::size_t mask = rows[label]; mask != 0; mask &= mask - 1)
      score += weights[std::countr_zero(mask)];
    bounds.scores[label] = score;
  }
  return bounds;
}

}  // namespace percert::inline integerize_module
