// Staging storage for the rows of a Matrix, before the column scales are known.
//
// A typical cell is a word and a count of decimal places. Rows accumulate in a cache-resident
// buffer and are then packed into blocks at the narrowest width, so a small integer takes one byte.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "matrix/storage.hpp"
#include "numeric/digits.hpp"
#include "numeric/parsed_number.hpp"

namespace percert::inline matrix_module {

/// A count of decimal places. Unlike a character type, it cannot alias other objects.
enum class DecimalPlaces : std::uint8_t { none = 0, out_of_line = 255 };

/// Returns `word_count` uninitialized words of the narrowest width that holds `max_magnitude`.
WordArray allocate_words(std::uint64_t max_magnitude, std::size_t word_count);

struct RowBlock {
  std::size_t row_count = 0;
  /// A cell is word / 10^decimal_places, or out_of_line_values[word] if its entry is `out_of_line`.
  WordArray words;
  UninitializedVector<DecimalPlaces> decimal_places;  ///< Empty if every entry would be `none`.
  std::vector<ParsedNumber> out_of_line_values;
  std::vector<Rational> big_values;
  std::vector<std::size_t> row_ends;  ///< Empty if the block is dense, like `columns`.
  std::vector<std::uint32_t> columns;
  std::uint64_t magnitude_bits = 0;  ///< The bitwise OR of the words' magnitudes.
  std::size_t nonzero_count = 0;

  bool is_sparse() const { return !row_ends.empty(); }
  std::size_t get_cell_count() const;

  /// Sets `words`, `magnitude_bits` and `nonzero_count`.
  void pack_words(std::span<const std::int64_t> wide_words);
  void unpack_words(UninitializedVector<std::int64_t>& wide_words) const;

  DecimalPlaces get_decimal_places(std::size_t index) const {
    return decimal_places.empty() ? DecimalPlaces::none : decimal_places[index];
  }

  /// The cell at `index`, given its unpacked word.
  ParsedNumber get_number(std::size_t index, std::int64_t word) const {
    const DecimalPlaces scale = get_decimal_places(index);
    if (scale == DecimalPlaces::out_of_line) return out_of_line_values[get_magnitude(word)];
    return {.significand = get_magnitude(word),
            .exponent = static_cast<std::int16_t>(-static_cast<int>(scale)),
            .is_negative = word < 0};
  }

  /// Calls visit(column, index) for each cell of `row`, in ascending column order.
  template <class Visit>
  void for_each_cell(std::size_t row, std::size_t column_count, const Visit& visit) const {
    const std::size_t begin = !is_sparse() ? row * column_count : row == 0 ? 0 : row_ends[row - 1];
    const std::size_t end = is_sparse() ? row_ends[row] : begin + column_count;
    if (is_sparse()) {
      for (std::size_t index = begin; index < end; ++index) visit(columns[index], index);
    } else {
      for (std::size_t column = 0; column < column_count; ++column) visit(column, begin + column);
    }
  }
};

/// Packs cells into blocks. A dense writer requires every cell of each row; a sparse writer accepts
/// any subset, in ascending column order.
class RowWriter {
 public:
  explicit RowWriter(bool is_sparse) : is_sparse_(is_sparse) {}

  /// A big `number` must index the list that get_big_values() returns during the current row.
  void add_cell(std::size_t column, const ParsedNumber& number);
  void add_cell(std::size_t column, const Rational& value) {
    add_cell(column, to_parsed_number(value, block_.big_values));
  }
  std::vector<Rational>& get_big_values() { return block_.big_values; }

  /// The destination of a dense writer's next cells. Pass the number written to commit_cells().
  struct CellSlots {
    std::int64_t* words;
    DecimalPlaces* decimal_places;
  };
  CellSlots reserve_cells(std::size_t cell_count) {
    if (cell_count_ + cell_count > words_.size()) grow_buffers(cell_count);
    return {words_.data() + cell_count_, decimal_places_.data() + cell_count_};
  }
  void commit_cells(std::size_t cell_count) { cell_count_ += cell_count; }
  void encode_cell(const ParsedNumber& number, std::int64_t& word, DecimalPlaces& decimal_places) {
    const auto zero_count = static_cast<std::size_t>(std::max<int>(number.exponent, 0));
    const int scale = std::max(-number.exponent, 0);
    std::uint64_t magnitude = 0;
    if (!number.is_big && number.divisor == 1 && zero_count < powers_of_ten.size() &&
        scale < static_cast<int>(DecimalPlaces::out_of_line) &&
        !__builtin_mul_overflow(number.significand, powers_of_ten[zero_count], &magnitude) &&
        magnitude <= (scale == 0 ? max_word : INT64_MAX)) {
      word = apply_sign_flag(magnitude, number.is_negative);
      decimal_places = static_cast<DecimalPlaces>(scale);
    } else {
      word = static_cast<std::int64_t>(block_.out_of_line_values.size());
      decimal_places = DecimalPlaces::out_of_line;
      block_.out_of_line_values.push_back(number);
    }
  }

  void end_row();
  void discard_row();  ///< Discards the cells added since the last end_row().

  std::vector<RowBlock> finish_blocks();

 private:
  void grow_buffers(std::size_t cell_count);
  void flush_block();

  bool is_sparse_;
  UninitializedVector<std::int64_t> words_;
  UninitializedVector<DecimalPlaces> decimal_places_;
  std::size_t cell_count_ = 0;
  std::size_t row_start_ = 0;
  RowBlock block_;
  std::vector<RowBlock> blocks_;
};

}  // namespace percert::inline matrix_module
