#include "features/repair/heuristics.hpp"

#include <algorithm>
#include <cmath>

#include "features/separability/row_nearest_point.hpp"
#include "matrix/select_rows.hpp"
#include "solver/nearest_point/trimmed_fit.hpp"

namespace percert::inline repair_module {
namespace {

/// A sample with many rows is subsampled.
std::vector<Integer> fit_trimmed_weights(const LabeledMatrixView& sample, bool through_origin,
                                         const Control& control) {
  const MatrixStorage& storage = sample.get_features().get_storage();
  const std::size_t sample_size = std::min(
      sample.get_row_count(), std::max<std::size_t>(20'000, 200 * sample.get_column_count()));
  RowIndices rows(sample_size);
  for (std::size_t i = 0; i < sample_size; ++i) rows[i] = i * sample.get_row_count() / sample_size;
  RowNearestPoint<double> problem(
      sample, through_origin ? DiagonalPreconditioner::make_uncentered(storage, rows)
                             : DiagonalPreconditioner(storage, rows));
  problem.points.reserve(sample_size);
  for (const std::size_t row : rows) problem.add_row(row);
  if (sample.get_column_count() == 0) return {};
  return problem.preconditioner.round_weights(fit_max_feasible_subset(problem.points, control),
                                              0x1p-10);
}

/// Returns the highest estimate below the threshold that minimizes the misclassified rows.
std::int64_t find_best_cutoff(const LabeledMatrixView& sample,
                              const std::vector<std::int64_t>& estimates) {
  std::vector<std::pair<std::int64_t, int>> sorted_rows;
  sorted_rows.reserve(sample.get_row_count());
  for (std::size_t row = 0; row < sample.get_row_count(); ++row) {
    sorted_rows.emplace_back(estimates[row], sample.get_label_sign(row));
  }
  std::ranges::sort(sorted_rows);
  std::pair<std::ptrdiff_t, std::int64_t> best_cutoff{0, sorted_rows.front().first - 1};
  std::ptrdiff_t error_change = 0;
  for (std::size_t i = 0; i < sorted_rows.size(); ++i) {
    error_change += sorted_rows[i].second;
    if (i + 1 < sorted_rows.size() && sorted_rows[i + 1].first == sorted_rows[i].first) continue;
    best_cutoff = std::min(best_cutoff, {error_change, sorted_rows[i].first});
  }
  return best_cutoff.second;
}

}  // namespace

PartialFit find_initial_repair(const LabeledMatrixView& sample, bool through_origin,
                               const Control& control) {
  std::vector<Integer> weights = fit_trimmed_weights(sample, through_origin, control);
  const Scorer scorer(sample.get_features(), weights);
  std::vector<std::int64_t> estimates;
  scorer.estimate_scores(make_row_range(sample.get_row_count()), estimates);
  const std::int64_t cutoff = through_origin ? 0 : find_best_cutoff(sample, estimates);

  PartialFit fit;
  RowIndices correct_rows;
  std::array<std::size_t, 2> class_counts{};
  for (std::size_t row = 0; row < sample.get_row_count(); ++row) {
    const std::int64_t min_margin = through_origin || sample.get_label_sign(row) > 0 ? 1 : 0;
    const bool is_correct = (estimates[row] - cutoff) * sample.get_label_sign(row) >=
                            min_margin + scorer.get_error_bound();
    (is_correct ? correct_rows : fit.removed_rows).push_back(row);
    class_counts.at(sample.get_labels()[row]) += is_correct ? 1 : 0;
  }
  std::ranges::stable_sort(fit.removed_rows, {},
                           [&](std::size_t row) { return std::abs(estimates[row] - cutoff); });
  if (through_origin) {
    fit.unit = {weights, 0};
  } else if (class_counts[0] == 0 || class_counts[1] == 0) {
    fit.unit = {std::vector<Integer>(sample.get_column_count()), class_counts[1] == 0 ? 1 : -1};
  } else {
    fit.unit =
        fit_integer_threshold(weights, ScoreScanner(sample).compute_bounds(scorer, correct_rows));
  }
  return fit;
}

}  // namespace percert::inline repair_module
