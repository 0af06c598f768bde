#include "features/separability/score_scanner.hpp"

#include <algorithm>
#include <numeric>

#include "features/separability/row_generation.hpp"
#include "numeric/integers.hpp"
#include "simd/scoring.hpp"

namespace percert::inline separability_module {
namespace {

/// Returns score - threshold, negated for label 0, without a branch.
[[gnu::always_inline]] inline std::int64_t compute_signed_distance(std::int64_t score,
                                                                   std::int64_t threshold,
                                                                   std::uint8_t label) {
  const std::int64_t sign_mask = std::int64_t{label} - 1;
  return ((score - threshold) ^ sign_mask) - sign_mask;
}

}  // namespace

std::optional<Integer> ClassScoreBounds::find_integer_threshold() const {
  const auto round_score_up = [&](int label) { return -compute_floor(-scores[label].value_or(0)); };
  if (!scores[1]) return round_score_up(0);
  if (!scores[0]) return round_score_up(1) - 1;
  if (round_score_up(0) >= round_score_up(1)) return std::nullopt;
  return compute_floor(Rational(round_score_up(0) + round_score_up(1), 2));
}

// The estimate of an extreme row is within twice the error bound of the extreme estimate, so only
// such rows are scored exactly. If the bound is 0, the first one suffices.
template <class RowGetter>
ClassScoreBounds ScoreScanner::find_exact_bounds(const Scorer& scorer, const std::uint8_t* labels,
                                                 const RowGetter& get_row) const {
  const std::int64_t* const estimates = estimates_.data();
  const std::size_t row_count = estimates_.size();
  ClassScoreBounds bounds;
  bounds.estimates =
      simd::get_kernels<simd::ClassScoreKernels>().find_class_bounds(estimates, labels, row_count);

  const std::int64_t error_bound = 2 * scorer.get_error_bound();
  for (const std::uint8_t label : {std::uint8_t{0}, std::uint8_t{1}}) {
    const std::int64_t best_estimate = bounds.estimates[label];
    std::optional<Rational>& best_score = bounds.scores[label];
    for (std::size_t i = 0; i < row_count; ++i) {
      if (std::abs(estimates[i] - best_estimate) > error_bound || labels[i] != label) continue;
      Rational score = scorer.compute_score(get_row(i));
      if (best_score && (label == 1 ? score >= *best_score : score <= *best_score)) continue;
      best_score = std::move(score);
      bounds.rows[label] = get_row(i);
      if (error_bound == 0) break;
    }
  }
  return bounds;
}

ClassScoreBounds ScoreScanner::compute_bounds(const Scorer& scorer, const RowIndices& rows) {
  scorer.estimate_scores(rows, estimates_);
  std::vector<std::uint8_t> labels(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) labels[i] = sample_.get_labels()[rows[i]];
  return find_exact_bounds(scorer, labels.data(),
                           [row_indices = rows.data()](std::size_t i) { return row_indices[i]; });
}

ClassScoreBounds ScoreScanner::compute_all_bounds(const Scorer& scorer, const Control& control) {
  scorer.estimate_all_scores(estimates_, control);
  return find_exact_bounds(scorer, sample_.get_labels().data(), [](std::size_t i) { return i; });
}

RowIndices ScoreScanner::select_margin_violators(const ClassScoreBounds& bounds,
                                                 std::size_t max_count) const {
  const std::int64_t midpoint = std::midpoint(bounds.estimates[0], bounds.estimates[1]);
  const auto half_width = std::min(bounds.estimates[1] - midpoint, midpoint - bounds.estimates[0]);
  const std::uint8_t* const labels = sample_.get_labels().data();
  const std::int64_t* const estimates = estimates_.data();
  const auto estimate_margin = [=](std::size_t row) {
    return compute_signed_distance(estimates[row], midpoint, labels[row]);
  };

  RowIndices violators;
  constexpr std::size_t block_size = 256;
  for (std::size_t block_begin = 0; block_begin < estimates_.size(); block_begin += block_size) {
    std::size_t block_violators[block_size];
    std::size_t violator_count = 0;
    const std::size_t block_end = std::min(block_begin + block_size, estimates_.size());
    for (std::size_t row = block_begin; row < block_end; ++row) {
      block_violators[violator_count] = row;
      violator_count += estimate_margin(row) < half_width ? 1 : 0;
    }
    violators.insert(violators.end(), block_violators, block_violators + violator_count);
  }
  return select_most_violated_rows(std::move(violators), max_count, estimate_margin);
}

std::size_t ScoreScanner::count_correct_rows(const ClassScoreBounds& bounds,
                                             std::int64_t error_bound) const {
  const std::int64_t midpoint = std::midpoint(bounds.estimates[0], bounds.estimates[1]);
  return simd::get_kernels<simd::ClassScoreKernels>().count_beyond_margin(
      estimates_.data(), sample_.get_labels().data(), estimates_.size(), midpoint, error_bound);
}

}  // namespace percert::inline separability_module
