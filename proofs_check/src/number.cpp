#include "number.hpp"

#include <array>
#include <charconv>
#include <utility>

#include "failure.hpp"

namespace percert_check {
namespace {

// Returns the value of the concatenated digits. Long strings are split in half, since Boost's
// conversion takes quadratic time and reads a leading 0 as octal.
Integer parse_digits(std::string_view high_digits, std::string_view low_digits = {}) {
  if (std::uint64_t word = 0;
      low_digits.empty() && high_digits.size() < 20 && parse_count(high_digits, word))
    return word;
  if (high_digits.size() > 1000) poll_cancellation();
  if (low_digits.empty()) {
    low_digits = high_digits.substr(high_digits.size() / 2);
    high_digits.remove_suffix(low_digits.size());
  }
  return parse_digits(high_digits) * compute_power_of_ten(low_digits.size()) +
         parse_digits(low_digits);
}

[[noreturn]] void reject_literal(std::string_view text, LiteralSyntax syntax) {
  constexpr std::array syntax_names = {"an integer", "an integer or a fraction", "a number"};
  if (syntax == LiteralSyntax::row_value) text = text.substr(0, text.find(' '));
  throw Rejected("number",
                 quote_text(text) + " is not " + syntax_names[static_cast<std::size_t>(syntax)]);
}

}  // namespace

// A table uses the same few powers repeatedly, so recent ones are cached.
Integer compute_power_of_ten(std::size_t exponent) {
  thread_local std::array<std::pair<std::size_t, Integer>, 64> cache;
  auto& [cached_exponent, power] = cache[exponent % cache.size()];
  if (power.is_zero() || cached_exponent != exponent) {
    power = pow(Integer(10), static_cast<unsigned>(exponent));
    cached_exponent = exponent;
  }
  return power;
}

bool parse_count(std::string_view text, std::uint64_t& count) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  return error == std::errc() && end == text.data() + text.size();
}

[[gnu::flatten]] NumberLiteral::NumberLiteral(std::string_view text, LiteralSyntax syntax) {
  std::size_t position = 0;
  std::uint64_t accumulator = 0;
  std::uint64_t prefix_bits = 0;  // The OR of all accumulator values but the last.
  const auto consume_character = [&](char character) {
    return position < text.size() && text[position] == character && ++position > 0;
  };
  const auto consume_digits = [&] {
    const std::size_t start_offset = position;
    for (; position < text.size(); ++position) {
      const std::uint64_t digit = static_cast<unsigned char>(text[position]) - std::uint64_t{'0'};
      if (digit > 9) break;
      prefix_bits |= accumulator;
      accumulator = accumulator * 10 + digit;
    }
    if (position == start_offset) reject_literal(text, syntax);
    return std::string_view(text.data() + start_offset, position - start_offset);
  };
  is_negative = consume_character('-');
  integer_digits = consume_digits();
  if (syntax == LiteralSyntax::row_value && consume_character('.'))
    fraction_digits = consume_digits();
  if (prefix_bits >> 59 == 0) significand = static_cast<std::int64_t>(accumulator);
  if (syntax != LiteralSyntax::integer && fraction_digits.empty() && consume_character('/')) {
    denominator = consume_digits();
    if (denominator.find_first_not_of('0') == std::string_view::npos) reject_literal(text, syntax);
  } else if (syntax == LiteralSyntax::row_value &&
             (consume_character('e') || consume_character('E'))) {
    const int sign = !consume_character('+') && consume_character('-') ? -1 : 1;
    std::uint64_t magnitude = 0;
    require_within_limit(parse_count(consume_digits(), magnitude) ? magnitude : UINT64_MAX,
                         limits::exponent, "as the magnitude of an exponent");
    exponent = sign * static_cast<std::int64_t>(magnitude);
  }
  if (position < text.size() && (syntax != LiteralSyntax::row_value || text[position] != ' '))
    reject_literal(text, syntax);
  length = position;
  require_within_limit(length, limits::number_characters, "characters in a number");
}

Fraction NumberLiteral::to_fraction() const {
  const std::int64_t shift = exponent - static_cast<std::int64_t>(fraction_digits.size());
  Fraction result{parse_digits(integer_digits, fraction_digits),
                  denominator.empty() ? compute_power_of_ten(shift < 0 ? -shift : 0)
                                      : parse_digits(denominator)};
  if (shift > 0) result.numerator *= compute_power_of_ten(shift);
  if (is_negative) result.numerator *= -1;
  return result;
}

// If one denominator divides the other, as with decimals, the sum uses the larger; otherwise their
// product.
void Fraction::operator+=(const Fraction& other) {
  poll_cancellation();
  if (denominator == other.denominator) {
    numerator += other.numerator;
    return;
  }
  const bool has_larger_denominator = denominator > other.denominator;
  const Fraction& larger_term = has_larger_denominator ? *this : other;
  const Fraction& smaller_term = has_larger_denominator ? other : *this;
  Integer ratio, remainder;
  divide_qr(larger_term.denominator, smaller_term.denominator, ratio, remainder);
  *this = remainder.is_zero()
              ? Fraction{larger_term.numerator + smaller_term.numerator * ratio,
                         larger_term.denominator}
              : Fraction{numerator * other.denominator + other.numerator * denominator,
                         denominator * other.denominator};
}

int compare_fractions(const Fraction& a, const Fraction& b) {
  return (a.numerator * b.denominator - b.numerator * a.denominator).sign();
}

// Euclid's algorithm on nonnegative numbers, with Lehmer's acceleration for long ones: compute many
// steps on the leading bits, then apply them to the full numbers at once. The steps form a
// unimodular matrix, so they preserve the gcd regardless of the other bits.
Integer compute_gcd(Integer a, Integer b) {
  constexpr unsigned leading_bits = 4096;
  while (!b.is_zero()) {
    poll_cancellation();
    a = std::exchange(b, a % b);
    if (b.is_zero() || msb(b) < leading_bits) continue;
    Integer x = a >> (msb(a) - leading_bits), y = b >> (msb(a) - leading_bits);
    Integer x_of_a = 1, x_of_b = 0, y_of_a = 0, y_of_b = 1;
    while (!y.is_zero() && msb(y) > leading_bits / 2 + 8) {
      const Integer quotient = x / y;
      x = std::exchange(y, x - quotient * y);
      x_of_a = std::exchange(y_of_a, x_of_a - quotient * y_of_a);
      x_of_b = std::exchange(y_of_b, x_of_b - quotient * y_of_b);
    }
    Integer next_a = abs(x_of_a * a + x_of_b * b);
    b = abs(y_of_a * a + y_of_b * b);
    a = std::move(next_a);
  }
  return a;
}

std::uint64_t require_memory_within_limit(const Integer& max_magnitude,
                                          std::uint64_t number_count) {
  const std::uint64_t limb_count = msb(abs(max_magnitude) + 1) / 64 + 1;
  require_within_limit(8 * limb_count * number_count, limits::number_bytes,
                       "bytes of numbers with a common denominator");
  return limb_count;
}

void include_denominator(Integer& scale, const Integer& denominator, std::uint64_t number_count) {
  if (scale % denominator == 0) return;
  scale *= denominator / compute_gcd(scale, denominator);
  require_memory_within_limit(scale, number_count);
}

ScaledVector::ScaledVector(const std::vector<Fraction>& fractions) {
  for (const Fraction& fraction : fractions)
    include_denominator(scale, fraction.denominator, fractions.size());
  for (const Fraction& fraction : fractions) values.push_back(scale_to_integer(fraction, scale));
}

}  // namespace percert_check
