#include "solver/nearest_point/trimmed_fit.hpp"

#include <algorithm>
#include <deque>
#include <ranges>
#include <utility>

#include "support/stop.hpp"

namespace percert::inline solver_module {
namespace {

class TrimmedFit {
 public:
  using Vector = AlignedVector<double>;

  explicit TrimmedFit(const PointSet<double>& points)
      : points_(points), active_points_(std::from_range, std::views::iota(0UZ, points.size())) {}

  const Vector& get_direction() const { return direction_; }
  std::size_t get_removed_count() const { return points_.size() - active_points_.size(); }

  void minimize_loss(int max_steps, const Control& control) {
    products_.resize(active_points_.size());
    slopes_.resize(active_points_.size());
    points_.compute_dot_products(active_points_, direction_.data(), products_.data());
    Vector gradient = compute_gradient();
    double loss = compute_loss(0);
    for (; max_steps > 0 && loss > 0; --max_steps) {
      control.throw_if_stopped(
          [&] { return "fitting, " + std::to_string(get_removed_count()) + " rows removed"; });
      Vector step = compute_descent_direction(gradient);
      const double slope = compute_dot_product(step, gradient);
      if (!(slope < -1e-9 * loss)) break;
      points_.compute_dot_products(active_points_, step.data(), slopes_.data());
      double step_length = 1;
      double next_loss = compute_loss(step_length);
      for (; next_loss > loss + 1e-4 * step_length * slope; next_loss = compute_loss(step_length)) {
        if ((step_length /= 4) < 1e-12) return history_.clear();
      }
      loss = next_loss;
      for (double& entry : step) entry *= step_length;
      add_scaled_vector(step, 1, direction_);
      for (std::size_t i = 0; i < active_points_.size(); ++i)
        products_[i] += step_length * slopes_[i];
      Vector y = std::exchange(gradient, compute_gradient());
      for (std::size_t j = 0; j < y.size(); ++j) y[j] = gradient[j] - y[j];
      record_curvature_pair(std::move(step), std::move(y));
    }
  }

  /// Returns the number of violated points, and removes the most violated twelfth of them.
  std::size_t remove_worst_points() {
    constexpr std::size_t removal_divisor = 12;
    std::vector<std::pair<double, PointIndex>> violations;
    for (std::size_t i = 0; i < active_points_.size(); ++i) {
      if (products_[i] <= 0) violations.emplace_back(products_[i], active_points_[i]);
    }
    std::ranges::sort(violations);
    std::vector<bool> is_removed(points_.size());
    for (std::size_t i = 0; i * removal_divisor < violations.size(); ++i)
      is_removed[violations[i].second] = true;
    std::erase_if(active_points_, [&](PointIndex point_index) { return is_removed[point_index]; });
    return violations.size();
  }

 private:
  struct CurvaturePair {
    Vector step;
    Vector y;  ///< The change of the gradient.
    double inner_product;
  };

  static double compute_dot_product(const Vector& left, const Vector& right) {
    return simd::get_linear_algebra<double>().dot_product(left.data(), right.data(), left.size());
  }
  static void add_scaled_vector(const Vector& vector, double factor, Vector& destination) {
    for (std::size_t j = 0; j < destination.size(); ++j) destination[j] += factor * vector[j];
  }

  /// A point's loss is 0 for a product of at least 1, quadratic down to 0, and linear below 0.
  double compute_loss(double step_length) const {
    double loss = 0;
    for (std::size_t i = 0; i < active_points_.size(); ++i) {
      const double hinge = std::max(1 - products_[i] - step_length * slopes_[i], 0.0);
      const double clipped_hinge = std::min(hinge, 1.0);
      loss += clipped_hinge * (hinge - clipped_hinge / 2);
    }
    return loss;
  }

  Vector compute_gradient() {
    gradient_points_.resize(active_points_.size());
    gradient_coefficients_.resize(active_points_.size());
    std::size_t point_count = 0;
    for (std::size_t i = 0; i < active_points_.size(); ++i) {
      gradient_points_[point_count] = active_points_[i];
      gradient_coefficients_[point_count] = std::max(products_[i] - 1, -1.0);
      point_count += products_[i] < 1 ? 1 : 0;
    }
    Vector gradient(direction_.size());
    points_.accumulate_points({gradient_points_.data(), point_count}, gradient_coefficients_.data(),
                              gradient.data());
    return gradient;
  }

  void record_curvature_pair(Vector step, Vector y) {
    constexpr std::size_t max_history_size = 24;
    const double curvature = compute_dot_product(step, y);
    if (!(curvature > 1e-12)) return;
    history_.push_back({std::move(step), std::move(y), curvature});
    if (history_.size() > max_history_size) history_.pop_front();
  }

  /// The L-BFGS two-loop recursion (Nocedal, Mathematics of Computation 35, 1980).
  Vector compute_descent_direction(Vector vector) const {
    std::vector<double> alphas(history_.size());
    for (std::size_t k = history_.size(); k-- > 0;) {
      alphas[k] = compute_dot_product(history_[k].step, vector) / history_[k].inner_product;
      add_scaled_vector(history_[k].y, -alphas[k], vector);
    }
    if (!history_.empty()) {
      const CurvaturePair& last_pair = history_.back();
      const double scale = last_pair.inner_product / compute_dot_product(last_pair.y, last_pair.y);
      for (double& entry : vector) entry *= scale;
    }
    for (std::size_t k = 0; k < history_.size(); ++k) {
      const CurvaturePair& pair = history_[k];
      const double beta = compute_dot_product(pair.y, vector) / pair.inner_product;
      add_scaled_vector(pair.step, alphas[k] - beta, vector);
    }
    for (double& entry : vector) entry = -entry;
    return vector;
  }

  const PointSet<double>& points_;
  std::vector<PointIndex> active_points_;
  Vector direction_ = Vector(points_.get_stride());
  std::deque<CurvaturePair> history_;
  /// The retained points' products with the direction, and with the search direction.
  std::vector<double> products_;
  std::vector<double> slopes_;
  std::vector<PointIndex> gradient_points_;
  std::vector<double> gradient_coefficients_;
};

}  // namespace

AlignedVector<double> fit_max_feasible_subset(const PointSet<double>& points,
                                              const Control& control) {
  constexpr int initial_max_steps = 300;
  constexpr int refit_max_steps = 50;
  TrimmedFit trimmed_fit(points);
  AlignedVector<double> best_direction;
  std::size_t min_error_count = points.size() + 1;
  // The caller observes the same stop condition.
  run_until_stopped([&] {
    for (int max_steps = initial_max_steps; trimmed_fit.get_removed_count() < min_error_count;
         max_steps = refit_max_steps) {
      trimmed_fit.minimize_loss(max_steps, control);
      const std::size_t removed_count = trimmed_fit.get_removed_count();
      const std::size_t error_count = removed_count + trimmed_fit.remove_worst_points();
      if (error_count >= min_error_count) continue;
      min_error_count = error_count;
      best_direction = trimmed_fit.get_direction();
    }
  });
  return best_direction.empty() ? trimmed_fit.get_direction() : best_direction;
}

}  // namespace percert::inline solver_module
