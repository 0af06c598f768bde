// A floating-point test of whether a point set lies in an open half-space through the origin.
//
// Wolfe's nearest point in a polytope (Mathematical Programming 11, 1976), in the form of Lawson
// and Hanson's non-negative least squares: minimize |v|^2 + (1 - sum u)^2 over u >= 0, where v is
// the sum of u_i a_i. Invariant: u is the positive unconstrained minimizer on the active set, so
// each active point has a_i . v = level = 1 - sum u. A point whose product is far below the level
// enters, and points whose weight would become negative leave. The level decreases at each step.
// Either every point gets a positive product with v, or the level reaches zero and the convex hull
// of the active set contains the origin.
//
// Only the factorization of the active set's Gram matrix is stored, so a step costs k^2 plus two
// passes over the k active points, and sparsity is preserved. If a small pivot or a low level would
// lose half the digits, the step is refined against the points themselves.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "percert/core/control.hpp"
#include "solver/nearest_point/gram_factorization.hpp"
#include "solver/nearest_point/point_set.hpp"

namespace percert::inline solver_module {

enum class FloatSolveStatus : std::uint8_t { half_space, encloses_origin, precision_exhausted };

/// Real is double or a type of extended_precision.hpp.
template <class Real>
class NearestPointSolver {
 public:
  /// `points` may grow between calls of solve(), which resume from the previous state. A point is
  /// satisfied once its product reaches `margin_fraction` of the level: a small fraction suffices
  /// for a half-space, and the nearest point needs nearly 1. Points should have norm at most 1.
  explicit NearestPointSolver(const PointSet<Real>& points, double margin_fraction = 1.0 / 16);

  /// Call before the first solve(). `initial_points` is sorted by decreasing likelihood.
  void warm_start(const std::vector<PointIndex>& initial_points, const Control& control);

  /// Excludes or restores `point_index` between calls of solve(). At least one point must remain.
  void deactivate_point(PointIndex point_index);
  void reactivate_point(PointIndex point_index) { is_deactivated_[point_index] = 0; }

  FloatSolveStatus solve(const Control& control);

  const AlignedVector<Real>& get_direction() const { return direction_; }
  /// After FloatSolveStatus::half_space, the minimum product of a point with the direction.
  const Real& get_margin() const { return margin_; }
  const std::vector<PointIndex>& get_active_points() const { return active_set_; }

 private:
  PointIndex select_entering_point();
  Real project_point(PointIndex point_index);
  bool add_active_point(PointIndex point_index, const Real& residual);
  void restore_positive_weights();
  void remove_active_point(std::size_t active_index);
  void update_direction();
  void refine_direction();
  void zero_padding(AlignedVector<Real>& values) const;

  const PointSet<Real>& points_;
  double margin_fraction_;
  GramFactorization<Real> factorization_;
  std::vector<PointIndex> active_set_;
  std::vector<Real> weights_;
  AlignedVector<Real> direction_;
  Real level_ = 1;
  Real margin_ = 0;

  std::vector<std::uint8_t> is_deactivated_;  ///< Empty until a point is deactivated.
  bool has_stale_weights_ = false;  ///< An active point was deactivated since the last update.
  std::vector<PointIndex> candidates_;
  std::vector<Real> products_;
  AlignedVector<Real> active_scratch_;
  AlignedVector<Real> coordinate_scratch_;
};

}  // namespace percert::inline solver_module
