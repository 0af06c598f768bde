/// @file
/// In-memory tables, which every reader accepts through InputSource::of_table.
///
/// A table is read like the equivalent CSV file, with the same options except those for text
/// syntax. The cells are borrowed until the reader returns; the Dataset owns its data.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "percert/core/numbers.hpp"

namespace percert::inline formats_module {

/// The element type of a CellArray.
enum class CellType : std::uint8_t {
  int8,     ///< std::int8_t
  int16,    ///< std::int16_t
  int32,    ///< std::int32_t
  int64,    ///< std::int64_t
  uint8,    ///< std::uint8_t
  uint16,   ///< std::uint16_t
  uint32,   ///< std::uint32_t
  uint64,   ///< std::uint64_t
  boolean,  ///< bool
  float32,  ///< float
  float64,  ///< double
  rational  ///< Rational
};

/// Returns the integer type with `byte_count` bytes: 1, 2, 4 or 8.
constexpr CellType get_integer_cell_type(std::size_t byte_count, bool is_signed) {
  return static_cast<CellType>(std::countr_zero(byte_count) + (is_signed ? 0 : 4));
}

/// Returns the CellType of the C++ type `Cell`.
template <class Cell>
constexpr CellType get_cell_type() {
  if constexpr (std::is_same_v<Cell, bool>) {
    return CellType::boolean;
  } else if constexpr (std::is_integral_v<Cell>) {
    return get_integer_cell_type(sizeof(Cell), std::is_signed_v<Cell>);
  } else if constexpr (std::is_same_v<Cell, Rational>) {
    return CellType::rational;
  } else {
    static_assert(std::is_same_v<Cell, float> || std::is_same_v<Cell, double>);
    return std::is_same_v<Cell, float> ? CellType::float32 : CellType::float64;
  }
}

/// A strided view of cells in native byte order. Built-in types need no alignment.
struct CellArray {
  const void* data = nullptr;        ///< The first cell.
  CellType type = CellType::int8;    ///< The element type.
  std::ptrdiff_t row_stride = 0;     ///< In bytes; may be negative.
  std::ptrdiff_t column_stride = 0;  ///< In bytes; may be negative.

  /// Creates a view of a contiguous row-major array.
  template <class Cell>
  static CellArray from_row_major(const Cell* cells, std::size_t column_count = 1) {
    return {cells, get_cell_type<Cell>(), static_cast<std::ptrdiff_t>(column_count * sizeof(Cell)),
            sizeof(Cell)};
  }
};

/// Adjacent columns of one type.
struct ColumnBlock {
  std::size_t row_count = 0;     ///< The number of rows.
  std::size_t column_count = 0;  ///< The number of columns.
  CellArray cells = {};          ///< The values, or the codes of `texts`.
  CellArray missing_mask = {};   ///< Optional booleans, true where missing. NaN is also missing.

  /// If nonempty, the cells are signed indices into this list, or -1 for a missing cell. Each text
  /// is parsed as in a file, so "7/2" is a number and "NA" is missing.
  std::vector<std::string> texts = {};
  /// Whether the columns are categorical whatever their values; see TableOptions::categorical.
  bool is_categorical = false;

  /// If set, the block is in compressed sparse row format: `cells`, `missing_mask` and `indices`
  /// are single columns of `entry_count` cells, and row i has the entries from row_starts[i] to
  /// row_starts[i + 1]. Its other cells are 0.
  CellArray row_starts = {};
  CellArray indices = {};       ///< Each entry's zero-based column, ascending within a row.
  std::size_t entry_count = 0;  ///< The number of stored entries of a sparse block.

  std::shared_ptr<const void> owner = {};  ///< Keeps the borrowed storage alive.
  /// With `is_categorical`: whether `texts` are the declared levels, in order, as in a pandas
  /// Categorical. The first is the reference level, and "NA" is an ordinary level.
  bool texts_are_levels = false;

  /// Returns whether the block is in compressed sparse row format.
  bool is_sparse() const { return row_starts.data != nullptr; }

  /// Creates a block that borrows the contiguous row-major array `values`.
  template <class Cell>
  static ColumnBlock from_dense(const Cell* values, std::size_t value_row_count,
                                std::size_t width = 1) {
    return {value_row_count, width, CellArray::from_row_major(values, width)};
  }
  /// Creates a single column that owns `values`.
  static ColumnBlock from_texts(std::vector<std::string> values);
};

/// How a floating-point cell becomes an exact number.
enum class FloatConversion : std::uint8_t {
  decimal,  ///< The shortest decimal that round-trips: 0.1 is 1/10.
  /// The exact binary value.
  binary
};

/// A table of borrowed column blocks.
struct MemoryTable {
  std::vector<ColumnBlock> blocks;  ///< From left to right. All blocks have the same row count.
  std::vector<std::string> column_names;  ///< One name for each column, or empty.
  std::vector<ColumnBlock> labels;  ///< Separate label columns; if any, `blocks` has no labels.
  std::vector<std::string> label_names;  ///< The default names are y, or y1, y2, ...
  FloatConversion float_conversion = FloatConversion::decimal;  ///< For all floating-point cells.
};

/// Formats `value` as an element of ColumnBlock::texts.
std::string format_float_cell(double value, FloatConversion float_conversion);

/// Formats a position for an error message: "row 4 (index 3)" for `noun` "row" and `index` 3.
std::string format_position(std::string_view noun, std::size_t index);

}  // namespace percert::inline formats_module
