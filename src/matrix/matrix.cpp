#include "percert/core/matrix.hpp"

#include <stdexcept>
#include <utility>

#include "matrix/build_matrix.hpp"
#include "support/message.hpp"

namespace percert::inline matrix_module {
namespace {

Matrix convert_rows(const std::vector<std::vector<Rational>>& rows) {
  const std::size_t column_count = rows.empty() ? 0 : rows.front().size();
  RowWriter writer(/*is_sparse=*/false);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (rows[index].size() != column_count) {
      throw_input_error(ErrorCode::input_mismatch, "row {} has {} values, but row 1 has {}",
                        index + 1, rows[index].size(), column_count);
    }
    for (std::size_t column = 0; column < column_count; ++column)
      writer.add_cell(column, rows[index][column]);
    writer.end_row();
  }
  return build_matrix(writer.finish_blocks(), column_count);
}

}  // namespace

Rational MatrixStorage::get_exact_value(const RoundedCell& cell) const {
  return to_rational({.significand = cell.significand,
                      .exponent = cell.exponent,
                      .is_negative = cell.is_negative,
                      .is_big = cell.is_big},
                     big_values);
}

Matrix::Matrix() : Matrix(convert_rows({})) {}

Matrix::Matrix(const std::vector<std::vector<Rational>>& rows) : Matrix(convert_rows(rows)) {}

Matrix::Matrix(std::shared_ptr<const MatrixStorage> storage) : storage_(std::move(storage)) {}

std::size_t Matrix::rows() const {
  return storage_->row_count;
}

std::size_t Matrix::columns() const {
  return storage_->columns.size();
}

std::vector<Rational> Matrix::get_row(std::size_t index) const {
  if (index >= rows()) {
    throw std::out_of_range(fmt::format("row index {} in a matrix of {} rows", index, rows()));
  }
  std::vector<Rational> values(columns());
  storage_->for_each_word(index, [&](std::size_t column, std::int64_t word) {
    if (word == 0) return;
    values[column] = Rational(storage_->columns[column].step * word, storage_->denominator);
  });
  for (const RoundedCell& cell : storage_->get_rounded_cells(index)) {
    values[cell.column] = storage_->get_exact_value(cell);
  }
  return values;
}

}  // namespace percert::inline matrix_module
