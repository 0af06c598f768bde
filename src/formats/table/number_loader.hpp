// The fast path for an in-memory table: converts a range of built-in numbers to machine words.
#pragma once

#include <cstddef>
#include <cstdint>

#include "matrix/row_block.hpp"
#include "percert/memory_table.hpp"

namespace percert::inline formats_module {

/// Part of a block. In a sparse block, the rows are entries.
struct CellRange {
  const ColumnBlock& block;
  std::size_t first_row;
  std::size_t row_count;
  std::size_t first_column;
  std::size_t column_count;
};

/// As in a RowBlock, but the sentinel in `decimal_places` marks a cell to parse from text.
struct CellTile {
  UninitializedVector<std::int64_t> words;
  UninitializedVector<DecimalPlaces> decimal_places;

  void reset_cells(std::size_t cell_count) {
    words.resize(cell_count);
    decimal_places.assign(cell_count, DecimalPlaces::none);
  }
};

class NumberLoader {
 public:
  explicit NumberLoader(FloatConversion float_conversion) : float_conversion_(float_conversion) {}

  /// Fills the columns from `tile_column` on of a tile that has been reset to `width` columns. A
  /// block of texts yields its codes.
  void load_range(const CellRange& range, CellTile& tile, std::size_t tile_column,
                  std::size_t width);

 private:
  const char* make_contiguous(const CellRange& range);

  FloatConversion float_conversion_;
  UninitializedVector<char> gather_buffer_;
  CellTile scratch_tile_;
};

}  // namespace percert::inline formats_module
