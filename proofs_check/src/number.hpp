// Exact numbers and their literals.
#pragma once

#include <boost/multiprecision/cpp_int.hpp>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace percert_check {

using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                              boost::multiprecision::et_off>;

// The denominator is positive. Fractions are never reduced, which saves a gcd for each cell.
struct Fraction {
  Integer numerator = 0, denominator = 1;

  int sign() const { return numerator.sign(); }
  Fraction operator*(const Fraction& other) const {
    return {numerator * other.numerator, denominator * other.denominator};
  }
  void operator+=(const Fraction& other);
};

// The sign of a - b.
int compare_fractions(const Fraction& a, const Fraction& b);
Integer compute_gcd(Integer a, Integer b);
Integer compute_power_of_ten(std::size_t exponent);

// Sets `scale` to lcm(scale, denominator). It will multiply `number_count` numbers.
void include_denominator(Integer& scale, const Integer& denominator, std::uint64_t number_count);
// Requires that `number_count` numbers of `max_magnitude` fit the memory limit. Returns the 64-bit
// limbs of one.
std::uint64_t require_memory_within_limit(const Integer& max_magnitude, std::uint64_t number_count);

// Returns value * scale, where `scale` is a multiple of the denominator.
inline Integer scale_to_integer(const Fraction& value, const Integer& scale) {
  return value.numerator * (scale / value.denominator);
}

// Fractions times the least common multiple of their denominators.
struct ScaledVector {
  explicit ScaledVector(const std::vector<Fraction>& fractions);
  std::vector<Integer> values;
  Integer scale = 1;
};

// Each syntax includes the previous ones. A row value ends at a space; the others span their text.
enum class LiteralSyntax { integer, fraction, row_value };

// The parts of a valid literal: integer_digits.fraction_digits * 10^exponent, or
// integer_digits/denominator.
struct NumberLiteral {
  NumberLiteral(std::string_view text, LiteralSyntax syntax);
  Fraction to_fraction() const;

  std::size_t length = 0;
  bool is_negative = false;
  std::string_view integer_digits, fraction_digits, denominator;
  std::int64_t exponent = 0;
  // The value of the digits before and after the point, if it fits a word.
  std::optional<std::int64_t> significand;
};

inline Integer parse_integer(std::string_view text) {
  return NumberLiteral(text, LiteralSyntax::integer).to_fraction().numerator;
}

// Parses `text`, which must consist of the decimal digits of a 64-bit count.
bool parse_count(std::string_view text, std::uint64_t& count);

}  // namespace percert_check
