// Number literals, stored without allocation when the significand fits 64 bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "percert/core/error.hpp"
#include "percert/core/numbers.hpp"

namespace percert::inline numeric_module {

/// significand * 10^exponent or significand / divisor, negated if `is_negative`. If `is_big`, the
/// significand is an index into a separate list of rationals. Zero has exponent 0.
struct ParsedNumber {
  std::uint64_t significand = 0;
  std::uint32_t divisor = 1;
  std::int16_t exponent = 0;
  bool is_negative = false;
  bool is_big = false;
};

enum class NumberParseStatus {
  ok,
  not_a_number,
  zero_denominator,
  too_many_digits,
  exponent_too_large
};

struct ScannedNumber {
  NumberParseStatus status = NumberParseStatus::not_a_number;
  std::size_t length = 0;  ///< The number of characters consumed.
  ParsedNumber number;
};

/// Parses a prefix of `text`. A big number is appended to `big_values` unless that is null.
ScannedNumber scan_number(std::string_view text, char decimal_point,
                          std::vector<Rational>* big_values);

/// Like scan_number(), but the number must span all of `text`.
ScannedNumber scan_complete_number(std::string_view text, char decimal_point,
                                   std::vector<Rational>* big_values);

/// Returns the predicate of an error message about the text, such as "is not a number".
std::string describe_parse_status(NumberParseStatus status);
ErrorCode to_error_code(NumberParseStatus status);  ///< That error's code. `status` is not `ok`.

ParsedNumber to_parsed_number(const Rational& value, std::vector<Rational>& big_values);
Rational to_rational(const ParsedNumber& number, const std::vector<Rational>& big_values);

Integer compute_power_of_ten(unsigned exponent);
Rational compute_rational_power_of_ten(long exponent);

}  // namespace percert::inline numeric_module
