// SWAR parsing of up to eight decimal digits in one 64-bit word.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace percert::inline numeric_module {

inline constexpr std::array<std::uint64_t, 20> powers_of_ten = [] {
  std::array<std::uint64_t, 20> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

inline bool is_digit(char character) {
  return character >= '0' && character <= '9';
}

/// Branch-free, since the signs in data are unpredictable. `magnitude` must fit 63 bits.
inline std::int64_t apply_sign_flag(std::uint64_t magnitude, bool is_negative) {
  const std::int64_t mask = -static_cast<std::int64_t>(is_negative);
  return (static_cast<std::int64_t>(magnitude) ^ mask) - mask;
}

inline std::uint64_t get_magnitude(std::int64_t word) {
  return static_cast<std::uint64_t>((word ^ (word >> 63)) - (word >> 63));
}

/// Loads eight bytes of `text` in little-endian order, and maps '0' to '9' to the values 0 to 9.
inline std::uint64_t load_digits(const char* text) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, text, sizeof bytes);
  if constexpr (std::endian::native == std::endian::big) bytes = __builtin_bswap64(bytes);
  return bytes ^ 0x3030303030303030;
}

/// Returns the high bit of each non-digit byte. It is valid up to the first non-ASCII byte.
inline std::uint64_t find_non_digits(std::uint64_t bytes) {
  return ((bytes + 0x7676767676767676) | bytes) & 0x8080808080808080;
}

/// Returns the value of eight digits, by merging adjacent groups of one, two and four digits.
inline std::uint64_t parse_eight_digits(std::uint64_t bytes) {
  bytes = ((bytes * (1 + (10 << 8))) >> 8) & 0x00ff00ff00ff00ff;
  bytes = ((bytes * (1 + (100 << 16))) >> 16) & 0x0000ffff0000ffff;
  return (bytes * (1 + (std::uint64_t{10000} << 32))) >> 32;
}

}  // namespace percert::inline numeric_module
