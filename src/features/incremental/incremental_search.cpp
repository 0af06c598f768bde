#include "features/incremental/incremental_search.hpp"

#include <algorithm>
#include <numeric>

#include "features/separability/conflict.hpp"
#include "features/separability/homogeneous.hpp"
#include "features/separability/search.hpp"
#include "matrix/select_rows.hpp"

namespace percert::inline incremental_module {

void validate_incremental_options(const SeparabilityOptions& options, const Message& mode_name) {
  reject_max_margin(options, mode_name);
  reject_option_if(options.backend == Backend::z3, {"backend", "z3"}, mode_name);
  reject_ties(options, mode_name);
}

IncrementalSearch::IncrementalSearch(const Matrix& features, const Labels& labels,
                                     bool is_through_origin, RowIndices warm_start_rows)
    : features_(features), labels_(labels), warm_start_rows_(std::move(warm_start_rows)) {
  if (is_through_origin) {
    OriginAugmentedSample augmented_sample(features, labels, make_row_range(features.rows()));
    features_ = augmented_sample.features;
    labels_ = std::move(augmented_sample.labels);
    origin_index_ = features.rows();
  }
  scanner_.emplace(sample_.emplace(features_, labels_));
  row_positions_.assign(labels_.size(), absent_index);
  is_misclassified_.resize(labels_.size());
  cache_constant_hyperplane();
  if (is_through_origin) add_row(origin_index_);
}

bool IncrementalSearch::is_classified_correctly(std::size_t row, std::int64_t estimate) const {
  const int sign = sample_->get_label_sign(row);
  const auto margin = (estimate - hyperplane_->threshold_estimate) * sign;
  if (std::abs(margin) > 2 * hyperplane_->scorer.get_error_bound() + 1) return margin > 0;
  if (row == origin_index_) return true;
  return (hyperplane_->scorer.compute_score(row) - hyperplane_->threshold).sign() == sign;
}

void IncrementalSearch::add_row(std::size_t row) {
  row_positions_[row] = rows_.size();
  rows_.push_back(row);
  ++class_counts_[labels_[row]];
  single_row_[0] = row;
  hyperplane_->scorer.estimate_scores(single_row_, estimates_);
  if (is_classified_correctly(row, estimates_[0])) return;
  is_misclassified_[row] = true;
  misclassified_rows_.push_back(row);
  ++misclassified_count_;
}

void IncrementalSearch::remove_row(std::size_t row) {
  rows_[row_positions_[row]] = rows_.back();
  row_positions_[rows_.back()] = row_positions_[row];
  row_positions_[row] = absent_index;
  rows_.pop_back();
  --class_counts_[labels_[row]];
  if (is_misclassified_[row]) --misclassified_count_;
  is_misclassified_[row] = false;
  if (engine_) engine_->disable_row(row);
  if (!std::ranges::binary_search(conflict_candidates_, row)) return;
  conflict_candidates_.clear();
  conflict_.clear();
}

void IncrementalSearch::cache_constant_hyperplane() {
  hyperplane_ = std::make_unique<CachedHyperplane>(features_, WeightVector(features_.columns()));
  if (origin_index_ == absent_index) hyperplane_->threshold = class_counts_[1] == 0 ? 1 : -1;
  hyperplane_->threshold_estimate = 2 * hyperplane_->threshold.convert_to<std::int64_t>();
  find_misclassified_rows();
}

/// Sets the threshold midway between the classes of `rows`; false if they have no gap.
bool IncrementalSearch::try_cache_hyperplane(WeightVector weights, const RowIndices& rows) {
  auto hyperplane = std::make_unique<CachedHyperplane>(features_, std::move(weights));
  const ClassScoreBounds bounds = scanner_->compute_bounds(hyperplane->scorer, rows);
  if (!bounds.has_gap()) return false;
  if (origin_index_ == absent_index) {
    hyperplane->threshold = (*bounds.scores[0] + *bounds.scores[1]) / 2;
    hyperplane->threshold_estimate = std::midpoint(bounds.estimates[0], bounds.estimates[1]);
  }
  hyperplane_ = std::move(hyperplane);
  find_misclassified_rows();
  return true;
}

void IncrementalSearch::find_misclassified_rows() {
  ++revision_;
  solves_since_scan_ = 0;
  for (const std::size_t row : misclassified_rows_) is_misclassified_[row] = false;
  misclassified_rows_.clear();
  hyperplane_->scorer.estimate_scores(rows_, estimates_);
  const std::int64_t threshold_estimate = hyperplane_->threshold_estimate;
  const std::int64_t error_bound = 2 * hyperplane_->scorer.get_error_bound() + 1;
  const auto estimate_margin = [&](std::size_t position) {
    return (estimates_[position] - threshold_estimate) * (2 * labels_[rows_[position]] - 1);
  };
  for (std::size_t position = 0; position < rows_.size(); ++position) {
    if (estimate_margin(position) > error_bound ||
        is_classified_correctly(rows_[position], estimates_[position])) [[likely]]
      continue;
    misclassified_rows_.push_back(rows_[position]);
    is_misclassified_[rows_[position]] = true;
  }
  misclassified_count_ = misclassified_rows_.size();
  if (misclassified_count_ <= get_batch_size()) return;
  std::ranges::sort(misclassified_rows_, std::greater(), [&](std::size_t row) {
    return std::pair(estimate_margin(row_positions_[row]), row);
  });
}

/// A new engine drops the removed points and takes its scales from the current rows.
void IncrementalSearch::refresh_engine(const Control& control) {
  RowIndices working_rows;
  if (engine_) {
    const auto enabled_count = engine_->count_enabled_rows(0) + engine_->count_enabled_rows(1);
    // If no new row was needed for many solves, most enabled rows only slow the iterations.
    constexpr std::size_t max_solves_without_scan = 64;
    const bool is_oversized =
        enabled_count > (solves_since_scan_ > max_solves_without_scan ? 2 : 16) * get_batch_size();
    if (!is_oversized && engine_->get_point_count() <= 2 * enabled_count + get_batch_size() &&
        rows_.size() <= 4 * row_count_at_refresh_) {
      return;
    }
    warm_start_rows_ = engine_->get_active_rows();
    if (!is_oversized) working_rows = engine_->get_enabled_rows();
  }
  std::erase_if(warm_start_rows_, [&](std::size_t row) { return !contains(row); });
  RowIndices representative_rows;
  const std::size_t stride = rows_.size() / (6 * features_.columns() + 16) + 1;
  for (std::size_t i = 0; i < rows_.size(); i += stride) representative_rows.push_back(rows_[i]);
  engine_ = std::make_unique<IncrementalEngine>(*sample_, representative_rows, warm_start_rows_,
                                                has_precision_failure_, control);
  for (const std::size_t row : working_rows) engine_->enable_row(row);
  row_count_at_refresh_ = rows_.size();
}

bool IncrementalSearch::enable_misclassified_rows() {
  std::erase_if(misclassified_rows_, [&](std::size_t row) { return !is_misclassified_[row]; });
  const std::size_t max_count = get_batch_size();
  std::size_t enabled_count = 0;
  for (std::size_t i = misclassified_rows_.size(); i-- > 0 && enabled_count < max_count;) {
    enabled_count += engine_->enable_row(misclassified_rows_[i]) ? 1 : 0;
  }
  return enabled_count != 0;
}

/// Returns false if double precision was insufficient.
bool IncrementalSearch::solve_with_warm_start(const Control& control) {
  refresh_engine(control);
  ++solves_since_scan_;
  enable_misclassified_rows();
  for (const std::uint8_t label : {std::uint8_t{0}, std::uint8_t{1}}) {
    if (engine_->count_enabled_rows(label) != 0) continue;
    engine_->enable_row(*std::find_if(rows_.rbegin(), rows_.rend(),
                                      [&](std::size_t row) { return labels_[row] == label; }));
  }
  do {
    const FloatSolveStatus status = engine_->solve_nearest_point(control);
    if (status == FloatSolveStatus::encloses_origin) {
      conflict_candidates_ = engine_->get_active_rows();
      std::ranges::sort(conflict_candidates_);
      return true;
    }
    if (status != FloatSolveStatus::half_space ||
        !try_cache_hyperplane(engine_->round_weights(), engine_->get_enabled_rows()))
      break;
    if (misclassified_count_ == 0) return true;
  } while (enable_misclassified_rows());
  return false;
}

void IncrementalSearch::solve_with_cold_start(const Control& control) {
  has_precision_failure_ = has_precision_failure_ || engine_;
  engine_.reset();
  conflict_candidates_.clear();
  RowIndices rows = rows_;
  std::ranges::sort(rows);
  Separability result = decide_row_subset(features_, labels_, rows, {}, control);
  if (result.stopped) throw Stopped(*result.stopped);
  if (result.verdict == Verdict::separable) {
    try_cache_hyperplane(std::move(result.weights), rows_);
  } else {
    cache_conflict(std::move(result.conflict));
    warm_start_rows_ = conflict_candidates_;
  }
}

void IncrementalSearch::cache_conflict(Conflict conflict) {
  ++revision_;
  conflict_ = std::move(conflict);
  conflict_candidates_ = get_conflict_rows(conflict_);
}

bool IncrementalSearch::is_likely_separable(const Control& control) {
  if (misclassified_count_ != 0 && conflict_candidates_.empty()) {
    // The non-incremental search is faster for many new rows without a warm start.
    const bool is_cold_start =
        revision_ == 1 && warm_start_rows_.empty() && misclassified_count_ > get_batch_size();
    if (class_counts_[0] == 0 || class_counts_[1] == 0) {
      cache_constant_hyperplane();
    } else if (is_cold_start || !solve_with_warm_start(control)) {
      solve_with_cold_start(control);
    }
  }
  return misclassified_count_ == 0;
}

bool IncrementalSearch::is_separable(const Control& control) {
  if (is_likely_separable(control)) return true;
  if (!conflict_.empty()) return false;
  auto candidate = solve_conflict_multipliers(*sample_, conflict_candidates_, control);
  if (candidate && is_conflict(*sample_, *candidate)) {
    cache_conflict(std::move(*candidate));
  } else {
    solve_with_cold_start(control);
  }
  return misclassified_count_ == 0;
}

IntegerUnit IncrementalSearch::get_unit() const {
  WeightVector integer_weights = hyperplane_->weights;
  for (Integer& weight : integer_weights) weight *= denominator(hyperplane_->threshold);
  return make_coprime_unit(std::move(integer_weights), numerator(hyperplane_->threshold));
}

Conflict IncrementalSearch::get_conflict() const {
  Conflict conflict = conflict_;
  remove_origin_row(conflict, origin_index_);
  return conflict;
}

RowIndices IncrementalSearch::get_conflict_candidates() const {
  RowIndices rows = conflict_candidates_;
  std::erase(rows, origin_index_);
  return rows;
}

RowIndices IncrementalSearch::get_active_rows() const {
  RowIndices rows = engine_ ? engine_->get_active_rows() : warm_start_rows_;
  std::erase_if(rows, [&](std::size_t row) { return row == origin_index_ || !contains(row); });
  return rows;
}

}  // namespace percert::inline incremental_module
