// Number conversions and size estimates for vectors of fractions.
#pragma once

#include <cstddef>
#include <vector>

#include "linalg/linear_system.hpp"
#include "numeric/integers.hpp"

namespace percert::inline linalg_module {

/// Returns an upper bound on the decimal digits of a number with `bit_count` bits.
constexpr std::size_t bound_digits(std::size_t bit_count) {
  return bit_count * 30103 / 100000 + 1;
}

std::size_t get_max_limb_count(const std::vector<Integer>& values);  ///< At least 1.

FractionVector to_fraction_vector(const std::vector<Rational>& values);
FractionVector operator+(FractionVector left, const FractionVector& right);

/// Rounds the positive `value` down or up to `digit_count` significant decimal digits.
Rational round_to_significant_digits(const Rational& value, long digit_count, bool rounds_up);

}  // namespace percert::inline linalg_module
