#include "solver/nearest_point/nearest_point_solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "solver/nearest_point/extended_precision.hpp"

namespace percert::inline solver_module {
namespace {

/// Precision is exhausted after this many consecutive steps that do not lower the level.
constexpr int max_stalled_steps = 8;

/// Below this, a difference of numbers near 1 has lost more than half its digits.
template <class Real>
Real get_sqrt_epsilon() {
  using std::ldexp;
  return ldexp(Real(1), -std::numeric_limits<Real>::digits / 2);
}

template <class Real>
Real compute_squared_norm(const AlignedVector<Real>& vector) {
  return std::inner_product(vector.begin(), vector.end(), vector.begin(), Real(0));
}

}  // namespace

template <class Real>
NearestPointSolver<Real>::NearestPointSolver(const PointSet<Real>& points, double margin_fraction)
    : points_(points),
      margin_fraction_(margin_fraction),
      factorization_(points.get_dimension() + 1),
      direction_(points.get_stride()),
      active_scratch_(round_up(points.get_dimension() + 2, pack_size)),
      coordinate_scratch_(points.get_stride()) {}

template <class Real>
FloatSolveStatus NearestPointSolver<Real>::solve(const Control& control) {
  const Real rounding_error = 1024 * std::numeric_limits<Real>::epsilon();
  const Real zero_level = rounding_error * rounding_error;
  Real min_level = 2;
  int stalled_steps = 0;
  // Full pricing is repeated once the steps since the last one have cost three times as much.
  std::size_t work_since_pricing = 0;
  candidates_.clear();
  if (!is_deactivated_.empty()) is_deactivated_.resize(points_.size());
  if (std::exchange(has_stale_weights_, false)) {
    restore_positive_weights();
    update_direction();
  }
  for (std::size_t iteration = 0;; ++iteration) {
    if (iteration % 8 == 0 || active_set_.size() > 64) {
      control.throw_if_stopped([&] {
        return fmt::format("{} of {} working rows active", active_set_.size(), points_.size());
      });
    }
    if (level_ <= zero_level) return FloatSolveStatus::encloses_origin;

    const bool is_full_pricing = work_since_pricing >= 3 * points_.size() || candidates_.empty();
    if (is_full_pricing) {
      candidates_.resize(points_.size());
      std::iota(candidates_.begin(), candidates_.end(), 0);
      if (!is_deactivated_.empty()) {
        std::erase_if(candidates_,
                      [&](PointIndex point_index) { return is_deactivated_[point_index] != 0; });
      }
      work_since_pricing = 0;
    }
    work_since_pricing += candidates_.size() * (is_full_pricing ? 0 : 1) + active_set_.size();
    const PointIndex entering_point = select_entering_point();
    if (margin_ >= level_ * margin_fraction_) {
      if (is_full_pricing) return FloatSolveStatus::half_space;
      candidates_.clear();
      continue;
    }

    stalled_steps = level_ < min_level ? 0 : stalled_steps + 1;
    min_level = std::min(min_level, level_);
    if (stalled_steps > max_stalled_steps || !add_active_point(entering_point, level_ - margin_))
      return FloatSolveStatus::precision_exhausted;
    restore_positive_weights();
    update_direction();
  }
}

/// Removes satisfied candidates. Returns the one of minimum product, which becomes the margin.
template <class Real>
PointIndex NearestPointSolver<Real>::select_entering_point() {
  products_.resize(std::max(products_.size(), candidates_.size()));
  points_.compute_dot_products(candidates_, direction_.data(), products_.data());
  const Real required_product = level_ * margin_fraction_;
  Real min_product = products_[0];
  PointIndex entering_point = candidates_[0];
  std::size_t candidate_count = 0;
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    const PointIndex point_index = candidates_[i];
    if (products_[i] < min_product) [[unlikely]] {
      min_product = products_[i];
      entering_point = point_index;
    }
    candidates_[candidate_count] = point_index;
    candidate_count += products_[i] < required_product ? 1 : 0;
  }
  candidates_.resize(candidate_count);
  margin_ = min_product;
  return entering_point;
}

template <class Real>
void NearestPointSolver<Real>::zero_padding(AlignedVector<Real>& values) const {
  std::fill(values.data() + active_set_.size(),
            values.data() + round_up(active_set_.size(), pack_size), Real(0));
}

/// Returns the point's squared distance from the span of the active points, all extended by a
/// coordinate 1. Stores it in `coordinate_scratch_`, and its column of U in `active_scratch_`.
template <class Real>
Real NearestPointSolver<Real>::project_point(PointIndex point_index) {
  const Real unit_coefficient = 1;
  std::ranges::fill(coordinate_scratch_, Real(0));
  points_.accumulate_points({&point_index, 1}, &unit_coefficient, coordinate_scratch_.data());
  points_.compute_dot_products(active_set_, coordinate_scratch_.data(), active_scratch_.data());
  for (std::size_t i = 0; i < active_set_.size(); ++i) active_scratch_[i] += 1;
  zero_padding(active_scratch_);
  Real squared_norm;
  points_.compute_dot_products({&point_index, 1}, coordinate_scratch_.data(), &squared_norm);
  return squared_norm + 1 - factorization_.project_vector(active_scratch_.data());
}

