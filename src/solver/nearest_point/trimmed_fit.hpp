// A heuristic for a direction that has a positive product with as many points as possible.
//
// The problem is NP-hard. Following Chinneck's removal heuristic (INFORMS Journal on Computing 13,
// 2001): minimize a convex loss, remove the few most violated points, and repeat until no remaining
// point is violated. The loss is a smoothed hinge, minimized by L-BFGS, so a step is two passes
// over the points and sparsity is preserved.
#pragma once

#include "percert/core/control.hpp"
#include "solver/nearest_point/point_set.hpp"

namespace percert::inline solver_module {

/// `points` must have unit norm. On timeout or cancellation, returns the best direction so far.
AlignedVector<double> fit_max_feasible_subset(const PointSet<double>& points,
                                              const Control& control);

}  // namespace percert::inline solver_module
