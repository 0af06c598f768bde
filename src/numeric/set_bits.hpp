#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace percert::inline numeric_module {

/// Returns the ascending indices of the set bits of `words`.
inline std::vector<std::size_t> list_set_bits(std::span<const std::uint64_t> words) {
  std::vector<std::size_t> bit_indices;
  for (std::size_t index = 0; index < words.size(); ++index) {
    for (std::uint64_t word = words[index]; word != 0; word &= word - 1) {
      bit_indices.push_back(64 * index + static_cast<std::size_t>(std::countr_zero(word)));
    }
  }
  return bit_indices;
}

inline std::vector<std::size_t> list_set_bits(std::uint64_t mask) {
  return list_set_bits(std::span(&mask, 1));
}

}  // namespace percert::inline numeric_module
