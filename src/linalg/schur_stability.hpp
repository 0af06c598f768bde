// Decides whether the eigenvalues of a matrix are inside the unit circle.
#pragma once

#include <cstddef>
#include <optional>

#include "linalg/linear_system.hpp"

namespace percert::inline linalg_module {

/// Tests matrix / denominator, excluding `unit_eigenvalue_count` eigenvalues known to be 1.
/// Interval arithmetic decides unless an eigenvalue is on or extremely near the circle;
/// `allow_exact_test` then enables the rational test, which always decides.
std::optional<bool> is_schur_stable(const IntegerRows& matrix, const Integer& denominator,
                                    std::size_t unit_eigenvalue_count, bool allow_exact_test,
                                    const Control& control);

}  // namespace percert::inline linalg_module
