/// @file
/// Arbitrary-precision numbers, their parsing and their formatting.
#pragma once

#include <boost/config.hpp>

#include <concepts>
#include <string>
#include <string_view>

/// @cond
#ifdef BOOST_HAS_FLOAT128
// With GNU extensions on (-std=gnu++23), gmp.hpp of Boost 1.74 converts a gmp_int to __float128
// without having an overload for it, and its generic fallback does not compile. This supplies the
// overload. It is a template, so that a Boost release with its own overload takes precedence.
namespace boost::multiprecision::backends {
struct gmp_int;
template <std::same_as<__float128> Float>
void eval_convert_to(Float* result, const gmp_int& value);
}  // namespace boost::multiprecision::backends
#endif

#include <boost/multiprecision/gmp.hpp>

#ifdef BOOST_HAS_FLOAT128
template <std::same_as<__float128> Float>
void boost::multiprecision::backends::eval_convert_to(Float* result, const gmp_int& value) {
  constexpr Float limb_base = static_cast<Float>(GMP_NUMB_MAX) + 1;
  Float magnitude = 0;
  for (auto index = static_cast<mp_size_t>(mpz_size(value.data())); index-- > 0;) {
    magnitude = magnitude * limb_base + mpz_getlimbn(value.data(), index);
  }
  *result = mpz_sgn(value.data()) < 0 ? -magnitude : magnitude;
}
#endif
/// @endcond

namespace percert::inline numeric_module {

/// An arbitrary-precision integer.
using Integer =
    boost::multiprecision::number<boost::multiprecision::gmp_int, boost::multiprecision::et_off>;
/// An arbitrary-precision rational number, always in lowest terms.
using Rational = boost::multiprecision::number<boost::multiprecision::gmp_rational,
                                               boost::multiprecision::et_off>;

/// Parses an integer, decimal, scientific or fraction literal exactly: "-3", ".5", "1e-400", "7/2".
/// Throws InputError with the cause if `text` is anything else.
Rational parse_number(std::string_view text);

/// Formats `value` in decimal, such as "-3".
std::string to_string(const Integer& value);
/// Formats `value` in lowest terms, such as "-3" or "7/2".
std::string to_string(const Rational& value);

}  // namespace percert::inline numeric_module

// A module's own to_string overloads hide those above, which argument-dependent lookup then finds.
namespace boost::multiprecision {
using percert::numeric_module::to_string;
}
