// Separability of a changing subset of the rows of one matrix.
//
// The last hyperplane is cached with its misclassified rows, and the last conflict until it loses a
// row, so most changes cost one score. Otherwise the nearest-point method is warm-started and
// verified exactly. If double precision fails, the non-incremental search takes over.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "features/incremental/incremental_engine.hpp"
#include "features/separability/row_generation.hpp"
#include "features/separability/weight_reduction.hpp"
#include "percert/core/message.hpp"

namespace percert::inline incremental_module {

/// Throws InputError, naming `mode_name`, for `options` that IncrementalSearch does not support.
void validate_incremental_options(const SeparabilityOptions& options, const Message& mode_name);

class IncrementalSearch {
 public:
  /// The subset starts empty. The engine tries `warm_start_rows` first, once they are added.
  IncrementalSearch(const Matrix& features, const Labels& labels, bool is_through_origin,
                    RowIndices warm_start_rows = {});
  IncrementalSearch(const IncrementalSearch&) = delete;
  IncrementalSearch& operator=(const IncrementalSearch&) = delete;

  bool contains(std::size_t row) const { return row_positions_[row] != absent_index; }
  void add_row(std::size_t row);
  void remove_row(std::size_t row);

  /// Exact. Throws Stopped at a limit, and can then be called again.
  bool is_separable(const Control& control);
  /// Like is_separable(), but false is unverified and has no conflict.
  bool is_likely_separable(const Control& control);

  IntegerUnit get_unit() const;  ///< Requires that the subset was found separable.
  /// Requires that the subset was found not separable. The candidates are in ascending order.
  Conflict get_conflict() const;
  RowIndices get_conflict_candidates() const;
  /// Increases whenever a new hyperplane or conflict is found.
  std::size_t get_revision() const { return revision_; }
  RowIndices get_active_rows() const;  ///< The warm-start rows for a successor of this search.

 private:
  static constexpr std::size_t absent_index = SIZE_MAX;

  struct CachedHyperplane {
    CachedHyperplane(const Matrix& features, WeightVector initial_weights)
        : weights(std::move(initial_weights)), scorer(features, weights) {}

    WeightVector weights;
    Scorer scorer;
    Rational threshold;
    /// The threshold on the scale of the scorer's estimates, to within its error bound plus 1.
    std::int64_t threshold_estimate = 0;
  };

  bool is_classified_correctly(std::size_t row, std::int64_t estimate) const;
  void cache_constant_hyperplane();
  bool try_cache_hyperplane(WeightVector weights, const RowIndices& rows);
  void find_misclassified_rows();
  void refresh_engine(const Control& control);
  bool enable_misclassified_rows();
  bool solve_with_warm_start(const Control& control);
  void solve_with_cold_start(const Control& control);
  void cache_conflict(Conflict conflict);
  std::size_t get_batch_size() const {
    return compute_row_batch_size(rows_.size(), features_.columns());
  }

  /// Through the origin: the signed rows followed by the origin, which is always in the subset.
  Matrix features_;
  Labels labels_;
  std::size_t origin_index_ = absent_index;
  std::optional<LabeledMatrixView> sample_;
  std::optional<ScoreScanner> scanner_;

  /// The unordered subset, the position of each row in it, and its size per label.
  RowIndices rows_;
  RowIndices row_positions_;
  std::array<std::size_t, 2> class_counts_{};

  std::unique_ptr<CachedHyperplane> hyperplane_;
  RowIndices misclassified_rows_;  ///< By ascending violation. May include removed rows.
  std::vector<bool> is_misclassified_;
  std::size_t misclassified_count_ = 0;

  RowIndices conflict_candidates_;
  Conflict conflict_;
  std::size_t revision_ = 0;

  std::unique_ptr<IncrementalEngine> engine_;
  /// Once set, new engines orthogonalize nearly dependent columns.
  bool has_precision_failure_ = false;
  RowIndices warm_start_rows_;
  std::size_t row_count_at_refresh_ = 0;
  std::size_t solves_since_scan_ = 0;
  RowIndices single_row_{0};
  std::vector<std::int64_t> estimates_;
};

}  // namespace percert::inline incremental_module
