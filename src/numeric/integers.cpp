#include "numeric/integers.hpp"

#include <utility>

#include "numeric/extended_double.hpp"

namespace percert::inline numeric_module {

std::string to_string(const Integer& value) {
  std::string text(mpz_sizeinbase(get_mpz(value), 10) + 2, '\0');
  text.resize(std::char_traits<char>::length(mpz_get_str(text.data(), 10, get_mpz(value))));
  return text;
}

std::string to_string(const Rational& value) {
  const std::string suffix = denominator(value) == 1 ? "" : "/" + to_string(denominator(value));
  return to_string(numerator(value)) + suffix;
}

void shift_right_rounded(Integer& value, std::size_t shift) {
  if (shift == 0) return;
  mpz_tdiv_q_2exp(get_mpz(value), get_mpz(value), shift - 1);
  value += value.sign();
  mpz_tdiv_q_2exp(get_mpz(value), get_mpz(value), 1);
}

void divide_rounded(Integer& value, const Integer& divisor) {
  if (divisor == 1) return;
  value <<= 1;
  value /= divisor;
  shift_right_rounded(value, 1);
}

Integer compute_floor(const Rational& value) {
  Integer result;
  mpz_fdiv_q(get_mpz(result), mpq_numref(value.backend().data()),
             mpq_denref(value.backend().data()));
  return result;
}

Integer int128_to_integer(Int128 value) {
  if (value == static_cast<std::int64_t>(value)) return static_cast<std::int64_t>(value);
  Integer result = static_cast<std::int64_t>(value >> 64);
  mpz_mul_2exp(get_mpz(result), get_mpz(result), 64);
  result += static_cast<std::uint64_t>(value);
  return result;
}

double approximate_quotient(const Integer& numerator, const Integer& denominator) {
  return ExtendedDouble::from_quotient(get_mpz(numerator), get_mpz(denominator)).to_double();
}

void make_coprime(std::span<Integer> values) {
  Integer divisor;
  for (const Integer& value : values) {
    mpz_gcd(get_mpz(divisor), get_mpz(divisor), get_mpz(value));
    if (divisor == 1) return;
  }
  if (divisor == 0) return;
  for (Integer& value : values) mpz_divexact(get_mpz(value), get_mpz(value), get_mpz(divisor));
}

Integer compute_common_denominator(std::span<const Rational> values) {
  Integer result = 1;
  for (const Rational& value : values) {
    mpz_lcm(get_mpz(result), get_mpz(result), mpq_denref(value.backend().data()));
  }
  return result;
}

std::vector<Integer> scale_to_integers(std::span<const Rational> values,
                                       const Integer& multiplier) {
  std::vector<Integer> products(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    mpz_divexact(get_mpz(products[i]), get_mpz(multiplier), mpq_denref(values[i].backend().data()));
    mpz_mul(get_mpz(products[i]), get_mpz(products[i]), mpq_numref(values[i].backend().data()));
  }
  return products;
}

// Expands a/b < c/d as continued fractions while they agree: subtracts the integer part and
// inverts, until an integer lies strictly between them. An upper bound with d = 0 is infinite.
Integer find_min_denominator_between(const Rational& low, const Rational& high) {
  Integer a = numerator(low);
  Integer b = denominator(low);
  Integer c = numerator(high);
  Integer d = denominator(high);
  Integer previous_denominator = 1;
  Integer current_denominator = 0;
  Integer integer_part;
  for (;;) {
    mpz_fdiv_qr(get_mpz(integer_part), get_mpz(a), get_mpz(a), get_mpz(b));
    mpz_submul(get_mpz(c), get_mpz(integer_part), get_mpz(d));
    add_product(previous_denominator, current_denominator, integer_part);
    if (c > d) return previous_denominator + current_denominator;
    std::swap(previous_denominator, current_denominator);
    std::swap(a, d);
    std::swap(b, c);
  }
}

}  // namespace percert::inline numeric_module
