#include "solver/lattice/integer_point.hpp"

#include <array>
#include <cmath>

#include "solver/lattice/lattice_slice.hpp"

namespace percert::inline solver_module {
namespace {

/// `slice` must be centred and reduced. Returns an empty vector if no point is found.
std::vector<double> search_slices(const LatticeSlice& slice, std::size_t& slice_budget,
                                  const Control& control) {
  if (slice.get_dimension() == 0) return slice.get_rounded_point();
  const double centre = slice.get_last_coordinate();
  // By convexity, all slices beyond an empty one are empty.
  std::array next_values{std::floor(centre), std::floor(centre) + 1};
  while (slice_budget > 0 && (std::isfinite(next_values[0]) || std::isfinite(next_values[1]))) {
    --slice_budget;
    const bool is_upward = next_values[1] - centre < centre - next_values[0];
    double& value = next_values[is_upward ? 1 : 0];
    LatticeSlice subslice = slice;
    subslice.fix_last_coordinate(value);
    value += is_upward ? 1 : -1;
    if (!subslice.move_to_analytic_centre(control)) {
      value = is_upward ? HUGE_VAL : -HUGE_VAL;
      continue;
    }
    subslice.reduce_basis(control);
    if (auto point = search_slices(subslice, slice_budget, control); !point.empty()) return point;
  }
  return {};
}

}  // namespace

IntegerPointCandidate search_integer_point(const std::vector<OpenHalfSpace>& half_spaces,
                                           const std::vector<double>& initial_point,
                                           const Control& control) {
  constexpr std::size_t slices_per_dimension = 40;
  LatticeSlice root_slice(half_spaces, initial_point);
  // The initial basis can be too ill-conditioned for centring in double precision.
  root_slice.reduce_basis(control);
  root_slice.reduce_basis(control);
  if (!root_slice.move_to_analytic_centre(control)) return {};
  root_slice.reduce_basis(control);
  std::size_t slice_budget = slices_per_dimension * initial_point.size();
  return {search_slices(root_slice, slice_budget, control), root_slice.get_dual_basis()};
}

}  // namespace percert::inline solver_module
