// Exact scores of integer rows, and their extremes by class.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"
#include "simd/layout.hpp"

namespace percert::simd {

/// Row i has `width` words from words + i * stride. Kernels read up to `max_vector_bytes` words
/// past the end of a row, and multiply them by the zeros that pad the weights to full vectors.
template <class Word>
struct IntegerRows {
  const Word* words;
  std::size_t stride;
  std::size_t width;
};

/// Every partial sum of a score must fit `Sum`.
template <class Word, class Weight, class Sum>
struct ScoringKernels {
  /// scores[i] = row indices[i] . weights, or row i if `indices` is null, for i below `count`.
  void (*score_rows)(const IntegerRows<Word>& rows, const std::size_t* indices, std::size_t count,
                     const Weight* weights, std::int64_t* scores);
};

inline constexpr std::size_t column_tile_rows = max_vector_bytes;  ///< A tile is column-major.

/// For words of one byte. Every partial sum must fit 32 bits.
template <class Word>
struct ColumnKernels {
  /// sums[i] = the sum over k below `term_count` of factors[k] times cell (i, columns[k]).
  /// `term_count` is even, and `row_count` a multiple of `column_tile_rows`.
  void (*combine_columns)(const Word* tiles, std::size_t width, std::size_t row_count,
                          const std::uint32_t* columns, const std::int16_t* factors,
                          std::size_t term_count, std::int64_t* sums);
};

/// Labels are 0 or 1, and scores and thresholds are at most 2^61 in magnitude.
struct ClassScoreKernels {
  /// The maximum score of label 0 and the minimum of label 1; -2^62 and 2^62 for an empty class.
  std::array<std::int64_t, 2> (*find_class_bounds)(const std::int64_t* scores,
                                                   const std::uint8_t* labels, std::size_t count);
  /// The number of scores that are more than `margin` on their label's side of `threshold`.
  std::size_t (*count_beyond_margin)(const std::int64_t* scores, const std::uint8_t* labels,
                                     std::size_t count, std::int64_t threshold,
                                     std::int64_t margin);
};

}  // namespace percert::simd
