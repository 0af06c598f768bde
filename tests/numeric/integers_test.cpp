#include "numeric/integers.hpp"

#include "linalg/rational_reconstruction.hpp"
#include "test_support/catch.hpp"
#include "test_support/random.hpp"

using namespace percert;
using namespace percert::testing;

TEST_CASE("rounding goes to the nearest integer, and halves away from zero") {
  for (int value = -40; value <= 40; ++value) {
    for (int divisor = 1; divisor <= 9; ++divisor) {
      const int expected_magnitude = (2 * std::abs(value) + divisor) / (2 * divisor);
      Integer rounded_value = value;
      divide_rounded(rounded_value, divisor);
      REQUIRE(rounded_value == (value < 0 ? -expected_magnitude : expected_magnitude));
      if (divisor != 8) continue;
      Integer shifted_value = value;
      shift_right_rounded(shifted_value, 3);
      REQUIRE(shifted_value == rounded_value);
    }
  }
}

TEST_CASE("find_min_denominator_between matches a linear search") {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    Rational low = random.draw_between(-60, 60);
    low /= random.draw_between(1, 12);
    const Rational high = low + Rational(1) / random.draw_between(1, 200) * (trial % 5 + 1);
    Integer expected_denominator = 1;
    while (compute_floor(low * expected_denominator) + 1 >= high * expected_denominator)
      ++expected_denominator;
    REQUIRE(find_min_denominator_between(low, high) == expected_denominator);
  }
}

TEST_CASE("rational reconstruction recovers a fraction from its residue") {
  Random random(2);
  for (unsigned bit_width = 2; bit_width < 1500; bit_width += 7) {
    const Integer modulus = pow(Integer(8388593), bit_width / 11 + 2);
    const Integer random_numerator = random.draw_integer(bit_width);
    const Rational value(random_numerator, abs(random.draw_integer(bit_width - 1)) + 1);
    Integer inverse;
    if (mpz_invert(get_mpz(inverse), get_mpz(denominator(value)), get_mpz(modulus)) == 0) continue;
    const auto fraction = reconstruct_fraction(numerator(value) * inverse, modulus, bit_width);
    REQUIRE(fraction);
    REQUIRE(fraction->numerator == numerator(value));
    REQUIRE(fraction->denominator == denominator(value));
  }
  CHECK_FALSE(reconstruct_fraction(random.draw_integer(900), pow(Integer(3), 600), 300));
}
