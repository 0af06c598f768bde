// A feature matrix with one binary label per row.
#pragma once

#include <cstddef>
#include <vector>

#include "percert/model/dataset.hpp"

namespace percert::inline model_module {

/// Non-owning: the matrix and the labels must outlive the view.
class LabeledMatrixView {
 public:
  /// Throws InputError unless `labels` has one binary value per row.
  LabeledMatrixView(const Matrix& features, const Labels& labels);

  const Matrix& get_features() const { return features_; }
  const Labels& get_labels() const { return labels_; }
  std::size_t get_row_count() const { return labels_.size(); }
  std::size_t get_column_count() const { return features_.columns(); }
  std::size_t get_positive_count() const { return positive_count_; }
  /// Returns +1 for a positive row and -1 for a negative row.
  int get_label_sign(std::size_t row) const { return 2 * labels_[row] - 1; }

  /// Returns sign * (x, -1) times its least common denominator.
  std::vector<Integer> make_signed_row(std::size_t row) const;

 private:
  const Matrix& features_;
  const Labels& labels_;
  std::size_t positive_count_ = 0;
};

}  // namespace percert::inline model_module
