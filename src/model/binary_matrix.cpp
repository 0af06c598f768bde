#include "model/binary_matrix.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "matrix/storage.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline model_module {
namespace {

bool is_binary_column(const MatrixStorage& storage, const ColumnScale& column) {
  return !column.is_rounded && column.min_value >= 0 && column.max_value <= 1 &&
         (column.max_value == 0 || column.step == storage.denominator);
}

void require_binary_column(const Dataset& data, std::size_t column) {
  if (const auto description = describe_non_binary_cell(data, column)) {
    throw_input_error(ErrorCode::invalid_value, "{}, but a Boolean input must be 0 or 1; see {}",
                      *description, OptionReference{"categorical"});
  }
}

}  // namespace

std::optional<std::string> describe_non_binary_cell(const Dataset& data, std::size_t column) {
  const MatrixStorage& storage = data.features.get_storage();
  if (is_binary_column(storage, storage.columns[column])) return std::nullopt;
  for (std::size_t row = 0; row < storage.row_count; ++row) {
    const Rational value = data.features.get_row(row)[column];
    if (value.is_zero() || value == 1) continue;
    return fmt::format("row {}, column {}: the value is {}", data.row_number(row),
                       column < data.feature_names.size() ? quote_text(data.feature_names[column])
                                                          : std::to_string(column + 1),
                       quote_text(to_string(value)));
  }
  return std::nullopt;
}

bool has_binary_inputs(const Matrix& features) {
  const MatrixStorage& storage = features.get_storage();
  return std::ranges::all_of(storage.columns,
                             [&](const auto& column) { return is_binary_column(storage, column); });
}

void require_binary_inputs(const Dataset& data) {
  for (std::size_t j = 0; j < data.features.columns(); ++j) require_binary_column(data, j);
}

void require_binary_inputs(const Dataset& data, const std::vector<std::size_t>& columns) {
  for (const std::size_t column : columns) require_binary_column(data, column);
}

Matrix make_binary_matrix(const std::vector<Labels>& columns, std::size_t row_count) {
  auto storage = std::make_shared<MatrixStorage>();
  storage->row_count = row_count;
  storage->columns.resize(columns.size());
  UninitializedVector<std::int8_t> words(row_count * columns.size() + word_padding, 0);
  for (std::size_t j = 0; j < columns.size() && row_count != 0; ++j) {
    storage->columns[j].min_value = std::ranges::min(columns[j]);
    storage->columns[j].max_value = std::ranges::max(columns[j]);
    for (std::size_t row = 0; row < row_count; ++row) {
      words[row * columns.size() + j] = static_cast<std::int8_t>(columns[j][row]);
    }
  }
  storage->words = std::move(words);
  return Matrix(std::move(storage));
}

}  // namespace percert::inline model_module
