// The extreme scores of both classes under given weights.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "matrix/scorer.hpp"
#include "model/labeled_matrix_view.hpp"

namespace percert::inline separability_module {

inline constexpr std::size_t no_extreme_row = SIZE_MAX;

/// The row of maximum score in class 0, and the row of minimum score in class 1.
using ExtremeRowIndices = std::array<std::size_t, 2>;

/// The extreme rows and their exact scores S0 and S1. An empty class has neither.
struct ClassScoreBounds {
  ExtremeRowIndices rows = {no_extreme_row, no_extreme_row};
  std::array<std::optional<Rational>, 2> scores = {};
  std::array<std::int64_t, 2> estimates = {};  ///< Estimated extremes; set only by ScoreScanner.

  /// Returns whether a threshold fits strictly between the classes.
  bool has_gap() const { return !scores[0] || !scores[1] || *scores[0] < *scores[1]; }
  /// Returns the median integer in [S0, S1), if one exists.
  std::optional<Integer> find_integer_threshold() const;
};

/// Scores rows and retains the estimates of the last call.
class ScoreScanner {
 public:
  explicit ScoreScanner(const LabeledMatrixView& sample) : sample_(sample) {}

  ClassScoreBounds compute_bounds(const Scorer& scorer, const RowIndices& rows);
  ClassScoreBounds compute_all_bounds(const Scorer& scorer, const Control& control);

  /// After compute_all_bounds(): returns up to `max_count` rows, spread over the sample, that
  /// violate the margin of `bounds` the most.
  RowIndices select_margin_violators(const ClassScoreBounds& bounds, std::size_t max_count) const;

  /// After compute_all_bounds(): counts the rows certainly correct at the midpoint of `bounds`.
  std::size_t count_correct_rows(const ClassScoreBounds& bounds, std::int64_t error_bound) const;

 private:
  template <class RowGetter>
  ClassScoreBounds find_exact_bounds(const Scorer& scorer, const std::uint8_t* labels,
                                     const RowGetter& get_row) const;

  const LabeledMatrixView& sample_;
  std::vector<std::int64_t> estimates_;
};

}  // namespace percert::inline separability_module
