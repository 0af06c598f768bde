#include "linalg/number_conversion.hpp"

#include <algorithm>

#include "numeric/parsed_number.hpp"

namespace percert::inline linalg_module {

std::size_t get_max_limb_count(const std::vector<Integer>& values) {
  std::size_t limb_count = 1;
  for (const Integer& value : values) limb_count = std::max(limb_count, mpz_size(get_mpz(value)));
  return limb_count;
}

FractionVector to_fraction_vector(const std::vector<Rational>& values) {
  const Integer shared_denominator = compute_common_denominator(values);
  return {scale_to_integers(values, shared_denominator), shared_denominator};
}

FractionVector operator+(FractionVector left, const FractionVector& right) {
  for (std::size_t j = 0; j < left.numerators.size(); ++j) {
    left.numerators[j] *= right.denominator;
    add_product(left.numerators[j], right.numerators[j], left.denominator);
  }
  left.denominator *= right.denominator;
  return left;
}

Rational round_to_significant_digits(const Rational& value, long digit_count, bool rounds_up) {
  const auto count_digits = [](const Integer& integer) {
    return static_cast<long>(mpz_sizeinbase(get_mpz(integer), 10));
  };
  long leading_exponent = count_digits(numerator(value)) - count_digits(denominator(value)) + 1;
  while (compute_rational_power_of_ten(leading_exponent) > value) --leading_exponent;
  const Rational quantum = compute_rational_power_of_ten(leading_exponent + 1 - digit_count);
  return quantum * (rounds_up ? -compute_floor(-value / quantum) : compute_floor(value / quantum));
}

}  // namespace percert::inline linalg_module
