// Rows are loaded in tiles that fit in cache. A tile with only machine-word numbers and valid
// labels becomes a block directly. Any other cell is formatted as in a file and passed to the
// collector, so that both readers interpret it identically.
#include "formats/table/memory_cells.hpp"
#include "formats/table/number_loader.hpp"
#include "formats/table/row_readers.hpp"
#include "support/parallel.hpp"

namespace percert::inline formats_module {
namespace {

constexpr std::size_t tile_cells = 4096;
constexpr std::size_t chunk_cells = std::size_t{1} << 17;

/// Adjacent numeric columns of one block, or any other single column.
struct ColumnRange {
  const ColumnBlock* block;
  std::size_t block_column;  ///< Its first column in the block, and in the layout.
  std::size_t layout_column;
  std::size_t column_count = 1;
};
using ColumnRanges = std::vector<ColumnRange>;

ColumnRanges find_column_ranges(std::span<const IndexedBlock> blocks, const TableLayout& layout) {
  ColumnRanges column_ranges;
  for (const auto [block, first_column] : blocks) {
    for (std::size_t index = 0; index < block->column_count; ++index) {
      const TableColumn* const column = &layout.columns[first_column + index];
      if (column->is_number() && index != 0 && column[-1].is_number()) {
        ++column_ranges.back().column_count;
      } else if (!column->is_ignored()) {
        column_ranges.push_back({block, index, first_column + index});
      }
    }
  }
  return column_ranges;
}

class MemoryRowReader {
 public:
  MemoryRowReader(RowCollector& collector, const RowFilter& filter)
      : collector_(collector), filter_(filter), layout_(collector.get_layout()) {}

  /// `width` is the number of numeric columns.
  void read_tile(const ColumnRanges& column_ranges, std::size_t width, std::size_t first_row,
                 std::size_t row_count) {
    tile_.reset_cells(row_count * width);
    bool is_fast_path = !layout_.has_numeric_na_value;
    std::size_t coded_count = 0;
    for (const ColumnRange& range : column_ranges) {
      const TableColumn& column = columns_[range.layout_column];
      if (column.is_coded()) {
        ++coded_count;
      } else if (column.is_number() && range.block->texts.empty()) {
        loader_.load_range(
            {*range.block, first_row, row_count, range.block_column, range.column_count}, tile_,
            column.slot, width);
      } else {
        is_fast_path = false;
      }
    }
    std::uint8_t max_places = 0;
    for (const DecimalPlaces decimal_places : tile_.decimal_places)
      max_places = std::max(max_places, static_cast<std::uint8_t>(decimal_places));
    is_fast_path &= static_cast<DecimalPlaces>(max_places) != DecimalPlaces::out_of_line;
    codes_.resize(row_count * coded_count);
    for (const ColumnRange& range : column_ranges) {
      if (!is_fast_path || columns_[range.layout_column].is_number()) continue;
      is_fast_path = encode_column(range, first_row, row_count, coded_count);
    }
    if (!is_fast_path) {
      for (std::size_t row = 0; row < row_count; ++row)
        read_dense_row(column_ranges, first_row + row, row * width);
      return;
    }
    RowBlock block;
    block.row_count = row_count;
    block.pack_words(tile_.words);
    if (max_places != 0) block.decimal_places = tile_.decimal_places;
    collector_.add_encoded_rows(std::move(block), codes_);
  }

  void read_sparse_row(const std::vector<IndexedBlock>& blocks, std::size_t row) {
    for (const auto [block, first_column] : blocks) {
      const bool is_sparse = block->is_sparse();
      const CellRange cells = is_sparse ? get_row_entries(*block, row)
                                        : CellRange{*block, row, 1, 0, block->column_count};
      tile_.reset_cells(cells.row_count * cells.column_count);
      loader_.load_range(cells, tile_, 0, cells.column_count);
      std::size_t min_index = 0;
      for (std::size_t offset = 0; offset < tile_.words.size(); ++offset) {
        const auto index =
            is_sparse ? load_index(block->indices, cells.first_row + offset) : offset;
        if (index < min_index || index >= block->column_count) {
          layout_.source.locate(get_row_position(row))
              .throw_error(ErrorCode::invalid_value, "sparse indices must ascend and be in range");
        }
        min_index = index + 1;
        const std::size_t column_index = first_column + index;
        const TableColumn& column = columns_[column_index];
        if (column.is_number() && is_loaded(*block, offset)) {
          const std::int64_t word = tile_.words[offset];
          const auto exponent =
              static_cast<std::int16_t>(-static_cast<int>(tile_.decimal_places[offset]));
          collector_.get_number_writer().add_cell(
              column.slot, ParsedNumber{get_magnitude(word), 1, exponent, word < 0});
        } else if (!column.is_ignored()) {
          const auto text = is_sparse ? formatter_.format_cell(*block, cells.first_row + offset, 0)
                                      : formatter_.format_cell(*block, row, offset);
          collector_.add_sparse_cell(column_index, check_finite(text, row, column_index),
                                     get_row_position(row));
        }
      }
    }
    collector_.end_sparse_row(get_row_position(row));
  }

 private:
  const char* get_row_position(std::size_t row) const { return layout_.source.begin() + row; }

  bool is_loaded(const ColumnBlock& block, std::size_t offset) const {
    return block.texts.empty() && tile_.decimal_places[offset] != DecimalPlaces::out_of_line &&
           !layout_.has_numeric_na_value;
  }

