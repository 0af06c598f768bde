#include "features/census/weight_cone.hpp"

#include <algorithm>
#include <stdexcept>

#include "numeric/integers.hpp"
#include "solver/lp/tableau_dual_simplex.hpp"

namespace percert::inline census_module {

WeightCone::WeightCone(std::size_t input_count, const Control& control, std::size_t max_pivots)
    : control_(control),
      weight_count_(input_count + 1),
      max_pivots_(max_pivots),
      rows_(simd::max_census_constraints),
      columns_(max_census_weights + 1) {
  columns_.back().fill(simd::unused_constraint_offset);
  initial_basis_.denominator = 1;
  for (std::size_t i = 0; i < weight_count_; ++i) {
    simd::TableauRow<std::int32_t> ordering_row{};
    ordering_row[i] = 1;
    if (i > 0) ordering_row[i - 1] = -1;
    push_row(ordering_row);
    initial_basis_.tight[i] = static_cast<std::uint16_t>(i);
    std::fill_n(initial_basis_.rows[i].begin(), i + 1, 1.0F);
    initial_basis_.rows[i][max_census_weights] = static_cast<float>(i + 1);
    initial_basis_.costs[i] = static_cast<float>(weight_count_ - i);
  }
}

void WeightCone::push_row(const simd::TableauRow<std::int32_t>& row) {
  rows_[row_count_] = row;
  for (std::size_t i = 0; i < max_census_weights; ++i) columns_[i][row_count_] = row[i];
  columns_.back()[row_count_++] = 0;
}

void WeightCone::push_decision(BranchDecision decision) {
  simd::TableauRow<std::int32_t> row{};
  for (std::size_t i = 0; i < weight_count_; ++i) row[i] = 2 * ((decision >> i) & 1) - 1;
  push_row(row);
}

void WeightCone::truncate_rows(std::size_t row_count) {
  while (row_count_ > row_count) columns_.back()[--row_count_] = simd::unused_constraint_offset;
}

bool WeightCone::find_weights_exactly(ConeWeights& weights) const {
  TableauDualSimplex simplex(std::vector<Integer>(weight_count_, 1));
  for (std::size_t row = 0; row < row_count_; ++row) {
    simplex.add_row(std::vector<Integer>(rows_[row].data(), rows_[row].data() + weight_count_), 1);
  }
  if (!simplex.solve(control_)) return false;
  const std::vector<Rational> vertex = simplex.get_solution();
  const auto numerators = scale_to_integers(vertex, compute_common_denominator(vertex));
  weights = {};
  for (std::size_t i = 0; i < weight_count_; ++i)
    weights[i] = numerators[i].convert_to<std::int32_t>();
  if (numerators.back() >= simd::max_census_entry ||
      kernels_.find_violated_constraint(get_constraints(), weights) != row_count_) {
    throw std::logic_error("the exact simplex returned weights that violate a census constraint");
  }
  return true;
}

bool WeightCone::find_weights(const ConeBasis& warm_start, ConeBasis& new_basis,
                              ConeWeights& weights) const {
  using enum simd::CensusSolveStatus;
  const auto status =
      kernels_.run_dual_simplex(get_constraints(), max_pivots_, warm_start, new_basis, weights);
  if (status == infeasible) return false;
  if (status == unconfirmed) new_basis = initial_basis_;
  if (status == unconfirmed && !find_weights_exactly(weights)) return false;
  // After doubling, every row scores at least 2, so adding 1 to a weight keeps it satisfied.
  for (std::int32_t& weight : weights) weight *= 2;
  ++weights[0];
  return true;
}

}  // namespace percert::inline census_module
