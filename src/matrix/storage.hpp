// The internal representation of a Matrix.
//
// Each column has its own scale, step / denominator, and each cell is an integer word times that
// scale. If a column's values do not all fit 62 bits at one scale (full-precision doubles, many
// different denominators, a cell of 400 digits), the column is "rounded": each word has an error
// below 1, and the inexact cells store their exact values separately. So kernels always run on
// words, and memory is linear in the input size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "percert/core/numbers.hpp"
#include "support/buffer.hpp"

namespace percert::inline matrix_module {

/// The maximum magnitude of a word, chosen so that the difference of two words fits 64 bits.
inline constexpr std::int64_t max_word = (std::int64_t{1} << 62) - 1;

/// The number of zero words after the last row, so that a kernel may load full vectors.
inline constexpr std::size_t word_padding = 64;

/// Words at one of the four machine widths.
using WordArray =
    std::variant<UninitializedVector<std::int8_t>, UninitializedVector<std::int16_t>,
                 UninitializedVector<std::int32_t>, UninitializedVector<std::int64_t>>;

struct ColumnScale {
  Integer step = 1;  ///< Positive. A word w represents w * step / denominator.
  /// The minimum and maximum word of the column, including the implicit zeros of a sparse matrix.
  std::int64_t min_value = 0;
  std::int64_t max_value = 0;
  bool is_rounded = false;  ///< Whether some cell of the column is a RoundedCell.

  std::int64_t get_max_magnitude() const { return max_value > -min_value ? max_value : -min_value; }
};

/// The exact value of a cell whose word is rounded: significand * 10^exponent, negated if
/// `is_negative`; or big_values[significand] if `is_big`.
struct RoundedCell {
  std::uint64_t significand;
  std::uint32_t column;
  std::int16_t exponent;
  bool is_negative;
  bool is_big;
};

struct MatrixStorage {
  std::size_t row_count = 0;
  std::vector<ColumnScale> columns;
  Integer denominator = 1;

  /// Row-major, at the narrowest width that also holds their negatives, then `word_padding` zeros.
  WordArray words;

  /// Empty if dense. If sparse (CSR), row i has the words from row_starts[i] to row_starts[i + 1],
  /// in the ascending columns given by word_columns; its other words are 0.
  std::vector<std::size_t> row_starts;
  std::vector<std::uint32_t> word_columns;

  /// Empty if no column is rounded; else the same layout as sparse words.
  std::vector<std::size_t> rounded_starts;
  std::vector<RoundedCell> rounded_cells;
  std::vector<Rational> big_values;

  bool is_sparse() const { return !row_starts.empty(); }

  /// Calls visit(column, word) for each stored word of `row`, in ascending column order.
  template <class Visit>
  void for_each_word(std::size_t row, const Visit& visit) const {
    const auto visit_row = [&](const auto& buffer) {
      if (is_sparse()) {
        for (std::size_t offset = row_starts[row]; offset < row_starts[row + 1]; ++offset) {
          visit(std::size_t{word_columns[offset]}, std::int64_t{buffer[offset]});
        }
      } else {
        const std::size_t column_count = columns.size();
        const auto* row_words = buffer.data() + row * column_count;
        for (std::size_t column = 0; column < column_count; ++column) {
          visit(column, std::int64_t{row_words[column]});
        }
      }
    };
    std::visit(visit_row, words);
  }

  /// Returns the rounded cells of `row`, in ascending column order.
  std::span<const RoundedCell> get_rounded_cells(std::size_t row) const {
    if (rounded_starts.empty()) return {};
    const RoundedCell* const cells = rounded_cells.data();
    return {cells + rounded_starts[row], cells + rounded_starts[row + 1]};
  }

  /// Visits the exact values of `row` in ascending column order: visit_word(column, word) for each
  /// exact stored word, and visit_rounded(cell) for each rounded cell.
  template <class OnWord, class OnRounded>
  void for_each_cell(std::size_t row, const OnWord& visit_word,
                     const OnRounded& visit_rounded) const {
    const std::span<const RoundedCell> cells = get_rounded_cells(row);
    if (cells.empty()) return for_each_word(row, visit_word);
    auto next_cell = cells.begin();
    for_each_word(row, [&](std::size_t column, std::int64_t word) {
      while (next_cell != cells.end() && next_cell->column < column) visit_rounded(*next_cell++);
      if (next_cell == cells.end() || next_cell->column > column) visit_word(column, word);
    });
    while (next_cell != cells.end()) visit_rounded(*next_cell++);
  }

  Rational get_exact_value(const RoundedCell& cell) const;
};

/// Returns the exact value of `cell`, divided by the scale of its column.
inline Rational get_scaled_cell_value(const MatrixStorage& storage, const RoundedCell& cell) {
  return storage.get_exact_value(cell) * storage.denominator / storage.columns[cell.column].step;
}

}  // namespace percert::inline matrix_module
