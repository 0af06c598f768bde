// Finds a feature that was computed from others in floating point.
#pragma once

#include <optional>
#include <vector>

#include "percert/core/control.hpp"
#include "percert/core/matrix.hpp"

namespace percert::inline diagnosis_module {

/// `column` is affine in the earlier `term_columns` up to rounding, but not exactly.
struct RoundedDependence {
  std::size_t column;
  std::vector<std::size_t> term_columns;
};

/// Returns the first such column. The relation must involve a column printed at full double
/// precision. It is found in floating point, so it may reject a table but decides no verdict.
std::optional<RoundedDependence> find_rounded_dependence(const Matrix& features,
                                                         const Control& control);

}  // namespace percert::inline diagnosis_module
