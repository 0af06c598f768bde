// Arithmetic modulo a prime on integers held in doubles, for p-adic lifting. Every intermediate
// value is an integer below 2^53 in magnitude, so nothing is rounded.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"
#include "simd/linear_algebra.hpp"

namespace percert::simd {

struct Modulus {
  double prime;
  double reciprocal;

  /// The integer nearest to number / prime. Adding 1.5 * 2^52 drops the fraction.
  double divide(double number) const { return (number * reciprocal + 0x1.8p52) - 0x1.8p52; }
  /// The residue, centred on zero.
  double reduce(double number) const { return number - divide(number) * prime; }
};

inline constexpr std::size_t digit_panel_rows = 32;  ///< Rows stored together, column by column.

struct ModularKernels {
  /// Solves U z = x in place.
  void (*solve)(const UnitTriangle<const double>& upper, double* x, Modulus modulus);
  /// Solves U^T z = x in place for the first `upper.size` unknowns, and subtracts their multiples
  /// of U's rows from the other entries of x, up to `length`. Those are not reduced.
  void (*solve_transposed)(const UnitTriangle<const double>& upper, double* x, std::size_t length,
                           Modulus modulus);
  /// values[i] = reduce(values[i] * factors[i])
  void (*multiply_residues)(double* values, const double* factors, std::size_t count,
                            Modulus modulus);
  /// digits[i] = values[i] = reduce(values[i])
  void (*extract_digits)(double* values, std::size_t count, Modulus modulus, std::int32_t* digits);
  /// With r = residuals - products: residuals[i] = divide(r[i]) + reduce(r[i + 1]). Overwrites
  /// `products`, whose entry at `count` must be 0.
  void (*divide_residuals)(double* residuals, double* products, std::size_t count, Modulus modulus);
  /// products = matrix * vector. `row_count` is a multiple of `digit_panel_rows`.
  void (*multiply_digit_matrix)(const float* panels, std::size_t row_count,
                                std::size_t column_count, const double* vector, double* products);
};

}  // namespace percert::simd
