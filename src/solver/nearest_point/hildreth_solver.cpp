#include "solver/nearest_point/hildreth_solver.hpp"

#include <algorithm>

namespace percert::inline solver_module {
constexpr double over_relaxation = 1.5;
constexpr double required_margin = 1.0 / 16;
constexpr double work_fraction = 0.15;  ///< The budget over the estimated nearest-point work.
constexpr std::size_t min_useful_sweeps = 6;

bool HildrethSolver::solve(const Control& control) {
  const auto rank = static_cast<double>(std::min(points_.size(), points_.get_dimension()));
  const auto sweep_cost = static_cast<double>(2 * points_.get_pass_cost());
  const double wolfe_cost = rank * rank * (rank + sweep_cost / static_cast<double>(points_.size()));
  const auto max_sweeps = static_cast<std::size_t>(work_fraction * wolfe_cost / sweep_cost);
  if (max_sweeps < min_useful_sweeps) return false;
  weights_.resize(points_.size());
  for (std::size_t sweep_index = 0; sweep_index < max_sweeps; ++sweep_index) {
    control.throw_if_stopped([&] { return "Hildreth sweep " + std::to_string(sweep_index + 1); });
    if (run_sweep() > points_.size() / 64) continue;
    margin_ = compute_min_product();
    if (margin_ >= required_margin) return true;
  }
  return false;
}

std::vector<PointIndex> HildrethSolver::get_points_by_weight() const {
  std::vector<PointIndex> points;
  for (PointIndex point_index = 0; point_index < weights_.size(); ++point_index) {
    if (weights_[point_index] > 0) points.push_back(point_index);
  }
  std::ranges::stable_sort(points, std::greater(), [&](PointIndex i) { return weights_[i]; });
  return points;
}

/// Returns the number of points whose product was below `required_margin` when they were visited.
std::size_t HildrethSolver::run_sweep() {
  std::size_t violation_count = 0;
  for (std::size_t point_index = 0; point_index < points_.size(); ++point_index) {
    const double product = points_.compute_dot_product(point_index, direction_.data());
    violation_count += product < required_margin ? 1 : 0;
    const double weight_change = std::max(over_relaxation * (1 - product), -weights_[point_index]);
    if (weight_change == 0) continue;
    weights_[point_index] += weight_change;
    points_.accumulate_point(point_index, weight_change, direction_.data());
  }
  return violation_count;
}

/// Returns early at the first product below `required_margin`.
double HildrethSolver::compute_min_product() const {
  double min_product = 1;
  for (std::size_t point_index = 0; point_index < points_.size() && min_product >= required_margin;
       ++point_index) {
    min_product =
        std::min(min_product, points_.compute_dot_product(point_index, direction_.data()));
  }
  return min_product;
}

}  // namespace percert::inline solver_module
