// The cells of tables, in text or in a caller's arrays. `cells` needs no alignment or padding.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

namespace percert::simd {

inline constexpr std::size_t text_window_bytes = 64;

/// The count of decimal places that marks a cell as not converted.
inline constexpr std::uint8_t unconverted_cell = 255;

template <class Cell>
struct IntegerCellKernels {
  /// Returns the bitwise OR of x for x >= 0 and of -x - 1 for x < 0 if `Cell` has 64 bits, else 0.
  std::uint64_t (*load_integers)(const char* cells, std::size_t count, std::int64_t* words);
};

struct TableCellKernels {
  /// Bit i is set if text[i] is `character`, for i below `text_window_bytes`.
  std::uint64_t (*find_character)(const char* text, char character);
  /// words[i] = 1 if cells[i] is not 0, else 0.
  void (*load_booleans)(const char* cells, std::size_t count, std::int64_t* words);
  /// Whether all cells are integers, of magnitude below 2^24 for floats and 2^51 for doubles. The
  /// word of any other cell is unspecified.
  bool (*load_integral_floats)(const char* cells, std::size_t count, std::int64_t* words);
  bool (*load_integral_doubles)(const char* cells, std::size_t count, std::int64_t* words);
  /// Finds each double x that is the rounded m / 10^7 for an integer |m| < 10^15, and writes that
  /// quotient as word / 10^places with the fewest places. Others get 0 and `unconverted_cell`.
  void (*load_short_decimals)(const char* cells, std::size_t count, std::int64_t* words,
                              std::uint8_t* decimal_places);
};

}  // namespace percert::simd
