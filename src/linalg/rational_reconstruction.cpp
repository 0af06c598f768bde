// Wang's rational reconstruction: run Euclid's algorithm on (modulus, residue) until the remainder
// is small. Each remainder is its cofactor times the residue. Far from the end, Lehmer's method
// (Knuth, TAOCP 4.5.2, algorithm L) finds many quotients at once from the leading words.
#include "linalg/rational_reconstruction.hpp"

#include <algorithm>
#include <utility>

#include "numeric/integers.hpp"

namespace percert::inline linalg_module {
namespace {

constexpr std::size_t leading_bits = 61;
constexpr std::size_t guard_bits = 20;  ///< A spurious reconstruction has probability near 2^-40.

struct LehmerMatrix {
  std::int64_t a = 1, b = 0, c = 0, d = 1;

  void transform_pair(Integer& left, Integer& right, Integer& scratch) const {
    mpz_mul_si(get_mpz(scratch), get_mpz(left), c);
    add_product(scratch, right, d);
    left *= a;
    add_product(left, right, b);
    std::swap(right, scratch);
  }
};

/// Returns the product of the Euclidean steps that the leading words determine.
LehmerMatrix compute_lehmer_matrix(const Integer& dividend, const Integer& divisor,
                                   Integer& scratch) {
  const std::size_t shift = get_bit_length(dividend) - leading_bits;
  const auto get_leading_word = [&](const Integer& value) {
    mpz_tdiv_q_2exp(get_mpz(scratch), get_mpz(value), shift);
    return std::int64_t{mpz_get_si(get_mpz(scratch))};
  };
  std::int64_t u = get_leading_word(dividend);
  std::int64_t v = get_leading_word(divisor);
  LehmerMatrix matrix;
  while (v + matrix.c != 0 && v + matrix.d != 0) {
    const std::int64_t quotient = (u + matrix.a) / (v + matrix.c);
    if (quotient != (u + matrix.b) / (v + matrix.d)) break;
    matrix = {matrix.c, matrix.d, matrix.a - quotient * matrix.c, matrix.b - quotient * matrix.d};
    u = std::exchange(v, u - quotient * v);
  }
  return matrix;
}

/// Returns the sum of get_digit(k) * base^k for k in [0, digit_count). Digits may exceed `base`.
template <class GetDigit>
Integer evaluate_digits(std::size_t digit_count, std::int64_t base, const GetDigit& get_digit) {
  Integer value;
  mpz_realloc2(get_mpz(value), 24 * digit_count + 128);
  while (digit_count-- > 0) {
    value *= base;
    value += get_digit(digit_count);
  }
  return value;
}

}  // namespace

std::optional<IntegerFraction> reconstruct_fraction(const Integer& residue, const Integer& modulus,
                                                    std::size_t max_bits) {
  IntegerFraction previous_pair{modulus, 0};
  IntegerFraction current_pair{0, 1};
  mpz_mod(get_mpz(current_pair.numerator), get_mpz(residue), get_mpz(modulus));
  Integer scratch;
  while (get_bit_length(current_pair.numerator) > max_bits) {
    LehmerMatrix matrix;
    if (get_bit_length(current_pair.numerator) > max_bits + leading_bits + 2) {
      matrix = compute_lehmer_matrix(previous_pair.numerator, current_pair.numerator, scratch);
    }
    if (matrix.b != 0) {
      matrix.transform_pair(previous_pair.numerator, current_pair.numerator, scratch);
      matrix.transform_pair(previous_pair.denominator, current_pair.denominator, scratch);
    } else {
      mpz_tdiv_qr(get_mpz(scratch), get_mpz(previous_pair.numerator),
                  get_mpz(previous_pair.numerator), get_mpz(current_pair.numerator));
      mpz_submul(get_mpz(previous_pair.denominator), get_mpz(scratch),
                 get_mpz(current_pair.denominator));
      std::swap(previous_pair, current_pair);
    }
  }
  if (get_bit_length(current_pair.denominator) > max_bits) return std::nullopt;
  if (current_pair.denominator < 0)
    current_pair = {-current_pair.numerator, -current_pair.denominator};
  return current_pair;
}

// A pseudorandom linear combination of the numbers yields their common denominator, except
// at times for a small factor. Times it, each number is an integer that half its digits determine.
std::optional<FractionVector> reconstruct_fractions(std::span<const std::int32_t> digits,
                                                    std::size_t value_count, std::int64_t base,
                                                    const Control& control) {
  if (value_count == 0) return FractionVector{};
  const std::size_t digit_count = digits.size() / value_count;
  const Integer modulus = pow(Integer(base), digit_count);
  const std::size_t max_bits = std::max(get_bit_length(modulus) / 2, guard_bits) - guard_bits;
  const Integer random_combination = evaluate_digits(digit_count, base, [&](std::size_t k) {
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < value_count; ++i) {
      sum +=
          std::int64_t{digits[k * value_count + i]} * (std::uint32_t((i + 1) * 0x9E3779B9) >> 24);
    }
    return sum;
  });
  auto fraction = reconstruct_fraction(random_combination, modulus, max_bits);
  if (!fraction) return std::nullopt;

  FractionVector result{std::vector<Integer>(value_count), fraction->denominator};
  const std::size_t half_length = std::min(digit_count / 2, digit_count / 4 + 2) * 2;
  const Integer half_modulus = pow(Integer(base), half_length);
  for (Integer& value : result.numerators) mpz_realloc2(get_mpz(value), 24 * half_length + 128);
  Integer power = result.denominator;
  for (std::size_t k = 0; k < half_length; k += 2) {
    control.throw_if_stopped();
    const std::int32_t* const low_digits = &digits[k * value_count];
    for (std::size_t i = 0; i < value_count; ++i) {
      add_product(result.numerators[i], power, low_digits[i] + low_digits[value_count + i] * base);
    }
    power *= base * base;
    power %= half_modulus;
  }

  Integer missing_factor = 1;
  for (std::size_t i = 0; i < value_count; ++i) {
    Integer& value = result.numerators[i];
    value *= missing_factor;
    mpz_mod(get_mpz(value), get_mpz(value), get_mpz(half_modulus));
    if (get_bit_length(value) > max_bits) value -= half_modulus;
    if (get_bit_length(value) <= max_bits) continue;
    control.throw_if_stopped();
    value = evaluate_digits(digit_count, base,
                            [&](std::size_t k) { return digits[k * value_count + i]; });
    fraction = reconstruct_fraction(value * result.denominator, modulus, max_bits);
    if (!fraction) return std::nullopt;
    missing_factor *= fraction->denominator;
    result.denominator *= fraction->denominator;
    if (get_bit_length(result.denominator) > max_bits) return std::nullopt;
    for (std::size_t j = 0; j < i; ++j) result.numerators[j] *= fraction->denominator;
    value = std::move(fraction->numerator);
  }
  return result;
}

}  // namespace percert::inline linalg_module
