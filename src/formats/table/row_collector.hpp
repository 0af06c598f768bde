// Validates the cells of a row range, in any format, and stores each by its column's role.
#pragma once

#include <deque>
#include <unordered_map>

#include "formats/table/table_layout.hpp"
#include "matrix/row_block.hpp"

namespace percert::inline formats_module {

struct RowFilter {
  MissingPolicy missing = MissingPolicy::refuse;
  CategoryValues classes;  ///< Empty means all classes.
};

/// One distinct text among a chunk's coded cells.
struct DistinctText {
  std::string text;
  const char* position;  ///< The first occurrence.
  CellKind kind;
  bool looks_numeric;  ///< A number, even if formatted; a category only if declared as one.
  bool is_null;        ///< Missing even as declared text: empty, ARFF's ?, or in `na_values`.
  /// Whether the filter keeps this class. Set once the text has occurred as a label.
  std::optional<bool> is_selected_class = {};

  bool is_missing_in(const TableColumn& column) const {
    if (column.has_na_level && column.is_literal && text == "NA") return is_null;
    return is_null || (kind == CellKind::missing && !column.is_declared_text);
  }
  CategoryValue to_value(const TableLayout& layout, std::size_t column) const {
    return {is_missing_in(layout.columns[column]) ? "?" : std::string_view(text),
            layout.get_style(column)};
  }
};

/// The parsed rows of one range of the file.
struct RowChunk {
  std::vector<RowBlock> blocks;                        ///< The numeric columns.
  std::vector<std::vector<RowBlock>> response_blocks;  ///< By slot.
  std::vector<std::uint32_t> codes;  ///< The coded columns, row-major, as indices into `texts`.
  std::deque<DistinctText> texts;
  std::size_t row_count = 0;  ///< Includes the rows whose indices are in `dropped_rows`.
  std::vector<std::size_t> dropped_rows;
  std::size_t incomplete_row_count = 0;
  std::size_t comment_count = 0;
};
using RowChunks = std::vector<RowChunk>;

class RowCollector {
 public:
  RowCollector(const TableLayout& layout, const RowFilter& filter);

  const TableLayout& get_layout() const { return layout_; }
  /// For writing cells of numeric columns directly.
  RowWriter& get_number_writer() { return number_writer_; }

  /// Call for each column of a row in order. `position` is anywhere on the cell's line.
  void add_cell(std::size_t column, std::string_view text, const char* position);
  void end_row();

  /// The same for a sparse row, which lists only some columns.
  void add_sparse_cell(std::size_t column, std::string_view text, const char* position);
  void end_sparse_row(const char* position);

  /// Returns nullopt if the cell of the coded `column` may drop or invalidate its row.
  std::optional<std::uint32_t> try_encode_cell(std::size_t column, std::string_view text,
                                               const char* position);
  /// Adds complete rows. `codes` come from try_encode_cell, in row-major order.
  void add_encoded_rows(RowBlock numbers, std::span<const std::uint32_t> codes);

  /// Throws unless the cell of a column that is declared to be binary is 0 or 1.
  void check_binary_cell(std::size_t column, std::string_view text, const char* position) const;
  void count_comment() { ++chunk_.comment_count; }
  RowChunk release_chunk();

 private:
  void add_number_cell(RowWriter& writer, std::size_t column, std::string_view text,
                       const char* position);
  void add_coded_cell(std::size_t column, std::string_view text, const char* position);
  void flush_written_rows();
  void fill_omitted_cells(std::size_t column, const char* position);
  std::uint32_t intern_text(std::string_view text, const char* position);
  void record_missing_cell(std::size_t column, const char* position);
  [[noreturn]] void throw_text_error(const char* position, std::size_t column,
                                     std::string_view text) const;
  [[noreturn]] void throw_missing_error() const;

  const TableLayout& layout_;
  const RowFilter& filter_;

  RowChunk chunk_;
  RowWriter number_writer_;
  std::vector<RowWriter> response_writers_;
  std::unordered_map<std::string_view, std::uint32_t> codes_;
  /// The code plus 1 of each single-byte text, the common case for labels.
  std::array<std::uint32_t, 256> single_byte_codes_{};

  struct RowState {
    std::size_t first_code = 0;
    std::size_t next_column = 0;
    std::size_t next_filled = 0;
    const char* missing_position = nullptr;
    std::size_t missing_column = 0;
    bool has_unselected_class = false;
  } row_;
};

}  // namespace percert::inline formats_module
