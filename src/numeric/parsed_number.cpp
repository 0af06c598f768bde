#include "numeric/parsed_number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <limits>
#include <optional>

#include "numeric/digits.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline numeric_module {
namespace {

/// Any 19 digits fit 64 bits, and any 9 fit 32.
constexpr std::size_t max_word_digits = 19;
constexpr std::size_t max_divisor_digits = 9;

[[gnu::always_inline]] inline bool skip_character(std::string_view& text, char character) {
  const bool is_present = !text.empty() && text.front() == character;
  text.remove_prefix(is_present ? 1 : 0);
  return is_present;
}

/// Consumes an optional sign, and returns whether it is a minus.
bool consume_sign(std::string_view& text) {
  if (text.empty()) return false;
  const bool is_negative = text.front() == '-';
  text.remove_prefix(std::size_t{is_negative} + std::size_t{text.front() == '+'});
  return is_negative;
}

[[gnu::always_inline]] inline std::string_view consume_digits(std::string_view& text) {
  std::size_t digit_count = 0;
  std::uint64_t non_digit_mask = 0;
  while (non_digit_mask == 0 && digit_count + 8 <= text.size()) {
    non_digit_mask = find_non_digits(load_digits(text.data() + digit_count));
    digit_count += static_cast<std::size_t>(std::countr_zero(non_digit_mask)) / 8;
  }
  while (non_digit_mask == 0 && digit_count < text.size() && is_digit(text[digit_count]))
    ++digit_count;
  const std::string_view digits(text.data(), digit_count);
  text.remove_prefix(digit_count);
  return digits;
}

void strip_leading_zeros(std::string_view& digits) {
  while (!digits.empty() && digits.front() == '0') digits.remove_prefix(1);
}

int strip_trailing_zeros(std::string_view& digits) {
  int zero_count = 0;
  for (; !digits.empty() && digits.back() == '0'; ++zero_count) digits.remove_suffix(1);
  return zero_count;
}

/// Appends up to `max_word_digits` digits to `value`.
[[gnu::always_inline]] inline std::uint64_t append_digits(std::uint64_t value,
                                                          std::string_view digits) {
  if (digits.size() < 8) {
    for (const char digit : digits) value = value * 10 + static_cast<std::uint64_t>(digit - '0');
    return value;
  }
  // The first eight digits, then two overlapping loads that are masked to the unread digits.
  value = value * powers_of_ten[8] + parse_eight_digits(load_digits(digits.data()));
  const std::size_t middle_count = std::min<std::size_t>(digits.size() - 8, 8);
  const auto append_suffix = [&](std::size_t end_index, std::size_t digit_count) {
    const std::uint64_t mask = ~(~std::uint64_t{0} >> 4 * digit_count >> 4 * digit_count);
    value = value * powers_of_ten[digit_count] +
            parse_eight_digits(load_digits(&digits[end_index - 8]) & mask);
  };
  append_suffix(8 + middle_count, middle_count);
  append_suffix(digits.size(), digits.size() - 8 - middle_count);
  return value;
}

Integer concatenate_digits(std::string_view high_digits, std::string_view low_digits = {}) {
  Integer value;
  mpz_set_str(value.backend().data(), fmt::format("0{}{}", high_digits, low_digits).c_str(), 10);
  return value;
}

Rational scale_by_power_of_ten(const Integer& digits, int exponent) {
  const Integer power = compute_power_of_ten(static_cast<unsigned>(std::abs(exponent)));
  return exponent < 0 ? Rational(digits, power) : Rational(digits * power);
}

NumberParseStatus parse_fraction_digits(std::string_view dividend, std::string_view divisor,
                                        ParsedNumber& number, std::vector<Rational>* big_values) {
  using enum NumberParseStatus;
  if (dividend.size() + divisor.size() > limits::digits) return too_many_digits;
  strip_leading_zeros(divisor);
  if (divisor.empty()) return zero_denominator;
  if (dividend.size() <= max_word_digits && divisor.size() <= max_divisor_digits) {
    number.significand = append_digits(0, dividend);
    if (number.significand != 0)
      number.divisor = static_cast<std::uint32_t>(append_digits(0, divisor));
  } else if (big_values != nullptr) {
    const Rational magnitude(concatenate_digits(dividend), concatenate_digits(divisor));
    number = to_parsed_number(number.is_negative ? -magnitude : magnitude, *big_values);
  }
  return ok;
}

NumberParseStatus parse_decimal_digits(std::string_view integer_digits,
                                       std::string_view fraction_digits, int exponent,
                                       ParsedNumber& number, std::vector<Rational>* big_values) {
  using enum NumberParseStatus;
  if (integer_digits.size() + fraction_digits.size() > limits::digits) return too_many_digits;
  if (std::abs(exponent) > limits::exponent) return exponent_too_large;
  strip_trailing_zeros(fraction_digits);
  exponent += fraction_digits.empty() ? strip_trailing_zeros(integer_digits)
                                      : -static_cast<int>(fraction_digits.size());
  if (integer_digits.size() + fraction_digits.size() > max_word_digits) {
    strip_leading_zeros(integer_digits);
    if (integer_digits.empty()) strip_leading_zeros(fraction_digits);
  }
  if (integer_digits.empty() && fraction_digits.empty()) return ok;
  if (integer_digits.size() + fraction_digits.size() <= max_word_digits &&
      std::abs(exponent) <= std::numeric_limits<std::int16_t>::max()) {
    number.significand = append_digits(append_digits(0, integer_digits), fraction_digits);
    number.exponent = static_cast<std::int16_t>(exponent);
  } else if (big_values != nullptr) {
    const Rational magnitude =
        scale_by_power_of_ten(concatenate_digits(integer_digits, fraction_digits), exponent);
    number = to_parsed_number(number.is_negative ? -magnitude : magnitude, *big_values);
  }
  return ok;
}

/// Consumes an optional exponent such as "e-12", saturating at limits::exponent + 1.
int consume_exponent(std::string_view& text) {
  std::string_view remainder = text;
  if (!skip_character(remainder, 'e') && !skip_character(remainder, 'E')) return 0;
  const bool is_negative = consume_sign(remainder);
  int magnitude = 0;
  for (; !remainder.empty() && is_digit(remainder.front()); text = remainder) {
    magnitude = std::min(magnitude * 10 + (remainder.front() - '0'), limits::exponent + 1);
    remainder.remove_prefix(1);
  }
  return is_negative ? -magnitude : magnitude;
}

}  // namespace

