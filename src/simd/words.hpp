// Conversions and statistics of the integer words that a matrix stores. No padding is needed.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

namespace percert::simd {

template <class Word>
struct WordKernels {
  /// Each value must fit `Word`.
  void (*narrow_words)(const std::int64_t* values, std::size_t count, Word* words);
  /// Copies the rows at `indices` of a matrix with `width` columns, negating those whose label is 0
  /// unless `labels` is null. Extends each column's range in `minima` and `maxima`.
  void (*copy_signed_rows)(const Word* words, std::size_t width, const std::size_t* indices,
                           std::size_t count, const std::uint8_t* labels, Word* copies,
                           Word* minima, Word* maxima);
  /// Adds word - centre, and its square, to each column's sums, for the rows at `indices` in turn.
  /// The centres are in the range of `Word`.
  void (*accumulate_moments)(const Word* words, std::size_t width, const std::size_t* indices,
                             std::size_t count, const std::int64_t* centres, double* sums,
                             double* squares);
  /// values[j] = (words[j] - centres[j]) * factors[j]
  void (*standardize_row)(const Word* words, std::size_t width, const std::int64_t* centres,
                          const double* factors, double* values);
  /// values[j] = words[j] * factors[j] * sign, which must fit. `sign` is 1 or -1.
  void (*scale_row)(const Word* words, std::size_t width, const std::int32_t* factors,
                    std::int32_t sign, std::int32_t* values);
  /// words[j] = the low bits of values[j] * sign
  void (*narrow_row)(const std::int32_t* values, std::size_t width, std::int32_t sign, Word* words);
};

struct MagnitudeSummary {
  std::uint64_t magnitude_bits;  ///< The bitwise OR of the magnitudes.
  std::size_t nonzero_count;
};

struct RowSummary {
  std::uint64_t fingerprint;  ///< row . keys, modulo 2^64.
  std::int64_t squared_norm;
  std::size_t nonzero_count;
};

struct SummaryKernels {
  MagnitudeSummary (*summarize_words)(const std::int64_t* values, std::size_t count);
  /// The squared norm must be below 2^63.
  RowSummary (*summarize_row)(const std::int32_t* values, const std::int32_t* keys,
                              std::size_t width);
  /// sums[j] += values[j] * factor
  void (*add_scaled_row)(const std::int32_t* values, std::size_t width, std::int32_t factor,
                         std::int64_t* sums);
};

}  // namespace percert::simd