  /// An infinite value counts as missing under MissingPolicy::drop_rows.
  std::string_view check_finite(std::string_view text, std::size_t row, std::size_t column) const {
    if (!is_infinity_literal(text)) return text;
    if (filter_.missing == MissingPolicy::drop_rows) return "";
    layout_.locate_cell(get_row_position(row), column)
        .throw_error(ErrorCode::invalid_value, "infinite value; use {}",
                     OptionReference{"missing", "drop-rows"});
  }

  CellRange get_row_entries(const ColumnBlock& block, std::size_t row) const {
    const std::size_t begin = load_index(block.row_starts, row);
    const std::size_t end = load_index(block.row_starts, row + 1);
    if (begin > end || end > block.entry_count) {
      layout_.source.locate(get_row_position(row))
          .throw_error(ErrorCode::invalid_value, "row starts must be ascending and in range");
    }
    return {block, begin, end - begin, 0, 1};
  }

  /// Fills one column of `codes_`. Returns false if a cell needs the slow path.
  bool encode_column(const ColumnRange& range, std::size_t first_row, std::size_t row_count,
                     std::size_t coded_count) {
    keys_.reset_cells(row_count);
    loader_.load_range({*range.block, first_row, row_count, range.block_column, 1}, keys_, 0, 1);
    const std::uint32_t slot = columns_[range.layout_column].slot;
    for (std::size_t row = 0; row < row_count; ++row) {
      const std::int64_t word = keys_.words[row];
      const DecimalPlaces decimal_places = keys_.decimal_places[row];
      const std::uint32_t tag = (slot + 1) << 8 | static_cast<std::uint8_t>(decimal_places);
      auto& entry =
          code_cache_[(static_cast<std::uint64_t>(word) + 7ULL * slot) % code_cache_.size()];
      if (entry.word != word || entry.tag != tag || decimal_places == DecimalPlaces::out_of_line) {
        const auto text = formatter_.format_cell(*range.block, first_row + row, range.block_column);
        if (is_infinity_literal(text)) return false;
        const auto code = collector_.try_encode_cell(range.layout_column, text,
                                                     get_row_position(first_row + row));
        if (!code) return false;
        entry = {word, tag, *code};
      }
      codes_[row * coded_count + slot] = entry.code;
    }
    return true;
  }

  /// The row's numbers start at `offset` in the tile.
  void read_dense_row(const ColumnRanges& column_ranges, std::size_t row, std::size_t offset) {
    for (const ColumnRange& range : column_ranges) {
      const bool is_number = columns_[range.layout_column].is_number();
      for (std::size_t index = 0; index < range.column_count; ++index, offset += is_number) {
        if (is_number && is_loaded(*range.block, offset)) {
          const RowWriter::CellSlots output_cell = collector_.get_number_writer().reserve_cells(1);
          *output_cell.words = tile_.words[offset];
          *output_cell.decimal_places = tile_.decimal_places[offset];
          collector_.get_number_writer().commit_cells(1);
          continue;
        }
        const auto text = formatter_.format_cell(*range.block, row, range.block_column + index);
        const std::size_t column = range.layout_column + index;
        collector_.add_cell(column, check_finite(text, row, column), get_row_position(row));
      }
    }
    collector_.end_row();
  }

  RowCollector& collector_;
  const RowFilter& filter_;
  const TableLayout& layout_;
  const std::vector<TableColumn>& columns_ = layout_.columns;
  CellFormatter formatter_{layout_.source.get_table()->float_conversion};
  NumberLoader loader_{layout_.source.get_table()->float_conversion};
  CellTile tile_;
  CellTile keys_;
  UninitializedVector<std::uint32_t> codes_;

  /// A direct-mapped cache of codes. `tag` holds the column's slot and the cell's decimal places.
  struct CodeCacheEntry {
    std::int64_t word;
    std::uint32_t tag;
    std::uint32_t code;
  };
  std::array<CodeCacheEntry, 256> code_cache_{};
};

}  // namespace

RowChunks read_memory_rows(const TableLayout& layout, const RowFilter& filter,
                           const Control& control) {
  const std::size_t row_count = layout.source.get_row_count();
  const std::vector<IndexedBlock> blocks = index_blocks(*layout.source.get_table());
  const ColumnRanges column_ranges = find_column_ranges(blocks, layout);

  const auto width = layout.count_columns(ColumnRole::number);
  std::size_t row_cells = layout.filled_columns.size();
  for (const auto [block, first_column] : blocks) row_cells += block->entry_count / row_count + 1;
  // A tile has several rows, so that column-major data is read a cache line at a time.
  const std::size_t tile_rows =
      std::max(tile_cells / row_cells, std::clamp<std::size_t>(chunk_cells / row_cells, 1, 16));
  const auto chunk_rows = std::max<std::size_t>(chunk_cells / row_cells / tile_rows, 1) * tile_rows;

  RowChunks chunks((row_count + chunk_rows - 1) / chunk_rows);
  parallel_for(control, chunks.size(), [&](std::size_t index) {
    RowCollector collector(layout, filter);
    MemoryRowReader reader(collector, filter);
    const std::size_t end = std::min(row_count, (index + 1) * chunk_rows);
    for (std::size_t first_row = index * chunk_rows; first_row < end; first_row += tile_rows) {
      control.throw_if_stopped(
          [&] { return fmt::format("reading, {}%", 100 * first_row / row_count); });
      const std::size_t count = std::min(tile_rows, end - first_row);
      if (!layout.is_sparse) reader.read_tile(column_ranges, width, first_row, count);
      for (std::size_t row = first_row; layout.is_sparse && row < first_row + count; ++row)
        reader.read_sparse_row(blocks, row);
    }
    chunks[index] = collector.release_chunk();
  });
  return chunks;
}

}  // namespace percert::inline formats_module