ScannedNumber scan_number(std::string_view text, char decimal_point,
                          std::vector<Rational>* big_values) {
  ScannedNumber scan_result;
  std::string_view remainder = text;
  scan_result.number.is_negative = consume_sign(remainder);
  const std::string_view integer_digits = consume_digits(remainder);
  if (!integer_digits.empty() && skip_character(remainder, '/')) {
    const std::string_view divisor = consume_digits(remainder);
    if (divisor.empty()) return scan_result;
    scan_result.status =
        parse_fraction_digits(integer_digits, divisor, scan_result.number, big_values);
  } else {
    const auto fraction_digits =
        skip_character(remainder, decimal_point) ? consume_digits(remainder) : "";
    if (integer_digits.empty() && fraction_digits.empty()) return scan_result;
    const int exponent = consume_exponent(remainder);
    scan_result.status = parse_decimal_digits(integer_digits, fraction_digits, exponent,
                                              scan_result.number, big_values);
  }
  scan_result.length = text.size() - remainder.size();
  return scan_result;
}

ScannedNumber scan_complete_number(std::string_view text, char decimal_point,
                                   std::vector<Rational>* big_values) {
  const ScannedNumber scan_result = scan_number(text, decimal_point, big_values);
  return scan_result.length == text.size() ? scan_result : ScannedNumber{};
}

ErrorCode to_error_code(NumberParseStatus status) {
  using enum NumberParseStatus;
  if (status == not_a_number) return ErrorCode::syntax_error;
  return status == zero_denominator ? ErrorCode::invalid_value : ErrorCode::limit_exceeded;
}

