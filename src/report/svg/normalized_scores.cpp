#include "report/svg/normalized_scores.hpp"

#include <algorithm>
#include <optional>

#include "model/evaluate.hpp"
#include "report/svg/axis.hpp"

namespace percert::inline report_module {
namespace {

struct PlotScorer {
  PlotScorer(const Matrix& rows, const Labels& labels, const Unit& unit, const Control& run_control)
      : groups(labels), control(run_control), unit_scorer(unit, rows), estimates(rows.rows()) {
    unit_scorer.scorer.estimate_all_scores(estimates, control);
  }

  Rational compute_exact_score(std::size_t row) const {
    control.throw_if_stopped();
    return unit_scorer.compute_exact_score(row);
  }

  /// Returns the row that minimizes sign * score among groups `min_group` to `max_group`.
  std::optional<std::size_t> find_extreme_row(int sign, int min_group, int max_group) const {
    const auto is_in_groups = [&](auto row) {
      return groups[row] >= min_group && groups[row] <= max_group;
    };
    std::optional<std::size_t> best_row;
    for (std::size_t row = 0; row < groups.size(); ++row) {
      if (is_in_groups(row) && (!best_row || sign * estimates[row] < sign * estimates[*best_row]))
        best_row = row;
    }
    if (!best_row || error_bound == 0) return best_row;
    const std::int64_t best_estimate = sign * estimates[*best_row];
    Rational min_score = sign * compute_exact_score(*best_row);
    for (std::size_t row = 0; row < groups.size(); ++row) {
      if (!is_in_groups(row) || (sign * estimates[row] - best_estimate) / 2 > error_bound) continue;
      if (Rational score = sign * compute_exact_score(row); score < min_score) {
        min_score = std::move(score);
        best_row = row;
      }
    }
    return best_row;
  }

  const Labels& groups;
  const Control& control;
  const UnitScorer unit_scorer;
  std::vector<std::int64_t> estimates;
  const std::int64_t error_bound = unit_scorer.scorer.get_error_bound();
};

}  // namespace

NormalizedScores compute_normalized_scores(const Matrix& rows, const Labels& groups,
                                           const Unit& unit, const Control& control) {
  NormalizedScores scores{-unit.threshold, -unit.threshold, std::vector<float>(rows.rows())};
  const PlotScorer scorer(rows, groups, unit, control);
  const auto min_row = scorer.find_extreme_row(1, 0, hidden_group - 1);
  const auto max_row = scorer.find_extreme_row(-1, 0, hidden_group - 1);
  if (!min_row || !max_row) return scores;
  scores.min = scorer.compute_exact_score(*min_row);
  scores.max = scorer.compute_exact_score(*max_row);
  const Rational score_range = scores.max - scores.min;
  if (score_range == 0) return scores;
  const std::int64_t min_estimate = scorer.estimates[*min_row];
  const auto estimated_range = static_cast<double>(scorer.estimates[*max_row] - min_estimate);
  const bool can_use_estimates = estimated_range > 1e4 * static_cast<double>(scorer.error_bound);
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    if (groups[row] == hidden_group) continue;
    scores.fractions[row] = static_cast<float>(
        can_use_estimates
            ? static_cast<double>(scorer.estimates[row] - min_estimate) / estimated_range
            : to_clamped_double((scorer.compute_exact_score(row) - scores.min) / score_range));
  }
  return scores;
}

Rational compute_min_functional_margin(const Matrix& rows, const Labels& groups, const Unit& unit,
                                       const Control& control) {
  const PlotScorer scorer(rows, groups, unit, control);
  std::vector<Rational> margins;
  if (const auto row = scorer.find_extreme_row(1, 1, 1))
    margins.push_back(scorer.compute_exact_score(*row));
  if (const auto row = scorer.find_extreme_row(-1, 0, 0))
    margins.push_back(-scorer.compute_exact_score(*row));
  return margins.empty() ? Rational(0) : *std::ranges::min_element(margins);
}

}  // namespace percert::inline report_module
