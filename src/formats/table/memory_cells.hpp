// Access to single cells of an in-memory table, and their formatting as file text.
#pragma once

#include <cstring>

#include "percert/memory_table.hpp"

namespace percert::inline formats_module {

inline const char* get_cell_address(const CellArray& cells, std::size_t row, std::size_t column) {
  return static_cast<const char*>(cells.data) +
         static_cast<std::ptrdiff_t>(row) * cells.row_stride +
         static_cast<std::ptrdiff_t>(column) * cells.column_stride;
}

template <class Cell>
Cell load_cell(const char* address) {
  Cell cell;
  std::memcpy(&cell, address, sizeof cell);
  return cell;
}

inline bool is_integer_cell_type(CellType type) {
  return type <= CellType::uint64;
}

/// Calls `visitor` with a zero of the integer type.
template <class Visitor>
auto visit_integer_type(CellType type, const Visitor& visitor) {
  if (type == CellType::int64) return visitor(std::int64_t{});
  if (type == CellType::int32) return visitor(std::int32_t{});
  if (type == CellType::int16) return visitor(std::int16_t{});
  if (type == CellType::int8) return visitor(std::int8_t{});
  if (type == CellType::uint64) return visitor(std::uint64_t{});
  if (type == CellType::uint32) return visitor(std::uint32_t{});
  if (type == CellType::uint16) return visitor(std::uint16_t{});
  return visitor(std::uint8_t{});
}

/// Loads an integer cell as an index. A negative value wraps around, so it is out of range.
inline std::size_t load_index(const CellArray& cells, std::size_t row, std::size_t column = 0) {
  const char* const cell = get_cell_address(cells, row, column);
  const auto load = [&]<class Cell>(Cell) -> std::size_t { return load_cell<Cell>(cell); };
  return visit_integer_type(cells.type, load);
}

struct IndexedBlock {
  const ColumnBlock* block;
  std::size_t first_column;  ///< Its first column in the layout.
};

/// The labels come last.
std::vector<IndexedBlock> index_blocks(const MemoryTable& table);

/// Whether `text` is the formatted value of an infinite float.
inline bool is_infinity_literal(std::string_view text) {
  return text == "∞" || text == "-∞";
}

class CellFormatter {
 public:
  explicit CellFormatter(FloatConversion float_conversion) : float_conversion_(float_conversion) {}

  /// Valid until the next call. In a sparse block, `row` is the entry and `column` is 0.
  std::string_view format_cell(const ColumnBlock& block, std::size_t row, std::size_t column);

 private:
  FloatConversion float_conversion_;
  std::string text_;
};

}  // namespace percert::inline formats_module
