#pragma once

#include <algorithm>

#include "features/integerize/separation_oracle.hpp"

namespace percert::inline integerize_module {

/// Returns the highest-scoring negative rows and the lowest-scoring positive rows.
inline RowIndices select_boundary_rows(const LabeledMatrixView& sample,
                                       std::span<const Integer> weights,
                                       std::size_t max_rows_per_class, const Control& control) {
  std::vector<std::int64_t> estimates;
  Scorer(sample.get_features(), weights).estimate_all_scores(estimates, control);
  RowIndices boundary_rows;
  for (const int sign : {-1, 1}) {
    RowIndices class_rows;
    for (std::size_t row = 0; row < sample.get_row_count(); ++row) {
      if (sample.get_label_sign(row) == sign) class_rows.push_back(row);
    }
    const auto end = std::ranges::next(
        class_rows.begin(),
        static_cast<std::ptrdiff_t>(std::min(max_rows_per_class, class_rows.size())));
    std::ranges::partial_sort(class_rows, end, {}, [&](auto row) { return sign * estimates[row]; });
    boundary_rows.insert(boundary_rows.end(), class_rows.begin(), end);
  }
  return boundary_rows;
}

class RowOracle final : public SeparationOracle {
 public:
  /// The arguments must outlive this object.
  RowOracle(const Matrix& rows, const Labels& labels, const Control& control)
      : sample_(rows, labels), scanner_(sample_), control_(control) {}
  RowOracle(const RowOracle&) = delete;
  RowOracle& operator=(const RowOracle&) = delete;

  std::size_t get_input_count() const override { return sample_.get_column_count(); }
  const LabeledMatrixView* get_sample() const override { return &sample_; }
  ExtremeRowIndices find_extreme_rows(std::span<const std::int64_t> weights) override {
    return find_extreme_scores(std::vector<Integer>(weights.begin(), weights.end())).rows;
  }

  ClassScoreBounds find_extreme_scores(std::span<const Integer> weights) override {
    return scanner_.compute_all_bounds(Scorer(sample_.get_features(), weights), control_);
  }

  std::optional<Integer> fit_threshold(std::span<const Integer> weights) override {
    const Scorer scorer(sample_.get_features(), weights);
    if (!critical_rows_.empty() &&
        !scanner_.compute_bounds(scorer, critical_rows_).find_integer_threshold()) {
      return std::nullopt;
    }
    const ClassScoreBounds bounds = scanner_.compute_all_bounds(scorer, control_);
    std::optional<Integer> threshold = bounds.find_integer_threshold();
    if (!threshold) critical_rows_.append_range(bounds.rows);
    return threshold;
  }

  void set_reference_weights(std::span<const Integer> weights) override {
    constexpr std::size_t max_rows_per_class = 64;
    critical_rows_ = select_boundary_rows(sample_, weights, max_rows_per_class, control_);
  }

 private:
  LabeledMatrixView sample_;
  ScoreScanner scanner_;
  const Control& control_;
  RowIndices critical_rows_;  ///< Likely to reject a candidate early. Empty, or of both classes.
};

}  // namespace percert::inline integerize_module
