#include "features/separability/column_compression.hpp"

#include <algorithm>
#include <memory>

#include "matrix/storage.hpp"

namespace percert::inline separability_module {

std::optional<CompressedColumns> remove_empty_columns(const Matrix& matrix) {
  const MatrixStorage& old_storage = matrix.get_storage();
  if (!old_storage.is_sparse()) return std::nullopt;
  const auto is_used = [](const ColumnScale& column) {
    return column.get_max_magnitude() != 0 || column.is_rounded;
  };
  const std::size_t used_count = std::ranges::count_if(old_storage.columns, is_used);
  if (used_count == 0 || 2 * used_count > old_storage.columns.size()) return std::nullopt;

  auto new_storage = std::make_shared<MatrixStorage>(
      old_storage.row_count, std::vector<ColumnScale>(), old_storage.denominator, old_storage.words,
      old_storage.row_starts, old_storage.word_columns, old_storage.rounded_starts,
      old_storage.rounded_cells, old_storage.big_values);
  // A stored word can be 0, so the stored cells determine which columns are retained.
  std::vector<std::uint32_t> new_indices(old_storage.columns.size());
  for (const std::uint32_t column : old_storage.word_columns) new_indices[column] = 1;
  for (const RoundedCell& cell : old_storage.rounded_cells) new_indices[cell.column] = 1;
  std::vector<std::uint32_t> original_indices;
  for (std::uint32_t column = 0; column < new_indices.size(); ++column) {
    if (new_indices[column] == 0) continue;
    new_indices[column] = static_cast<std::uint32_t>(original_indices.size());
    original_indices.push_back(column);
    new_storage->columns.push_back(old_storage.columns[column]);
  }
  if (original_indices.size() == old_storage.columns.size()) return std::nullopt;
  for (std::uint32_t& column : new_storage->word_columns) column = new_indices[column];
  for (RoundedCell& cell : new_storage->rounded_cells) cell.column = new_indices[cell.column];
  return CompressedColumns{Matrix(std::move(new_storage)), std::move(original_indices)};
}

}  // namespace percert::inline separability_module
