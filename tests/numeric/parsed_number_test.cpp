#include <random>
#include <string>

#include "numeric/parsed_number.hpp"
#include "support/limits.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"

using namespace percert;

TEST_CASE("numbers are read exactly as written") {
  CHECK(parse_number("-3") == -3);
  CHECK(parse_number("+010") == 10);
  CHECK(parse_number(".5") == Rational(1, 2));
  CHECK(parse_number("1.") == 1);
  CHECK(parse_number("-0.0e5") == 0);
  CHECK(parse_number("-14/04") == Rational(-7, 2));
  CHECK(parse_number("1.5E+3") == 1500);
  CHECK(parse_number("1e-400") * compute_power_of_ten(400) == 1);
  CHECK(parse_number("18446744073709551616") == Rational(Integer(1) << 64));
  CHECK(parse_number("-1/4294967296") * (Integer(1) << 32) == -1);
  CHECK(parse_number("0." + std::string(40000, '0') + "1") * compute_power_of_ten(40001) == 1);
}

TEST_CASE("random decimals agree with digit-by-digit arithmetic") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    const unsigned digit_count = 1 + random() % 26;
    const unsigned point_position = random() % (digit_count + 1);
    std::string text = "-";
    Rational expected = 0;
    for (unsigned index = 0; index < digit_count; ++index) {
      const unsigned digit = random() % 3 == 0 ? 0 : random() % 10;
      text += (index == point_position ? "." : "") + std::to_string(digit);
      expected = expected * 10 - digit;
    }
    const unsigned exponent = random() % 30;
    expected *= Rational(compute_power_of_ten(exponent),
                         compute_power_of_ten(digit_count - point_position));
    REQUIRE(parse_number(text + "e" + std::to_string(exponent)) == expected);
  }
}

TEST_CASE("malformed and oversized number literals throw InputError") {
  const auto get_parse_error_code = [](std::string_view text) {
    return testing::get_error_code([&] { parse_number(text); });
  };
  for (const char* text : {"", "-", ".", "e5", "1e", "1e+", "+-1", "1 ", "1,5", "0x10", "1/", "/2",
                           "1/-2", "1.5/2", "1/2/3", "inf"}) {
    CAPTURE(text);
    CHECK(get_parse_error_code(text) == "syntax_error");
  }
  CHECK(get_parse_error_code("1/0") == "invalid_value");
  for (const char* text : {"1e10000", "1e-99999999999", "0x1p10000"}) {
    CHECK(get_parse_error_code(text) == "limit_exceeded");
  }
  CHECK(parse_number(std::string(limits::digits, '9')) + 1 == compute_power_of_ten(limits::digits));
  CHECK(get_parse_error_code(std::string(limits::digits + 1, '9')) == "limit_exceeded");
}
