// A double with a separate exponent, for conversions to and from exact numbers of any magnitude.
#pragma once

#include <algorithm>
#include <cmath>

#include "percert/core/numbers.hpp"

namespace percert::inline numeric_module {

/// mantissa * 2^exponent. Not normalized, so it is valid for short chains of operations only.
struct ExtendedDouble {
  double mantissa = 0;
  long exponent = 0;

  /// The relative error is below 3 * 2^-52.
  static ExtendedDouble from_quotient(mpz_srcptr numerator, mpz_srcptr denominator) {
    long numerator_exponent = 0;
    long denominator_exponent = 0;
    const double quotient = mpz_get_d_2exp(&numerator_exponent, numerator) /
                            mpz_get_d_2exp(&denominator_exponent, denominator);
    return {quotient, numerator_exponent - denominator_exponent};
  }
  static ExtendedDouble from_rational(const Rational& value) {
    return from_quotient(mpq_numref(value.backend().data()), mpq_denref(value.backend().data()));
  }

  /// `value` must be finite.
  static ExtendedDouble from_double(double value) {
    int binary_exponent = 0;
    const double fraction = std::frexp(value, &binary_exponent);
    return {fraction, binary_exponent};
  }

  ExtendedDouble operator*(const ExtendedDouble& other) const {
    return {mantissa * other.mantissa, exponent + other.exponent};
  }
  ExtendedDouble operator/(const ExtendedDouble& other) const {
    return {mantissa / other.mantissa, exponent - other.exponent};
  }

  /// Returns infinity on overflow. The absolute error on underflow is at most 2^-1074.
  double to_double() const {
    return std::ldexp(mantissa, static_cast<int>(std::clamp(exponent, -5000L, 5000L)));
  }

  Rational to_rational() const {
    Rational value;
    mpq_ptr const fraction = value.backend().data();
    mpq_set_d(fraction, mantissa);
    if (exponent > 0) mpq_mul_2exp(fraction, fraction, static_cast<mp_bitcnt_t>(exponent));
    if (exponent < 0) mpq_div_2exp(fraction, fraction, static_cast<mp_bitcnt_t>(-exponent));
    return value;
  }
};

}  // namespace percert::inline numeric_module
