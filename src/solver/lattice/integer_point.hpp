// A heuristic search for an integer point in a bounded polytope.
//
// Lenstra's method (Mathematics of Operations Research 8, 1983) in floating point. The Dikin
// ellipsoid at the analytic centre approximates the polytope. In a lattice basis that is reduced
// for that ellipsoid, the polytope has small width along the last coordinate. That coordinate takes
// the integers nearest to the centre in turn, and each slice is a problem of one dimension less.
#pragma once

#include <cstdint>
#include <vector>

#include "percert/core/control.hpp"

namespace percert::inline solver_module {

/// coefficients . x + constant > 0
struct OpenHalfSpace {
  std::vector<double> coefficients;
  double constant = 0;
};

struct IntegerPointCandidate {
  std::vector<double> point;  ///< Empty if none was found, which proves nothing.
  /// Integer linear forms along which the polytope has small width, the smallest first.
  std::vector<std::vector<std::int64_t>> flat_directions;
};

/// `initial_point` must be in or near the polytope. Visits at most 40 slices per dimension.
IntegerPointCandidate search_integer_point(const std::vector<OpenHalfSpace>& half_spaces,
                                           const std::vector<double>& initial_point,
                                           const Control& control);

}  // namespace percert::inline solver_module
