#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "features/separability/row_generation.hpp"
#include "model/labeled_matrix_view.hpp"

namespace percert::inline separability_module {

class WorkingSet {
 public:
  explicit WorkingSet(const LabeledMatrixView& sample)
      : sample_(sample), is_member_(sample.get_row_count()) {}

  const RowIndices& get_rows() const { return rows_; }  ///< In insertion order.
  bool is_complete() const { return rows_.size() == sample_.get_row_count(); }

  /// Adds `rows` and returns those that were not yet members.
  RowIndices add_rows(const RowIndices& rows) {
    RowIndices added_rows;
    for (const std::size_t row : rows) {
      if (is_member_[row]) continue;
      is_member_[row] = true;
      added_rows.push_back(row);
    }
    rows_.insert(rows_.end(), added_rows.begin(), added_rows.end());
    return added_rows;
  }

  /// Returns up to `max_count` rows, evenly spaced in each class and as balanced as possible.
  RowIndices select_stratified_rows(std::size_t max_count) const {
    const std::array class_sizes{sample_.get_row_count() - sample_.get_positive_count(),
                                 sample_.get_positive_count()};
    std::array<std::size_t, 2> quotas{};
    quotas[0] = std::min(class_sizes[0], max_count - std::min(class_sizes[1], max_count / 2));
    quotas[1] = std::min(class_sizes[1], max_count - quotas[0]);
    std::array<std::size_t, 2> accumulators{class_sizes[0] / 2, class_sizes[1] / 2};
    RowIndices rows;
    for (std::size_t row = 0; row < sample_.get_row_count(); ++row) {
      const std::uint8_t label = sample_.get_labels()[row];
      accumulators[label] += quotas[label];
      if (accumulators[label] < class_sizes[label]) continue;
      accumulators[label] -= class_sizes[label];
      rows.push_back(row);
    }
    return rows;
  }

  /// The initial rows and the batch size for double precision, where a row costs little time.
  RowIndices select_initial_rows() const {
    const std::size_t dimension = sample_.get_column_count() + 1;
    return select_stratified_rows(
        sample_.get_row_count() <= 12 * dimension + 64 ? sample_.get_row_count() : 6 * dimension);
  }

  std::size_t get_batch_size() const {
    return compute_row_batch_size(sample_.get_row_count(), sample_.get_column_count());
  }

 private:
  const LabeledMatrixView& sample_;
  RowIndices rows_;
  std::vector<bool> is_member_;
};

}  // namespace percert::inline separability_module
