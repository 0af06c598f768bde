// The padding that kernels expect of their arrays.
#pragma once

#include <cstddef>

namespace percert {

/// Floating-point kernels step by packs of this many doubles at every vector level, which fixes
/// their order of summation. Their arrays are padded with zeros to a multiple of it.
inline constexpr std::size_t pack_size = 8;

inline constexpr std::size_t max_vector_bytes = 64;  ///< The widest vector of any level.

constexpr std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace percert
