// Sets of rows as bits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

namespace percert::simd {

/// One bit for each of 512 rows.
struct alignas(64) BitSlice {
  static constexpr std::size_t word_count = 8;
  static constexpr std::size_t row_count = 64 * word_count;

  std::array<std::uint64_t, word_count> words{};

  bool at(std::size_t row) const { return (words[row / 64] >> row % 64 & 1) != 0; }
  void set(std::size_t row) { words[row / 64] |= std::uint64_t{1} << row % 64; }
};

/// Each gate adds bits in binary columns, the least significant first, and fires if its last column
/// has a 1. That column must not carry.
struct AdderTrees {
  /// Twice an index into the signals, plus 1 if negated: gate by gate, column by column.
  const std::uint32_t* addends;
  const std::uint32_t* column_sizes;
  const std::size_t* column_counts;  ///< One per gate.
  std::size_t gate_count;
};

struct BitSetKernels {
  /// Writes gate g to signals[first_output + g]. `scratch` has one more slice than the highest
  /// column, carries included.
  void (*evaluate_adder_trees)(const AdderTrees& trees, BitSlice* signals, std::size_t first_output,
                               BitSlice* scratch);
  /// The number of bits in left & (right ^ flip).
  std::size_t (*count_common_bits)(const std::uint64_t* left, const std::uint64_t* right,
                                   std::uint64_t flip, std::size_t word_count);
};

}  // namespace percert::simd
