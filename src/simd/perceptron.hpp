// Passes of Rosenblatt's rule over signed rows a_i. Row i is misclassified if its score,
// weights . a_i + offset_i, is negative, and an update adds it to the weights. The caller bounds
// the number of updates so that nothing overflows.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"
#include "simd/scoring.hpp"

namespace percert::simd {

/// A part of an epoch. A kernel advances it until `position` is `end` or no update remains.
struct RowPass {
  const std::size_t* order = nullptr;  ///< The row at each position; null for the natural order.
  std::size_t position = 0;
  std::size_t end = 0;
  /// Where the next misclassified row is recorded, and how many more may be.
  std::size_t* misclassified = nullptr;
  std::uint64_t remaining_updates = 0;
  bool learn = true;  ///< Whether misclassified rows also update the weights.

  bool is_finished() const { return position == end || remaining_updates == 0; }
  std::size_t get_row() const { return order != nullptr ? order[position] : position; }
  /// Records the row at `position` as misclassified, and moves past it.
  void record_mistake(std::size_t row) {
    *misclassified++ = row;
    --remaining_updates;
    ++position;
  }
};

template <class Word, class Sum>
struct PrimalRows {
  IntegerRows<Word> rows;
  const Sum* offsets;
  const Sum* sign_masks;  ///< Only for unsigned words: -1 if a_i is the negated row, else 0.
};

/// Keeps the weights, and takes one dot product for each row.
template <class Word, class Weight, class Sum>
struct PrimalKernels {
  void (*run_pass)(const PrimalRows<Word, Sum>& table, Weight* weights, RowPass& pass);
};

/// Scores and Gram rows are padded with zeros to a multiple of this.
inline constexpr std::size_t gram_group_size = 64;

/// Keeps the scores. An update with row i adds row i of the Gram matrix to them.
template <class Score, class Entry>
struct GramKernels {
  /// Also stops, unfinished, at an update whose entry of `gram_rows` is null.
  void (*run_pass)(const Entry* const* gram_rows, Score* scores, std::size_t count, RowPass& pass);
};

inline constexpr std::size_t filter_group_size = 16;  ///< Rows stored together, column by column.

/// Rows of 64-bit entries, with their leading bits. The filter score of row i is
///   floor(sum of short_entry[i][j] * (weights[j] >> weight_shift) / 2^32) + short_offsets[i].
/// The row is correct if that is at least `error_bound`, misclassified if it is below
/// -error_bound, and otherwise uncertain.
struct FilteredRows {
  const std::int64_t* entries;  ///< Row-major, zero-padded to `stride`, a multiple of `pack_size`.
  std::size_t stride;
  std::size_t width;
  const std::int32_t* short_entries;  ///< In groups, zero-padded to full groups like the offsets.
  const std::int32_t* short_offsets;
  int weight_shift;
  std::int32_t error_bound;
};

struct FilterKernels {
  /// For the rows' own order. Also stops, unfinished, at an uncertain row. `weights` and `scratch`
  /// have `stride` entries, and each weight must fit 32 bits after its shift.
  void (*run_pass)(const FilteredRows& rows, std::int64_t* weights, std::int64_t* scratch,
                   RowPass& pass);
};

/// The norms that bound the number of safe updates. Arrays are padded with zeros to full vectors.
template <class Value>
struct NormKernels {
  /// The maximum of x for x >= 0 and of -x - 1 for x < 0.
  Value (*find_max_magnitude)(const Value* values, std::size_t count);
  /// The sum must be below 2^63, and no value the minimum of its type. Null for 64-bit values.
  std::int64_t (*sum_squares)(const Value* values, std::size_t count);
};

}  // namespace percert::simd
