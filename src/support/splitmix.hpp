// The SplitMix64 generator (Steele, Lea and Flood), which is reproducible across platforms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

namespace percert::inline support_module {

struct SplitMix {
  std::uint64_t state = 0;

  std::uint64_t draw_bits() {
    std::uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  /// Returns a value in [0, bound).
  std::size_t draw_below(std::size_t bound) {
    return static_cast<std::size_t>((__uint128_t{draw_bits()} * bound) >> 64);
  }

  /// Writes a random permutation of 0, 1, ..., as the certificate format specifies.
  void fill_permutation(std::span<std::size_t> permutation) {
    std::iota(permutation.begin(), permutation.end(), std::size_t{0});
    for (std::size_t prefix_size = permutation.size(); prefix_size > 1; --prefix_size) {
      std::swap(permutation[prefix_size - 1], permutation[draw_below(prefix_size)]);
    }
  }
};

}  // namespace percert::inline support_module
