// The valid weights and thresholds are the integer points of a polytope. Its constraints are
// generated from the rows nearest to the known hyperplane, and then to each rejected candidate.
#include "features/integerize/rounding.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "features/integerize/branch_and_bound.hpp"
#include "features/integerize/row_oracle.hpp"
#include "solver/lattice/integer_point.hpp"

namespace percert::inline integerize_module {
namespace {

/// Except for rounded cells, scores are multiples of 1 / denominator. An offset of half that unit
/// separates the boundary from rows that may lie on the hyperplane.
OpenHalfSpace make_row_half_space(const LabeledMatrixView& sample, std::size_t row) {
  const double sign = sample.get_label_sign(row);
  OpenHalfSpace half_space{
      {}, -sign / 2 / sample.get_features().get_storage().denominator.convert_to<double>()};
  for (const Rational& value : sample.get_features().get_row(row))
    half_space.coefficients.push_back(sign * value.convert_to<double>());
  half_space.coefficients.push_back(-sign);
  return half_space;
}

}  // namespace

BoundedWeightCandidate search_bounded_weights(SeparationOracle& oracle,
                                              const std::vector<Integer>& separating_weights,
                                              const Integer& max_weight, const Control& control) {
  constexpr int max_round_count = 12;
  const LabeledMatrixView& sample = *oracle.get_sample();
  const std::size_t input_count = separating_weights.size();
  const Rational scale(max_weight * 9, compute_weight_norm(separating_weights, Minimize::max) * 10);
  const ClassScoreBounds score_bounds = oracle.find_extreme_scores(separating_weights);
  std::vector<double> start_point;
  std::vector<OpenHalfSpace> half_spaces;
  for (std::size_t j = 0; j < input_count; ++j) {
    start_point.push_back(Rational(scale * separating_weights[j]).convert_to<double>());
    for (const double sign : {-1, 1}) {
      half_spaces.push_back(
          {std::vector<double>(input_count + 1), max_weight.convert_to<double>() + 0.5});
      half_spaces.back().coefficients[j] = sign;
    }
  }
  const Rational midpoint = (score_bounds.scores[0].value() + score_bounds.scores[1].value()) / 2;
  start_point.push_back(Rational(scale * midpoint).convert_to<double>());

  std::set<std::size_t> added_rows;
  std::vector<Integer> weights = separating_weights;
  IntegerPointCandidate candidate;
  for (int round_index = 0; round_index < max_round_count; ++round_index) {
    const std::size_t rows_per_class = (round_index == 0 ? 6 : 2) * (input_count + 1);
    const std::size_t previous_count = half_spaces.size();
    for (const std::size_t row : select_boundary_rows(sample, weights, rows_per_class, control)) {
      if (added_rows.insert(row).second) half_spaces.push_back(make_row_half_space(sample, row));
    }
    if (half_spaces.size() == previous_count) break;
    candidate = search_integer_point(half_spaces, start_point, control);
    const auto is_finite = [](double value) { return std::isfinite(value); };
    if (candidate.point.empty() || !std::ranges::all_of(candidate.point, is_finite)) break;
    for (std::size_t j = 0; j < input_count; ++j) weights[j] = Integer(candidate.point[j]);
    if (oracle.fit_threshold(weights)) return {std::move(weights), {}};
  }
  return {std::nullopt, std::move(candidate.flat_directions)};
}

}  // namespace percert::inline integerize_module
