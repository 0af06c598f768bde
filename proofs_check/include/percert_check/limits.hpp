// A certificate that exceeds one of these limits gets no verdict. A test checks
// docs/reference/limits.md against this file.
#pragma once

#include <cstdint>

namespace percert_check::limits {

inline constexpr std::uint64_t nesting = 64;
inline constexpr std::uint64_t features = 4'000'000'000;
inline constexpr std::uint64_t number_characters = 10'000'000;
inline constexpr std::uint64_t exponent = 1'000'000;
// A short exponent represents many digits, and arithmetic on those can take quadratic time. So all
// exponents above `usual_exponent` share one budget for the sum of their squares.
inline constexpr std::uint64_t usual_exponent = 20'000;
inline constexpr std::uint64_t squared_exponents = 100'000'000'000'000;
// Of numbers that are scaled to a common denominator: a unit's weights, or a replay's rows.
inline constexpr std::uint64_t number_bytes = std::uint64_t{8} << 30;
inline constexpr std::uint64_t replay_steps = 100'000'000'000'000;
inline constexpr std::uint64_t order = 1'000;
// For an order's conflict, and for a cover of a truth table.
inline constexpr std::uint64_t product_steps = 10'000'000'000;
inline constexpr std::uint64_t independent_rows = 5'000;
inline constexpr std::uint64_t game_voters = 62;
// The distinct coalition weights of half of one game's voters.
inline constexpr std::uint64_t game_sums = 1'000'000;
inline constexpr std::uint64_t joined_voters = 32;
inline constexpr std::uint64_t joined_games = 16;

}  // namespace percert_check::limits
