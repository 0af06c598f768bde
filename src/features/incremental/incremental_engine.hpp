// The double-precision nearest-point method on a working set with insertion and removal.
#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "features/separability/engine.hpp"
#include "features/separability/row_nearest_point.hpp"

namespace percert::inline incremental_module {

class IncrementalEngine : private RowNearestPoint<double> {
 public:
  /// `representative_rows` set the column scales; `warm_start_rows` form the initial active set.
  IncrementalEngine(const LabeledMatrixView& source, const RowIndices& representative_rows,
                    const RowIndices& warm_start_rows, bool should_orthogonalize,
                    const Control& control)
      : RowNearestPoint(source, {source.get_features().get_storage(), representative_rows}) {
    if (should_orthogonalize) preconditioner.orthogonalize_columns(representative_rows, control);
    for (const std::size_t row : warm_start_rows) enable_row(row);
    warm_start(control);
  }

  /// Returns false if `row` was already enabled.
  bool enable_row(std::size_t row) {
    const auto [entry, is_new] = point_indices_.try_emplace(row, rows.size());
    if (is_new) {
      add_row(row);
      is_enabled_.push_back(true);
    } else {
      if (is_enabled_[entry->second]) return false;
      is_enabled_[entry->second] = true;
      solver.reactivate_point(entry->second);
    }
    ++enabled_counts_[sample.get_labels()[row]];
    return true;
  }

  /// Does nothing if `row` is not enabled.
  void disable_row(std::size_t row) {
    const auto entry = point_indices_.find(row);
    if (entry == point_indices_.end() || !is_enabled_[entry->second]) return;
    is_enabled_[entry->second] = false;
    solver.deactivate_point(entry->second);
    --enabled_counts_[sample.get_labels()[row]];
  }

  RowIndices get_enabled_rows() const {
    RowIndices enabled_rows;
    enabled_rows.reserve(enabled_counts_[0] + enabled_counts_[1]);
    for (std::size_t point_index = 0; point_index < rows.size(); ++point_index) {
      if (is_enabled_[point_index]) enabled_rows.push_back(rows[point_index]);
    }
    return enabled_rows;
  }

  std::size_t count_enabled_rows(std::uint8_t label) const { return enabled_counts_[label]; }
  std::size_t get_point_count() const { return rows.size(); }

  using RowNearestPoint::get_active_rows, RowNearestPoint::round_weights;

  FloatSolveStatus solve_nearest_point(const Control& control) { return solver.solve(control); }

 private:
  std::vector<bool> is_enabled_;  ///< Indexed by point.
  std::unordered_map<std::size_t, PointIndex> point_indices_;
  std::array<std::size_t, 2> enabled_counts_{};
};

}  // namespace percert::inline incremental_module
