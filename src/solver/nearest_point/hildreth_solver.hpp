// A low-cost heuristic to find a direction that has a positive product with every point.
//
// Hildreth's coordinate ascent (Naval Research Logistics Quarterly 4, 1957) with over-relaxation: v
// is a nonnegative combination of the points, and moves along one point at a time towards a . v
// = 1. If the margin is large, as in most wide or sparse data, a few sweeps replace the
// factorization of the nearest-point method. Otherwise it uses a small fraction of the work, and
// its points of largest weight warm-start that method.
#pragma once

#include <cstddef>
#include <vector>

#include "percert/core/control.hpp"
#include "solver/nearest_point/point_set.hpp"

namespace percert::inline solver_module {

class HildrethSolver {
 public:
  /// `points` may grow between calls of solve().
  explicit HildrethSolver(const PointSet<double>& points) : points_(points) {}

  bool solve(const Control& control);  ///< Returns whether it found a direction.

  const AlignedVector<double>& get_direction() const { return direction_; }
  double get_margin() const { return margin_; }  ///< The direction's minimum point product.

  /// Returns the points with a positive weight in the direction, by decreasing weight.
  std::vector<PointIndex> get_points_by_weight() const;

 private:
  std::size_t run_sweep();
  double compute_min_product() const;

  const PointSet<double>& points_;
  AlignedVector<double> direction_ = AlignedVector<double>(points_.get_stride());
  std::vector<double> weights_;
  double margin_ = 0;
};

}  // namespace percert::inline solver_module