std::string describe_parse_status(NumberParseStatus status) {
  using enum NumberParseStatus;
  if (status == zero_denominator) return "has a zero denominator";
  if (status == too_many_digits)
    return fmt::format("exceeds the limit of {} digits", limits::digits);
  if (status == exponent_too_large)
    return fmt::format("exceeds the exponent limit of {}", limits::exponent);
  return status == ok ? "is a number" : "is not a number";
}

ParsedNumber to_parsed_number(const Rational& value, std::vector<Rational>& big_values) {
  const mpz_srcptr value_numerator = mpq_numref(value.backend().data());
  const mpz_srcptr value_denominator = mpq_denref(value.backend().data());
  if (mpz_sizeinbase(value_numerator, 2) <= std::numeric_limits<unsigned long>::digits &&
      mpz_sizeinbase(value_denominator, 2) <= 32) {
    return {.significand = mpz_get_ui(value_numerator),
            .divisor = static_cast<std::uint32_t>(mpz_get_ui(value_denominator)),
            .is_negative = mpz_sgn(value_numerator) < 0};
  }
  big_values.push_back(value);
  return {.significand = big_values.size() - 1, .is_big = true};
}

Rational to_rational(const ParsedNumber& number, const std::vector<Rational>& big_values) {
  if (number.is_big) return big_values[number.significand];
  const Integer digits = Integer(number.significand) * (number.is_negative ? -1 : 1);
  if (number.divisor != 1) return {digits, Integer(number.divisor)};
  return number.exponent == 0 ? Rational(digits) : scale_by_power_of_ten(digits, number.exponent);
}

Rational compute_rational_power_of_ten(long exponent) {
  return scale_by_power_of_ten(1, static_cast<int>(exponent));
}

Integer compute_power_of_ten(unsigned exponent) {
  Integer power;
  mpz_ui_pow_ui(power.backend().data(), 10, exponent);
  return power;
}

namespace {

[[noreturn]] void throw_parse_error(std::string_view text, NumberParseStatus status) {
  throw_input_error(to_error_code(status), "{} {}", quote_text(text),
                    describe_parse_status(status));
}

/// Parses the format of C's "%a" and Python's float.hex(), such as "-0x1.8p-3".
std::optional<Rational> parse_hex_float(std::string_view text) {
  std::string_view remainder = text;
  const bool is_negative = consume_sign(remainder);
  if (!remainder.starts_with("0x") && !remainder.starts_with("0X")) return std::nullopt;
  remainder.remove_prefix(2);
  const auto consume_hex_digits = [&] {
    const auto prefix = remainder.substr(0, remainder.find_first_not_of("0123456789abcdefABCDEF"));
    remainder.remove_prefix(prefix.size());
    return prefix;
  };
  std::string digits(consume_hex_digits());
  const auto fraction_digits = skip_character(remainder, '.') ? consume_hex_digits() : "";
  digits += fraction_digits;
  if (digits.empty() || !(skip_character(remainder, 'p') || skip_character(remainder, 'P')))
    return std::nullopt;
  const bool is_exponent_negative = consume_sign(remainder);
  const std::string_view exponent_digits = consume_digits(remainder);
  if (exponent_digits.empty() || !remainder.empty()) return std::nullopt;
  long exponent = LONG_MAX;
  std::from_chars(exponent_digits.data(), text.data() + text.size(), exponent);
  if (exponent > limits::exponent) throw_parse_error(text, NumberParseStatus::exponent_too_large);
  if (digits.size() > limits::digits) throw_parse_error(text, NumberParseStatus::too_many_digits);
  exponent = (is_exponent_negative ? -exponent : exponent) - 4 * std::ssize(fraction_digits);
  const Integer significand = Integer("0x" + digits) * (is_negative ? -1 : 1);
  return exponent < 0 ? Rational(significand, Integer(1) << -exponent)
                      : Rational(significand << exponent);
}

}  // namespace

Rational parse_number(std::string_view text) {
  std::vector<Rational> big_values;
  const ScannedNumber scan_result = scan_complete_number(text, '.', &big_values);
  if (scan_result.status == NumberParseStatus::ok)
    return to_rational(scan_result.number, big_values);
  if (std::optional<Rational> value = parse_hex_float(text)) return std::move(*value);
  throw_parse_error(text, scan_result.status);
}

}  // namespace percert::inline numeric_module
