// Rational reconstruction: recovers a fraction from its residue.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "linalg/linear_system.hpp"

namespace percert::inline linalg_module {

struct IntegerFraction {
  Integer numerator;
  Integer denominator;
};

/// Returns the fraction with numerator = residue * denominator (mod modulus) whose numerator and
/// denominator fit `max_bits`, if any. It is unique if `modulus` has over 2 * max_bits + 1 bits.
std::optional<IntegerFraction> reconstruct_fraction(const Integer& residue, const Integer& modulus,
                                                    std::size_t max_bits);

/// `digits` holds the lowest digit of `value_count` numbers in a prime `base` below 2^24, then
/// their next digits, and so on. Returns their fractions with high probability if the expansions
/// are more than twice as long as the numerators and the denominator.
std::optional<FractionVector> reconstruct_fractions(std::span<const std::int32_t> digits,
                                                    std::size_t value_count, std::int64_t base,
                                                    const Control& control);

}  // namespace percert::inline linalg_module