// Points enter without a line search, and then all those with a nonpositive weight leave together.
template <class Real>
void NearestPointSolver<Real>::warm_start(const std::vector<PointIndex>& initial_points,
                                          const Control& control) {
  constexpr double min_pivot = 1.0 / 128;
  const std::size_t max_active_count = points_.get_dimension() * 9 / 10;
  for (std::size_t i = 0; i < std::min(initial_points.size(), max_active_count); ++i) {
    control.throw_if_stopped();
    const Real pivot = project_point(initial_points[i]);
    if (pivot < min_pivot) continue;
    factorization_.append_vector(active_scratch_.data(), pivot, factorization_.compute_residual());
    active_set_.push_back(initial_points[i]);
    weights_.emplace_back(0);
  }
  for (std::size_t previous_count = 0; previous_count != active_set_.size();) {
    previous_count = active_set_.size();
    factorization_.solve_for_ones(active_scratch_.data());
    std::copy_n(active_scratch_.begin(), previous_count, weights_.begin());
    for (std::size_t i = previous_count; i-- > 0;) {
      if (weights_[i] > 0) continue;
      control.throw_if_stopped();
      remove_active_point(i);
    }
  }
  update_direction();
}

template <class Real>
void NearestPointSolver<Real>::deactivate_point(PointIndex point_index) {
  is_deactivated_.resize(points_.size());
  is_deactivated_[point_index] = 1;
  const auto position = std::ranges::find(active_set_, point_index);
  if (position == active_set_.end()) return;
  remove_active_point(static_cast<std::size_t>(position - active_set_.begin()));
  has_stale_weights_ = true;
}

template <class Real>
void NearestPointSolver<Real>::remove_active_point(std::size_t active_index) {
  factorization_.remove_vector(active_index);
  active_set_.erase(active_set_.begin() + static_cast<std::ptrdiff_t>(active_index));
  weights_.erase(weights_.begin() + static_cast<std::ptrdiff_t>(active_index));
}

/// Returns false if `point_index` is numerically dependent on the active points.
template <class Real>
bool NearestPointSolver<Real>::add_active_point(PointIndex point_index, const Real& residual) {
  if (active_set_.size() > points_.get_dimension() ||
      std::ranges::count(active_set_, point_index) > 0)
    return false;
  Real pivot = project_point(point_index);
  if (pivot < get_sqrt_epsilon<Real>()) {
    AlignedVector<Real> coefficients(
        active_scratch_.data(), active_scratch_.data() + round_up(active_set_.size(), pack_size));
    factorization_.substitute_backward(coefficients.data());
    for (Real& coefficient : coefficients) coefficient = -coefficient;
    points_.accumulate_points(active_set_, coefficients.data(), coordinate_scratch_.data());
    const Real last_coordinate = std::accumulate(coefficients.begin(), coefficients.end(), Real(1));
    pivot = compute_squared_norm(coordinate_scratch_) + last_coordinate * last_coordinate;
  }
  if (!(pivot > 0)) return false;
  factorization_.append_vector(active_scratch_.data(), pivot, residual);
  active_set_.push_back(point_index);
  weights_.emplace_back(0);
  return true;
}

/// Moves the weights towards the unconstrained minimum, dropping each point that reaches zero.
template <class Real>
void NearestPointSolver<Real>::restore_positive_weights() {
  for (;;) {
    const Real* const target_weights = active_scratch_.data();
    factorization_.solve_for_ones(active_scratch_.data());
    std::size_t blocking_index = active_set_.size();
    Real step_length = 2;
    for (std::size_t i = 0; i < active_set_.size(); ++i) {
      if (target_weights[i] > 0) [[likely]]
        continue;
      const Real ratio =
          weights_[i] > 0 ? weights_[i] / (weights_[i] - target_weights[i]) : Real(0);
      if (ratio < step_length) {
        step_length = ratio;
        blocking_index = i;
      }
    }
    if (blocking_index == active_set_.size()) {
      std::copy_n(target_weights, active_set_.size(), weights_.begin());
      return;
    }
    for (std::size_t i = 0; i < active_set_.size(); ++i) {
      weights_[i] += step_length * (target_weights[i] - weights_[i]);
    }
    remove_active_point(blocking_index);
  }
}

template <class Real>
void NearestPointSolver<Real>::update_direction() {
  std::ranges::fill(direction_, Real(0));
  points_.accumulate_points(active_set_, weights_.data(), direction_.data());
  const Real weight_sum = std::reduce(weights_.begin(), weights_.end(), Real(0));
  level_ = 1 - weight_sum;
  if (level_ >= get_sqrt_epsilon<Real>()) return;
  refine_direction();
  if (level_ < std::numeric_limits<Real>::epsilon()) refine_direction();
  level_ = compute_squared_norm(direction_) / weight_sum;
}

/// One step of iterative refinement towards a_i . v = level on the active points.
template <class Real>
void NearestPointSolver<Real>::refine_direction() {
  points_.compute_dot_products(active_set_, direction_.data(), active_scratch_.data());
  const std::span residuals(active_scratch_.data(), active_set_.size());
  for (Real& residual : residuals) residual = level_ - residual;
  zero_padding(active_scratch_);
  factorization_.project_vector(active_scratch_.data());
  factorization_.substitute_backward(active_scratch_.data());
  points_.accumulate_points(active_set_, active_scratch_.data(), direction_.data());
  level_ -= std::reduce(residuals.begin(), residuals.end(), Real(0));
}

template class NearestPointSolver<double>;
template class NearestPointSolver<Float56>;
template class NearestPointSolver<Float300>;

}  // namespace percert::inline solver_module
