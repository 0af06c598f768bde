// Proven bounds on the largest eigenvalue of a Gram matrix.
#pragma once

#include "linalg/linear_system.hpp"

namespace percert::inline linalg_module {

struct EigenvalueBounds {
  Rational lower;
  Rational upper;
};

/// `gram` is symmetric, positive semidefinite and nonzero. The bounds usually agree to ten digits.
EigenvalueBounds bound_largest_eigenvalue(const IntegerRows& gram, const Control& control);

}  // namespace percert::inline linalg_module
