// Construction of matrices from the rows of other matrices.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "matrix/row_block.hpp"
#include "percert/core/matrix.hpp"

namespace percert::inline matrix_module {

std::vector<std::size_t> make_row_range(std::size_t row_count);  ///< 0, 1, ..., row_count - 1.

/// Returns `rows` of `matrix` in order. Columns keep their scales, so only words are copied.
Matrix select_rows(const Matrix& matrix, std::span<const std::size_t> rows);

/// Like select_rows(), but negates each row whose entry in `labels` is 0, and appends a zero row.
Matrix select_signed_rows_with_origin(const Matrix& matrix, std::span<const std::size_t> rows,
                                      std::span<const std::uint8_t> labels);

/// Copies a matrix's cells to a sparse RowWriter, which may combine rows of several matrices.
class RowCopier {
 public:
  /// `matrix` must outlive the copier. `offsets` optionally holds a word to subtract from each
  /// column; it must be 0 if the column is rounded or the matrix is sparse.
  explicit RowCopier(const Matrix& matrix, std::vector<std::int64_t> offsets = {});

  /// Writes `sign` times `row`. `map_column(column)` returns a cell's target column, or nothing to
  /// skip it, and must be increasing.
  template <class MapColumn>
  void copy_row(std::size_t row, int sign, const MapColumn& map_column, RowWriter& writer) const {
    storage_.for_each_cell(
        row,
        [&](std::size_t j, std::int64_t word) {
          if (word == offsets_[j]) return;
          if (const std::optional<std::size_t> target_column = map_column(j))
            write_cell(j, sign * (word - offsets_[j]), *target_column, writer);
        },
        [&](const RoundedCell& cell) {
          const std::optional<std::size_t> target_column = map_column(cell.column);
          if (target_column) write_cell(cell, sign, *target_column, writer);
        });
  }

 private:
  void write_cell(std::size_t column, std::int64_t word, std::size_t target_column,
                  RowWriter& writer) const;
  void write_cell(const RoundedCell& cell, int sign, std::size_t target_column,
                  RowWriter& writer) const;

  const MatrixStorage& storage_;
  std::vector<std::int64_t> offsets_;
  std::vector<ParsedNumber> column_scales_;  ///< `is_big` if a scale has no short decimal form.
};

}  // namespace percert::inline matrix_module
