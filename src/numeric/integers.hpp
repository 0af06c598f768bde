// Operations on Integer and Rational that Boost lacks or implements with temporaries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "percert/core/numbers.hpp"

namespace percert::inline numeric_module {

__extension__ using Int128 = __int128;

inline mpz_ptr get_mpz(Integer& value) {
  return value.backend().data();
}
inline mpz_srcptr get_mpz(const Integer& value) {
  return value.backend().data();
}

/// Returns the number of bits in |value|; 0 for 0.
inline std::size_t get_bit_length(const Integer& value) {
  return value.is_zero() ? 0 : mpz_sizeinbase(get_mpz(value), 2);
}

/// sum += value * factor
inline void add_product(Integer& sum, const Integer& value, std::int64_t factor) {
  const auto unsigned_factor = static_cast<unsigned long>(factor);
  if (factor > 0) mpz_addmul_ui(get_mpz(sum), get_mpz(value), unsigned_factor);
  if (factor < 0) mpz_submul_ui(get_mpz(sum), get_mpz(value), -unsigned_factor);
}
inline void add_product(Integer& sum, const Integer& value, const Integer& factor) {
  mpz_addmul(get_mpz(sum), get_mpz(value), get_mpz(factor));
}

/// Sets `value` to value / 2^shift, rounded to nearest with ties away from zero.
void shift_right_rounded(Integer& value, std::size_t shift);

/// Sets `value` to value / divisor, rounded likewise. `divisor` must be positive.
void divide_rounded(Integer& value, const Integer& divisor);

Integer compute_floor(const Rational& value);

Integer int128_to_integer(Int128 value);

/// Returns numerator / denominator within 3 ulps, or 0 on underflow and infinity on overflow.
double approximate_quotient(const Integer& numerator, const Integer& denominator);

void make_coprime(std::span<Integer> values);  ///< Divides by their gcd, unless all are 0.

Integer compute_common_denominator(std::span<const Rational> values);

/// Returns `values` times `multiplier`, which each denominator must divide.
std::vector<Integer> scale_to_integers(std::span<const Rational> values, const Integer& multiplier);

/// Returns the minimum denominator of a fraction in the open interval (low, high), for low < high.
Integer find_min_denominator_between(const Rational& low, const Rational& high);

}  // namespace percert::inline numeric_module
