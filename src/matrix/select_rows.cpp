#include "matrix/select_rows.hpp"

#include <algorithm>
#include <memory>
#include <ranges>

#include "simd/words.hpp"

namespace percert::inline matrix_module {
namespace {

/// Copies selected rows. With `labels`, it negates the rows of label 0 and appends a zero row.
struct RowSelection {
  const MatrixStorage& source;
  std::span<const std::size_t> rows;
  std::optional<std::span<const std::uint8_t>> labels = {};
  MatrixStorage target = {};

  Matrix to_matrix() && {
    target.row_count = rows.size() + (labels ? 1 : 0);
    target.denominator = source.denominator;
    target.columns.reserve(source.columns.size());
    for (const ColumnScale& column : source.columns) target.columns.push_back({column.step});
    const auto copy_rows = [&](const auto& words) {
      source.is_sparse() ? copy_sparse_rows(words) : copy_dense_rows(words);
    };
    std::visit(copy_rows, source.words);
    if (!source.rounded_starts.empty()) copy_rounded_cells();
    return Matrix(std::make_shared<MatrixStorage>(std::move(target)));
  }

  int get_sign(std::size_t row) const { return labels && (*labels)[row] == 0 ? -1 : 1; }

  template <class Word>
  void copy_dense_rows(const UninitializedVector<Word>& source_words) {
    const std::size_t column_count = source.columns.size();
    UninitializedVector<Word> words(target.row_count * column_count + word_padding);
    std::fill(words.data() + rows.size() * column_count, words.data() + words.size(), 0);
    std::vector<Word> minima(column_count);
    if (!labels && !rows.empty())
      std::copy_n(&source_words[rows[0] * column_count], column_count, minima.data());
    std::vector<Word> maxima = minima;
    simd::get_kernels<simd::WordKernels<Word>>().copy_signed_rows(
        source_words.data(), column_count, rows.data(), rows.size(),
        labels ? labels->data() : nullptr, words.data(), minima.data(), maxima.data());
    for (std::size_t j = 0; j < column_count; ++j) {
      target.columns[j].min_value = std::int64_t{minima[j]};
      target.columns[j].max_value = std::int64_t{maxima[j]};
    }
    target.words = std::move(words);
  }

  template <class Word>
  void copy_sparse_rows(const UninitializedVector<Word>& source_words) {
    UninitializedVector<Word> words;
    target.row_starts.push_back(0);
    for (const std::size_t row : rows) {
      for (auto offset = source.row_starts[row]; offset < source.row_starts[row + 1]; ++offset) {
        words.push_back(static_cast<Word>(source_words[offset] * get_sign(row)));
        target.word_columns.push_back(source.word_columns[offset]);
        ColumnScale& column = target.columns[source.word_columns[offset]];
        column.min_value = std::min(column.min_value, std::int64_t{words.back()});
        column.max_value = std::max(column.max_value, std::int64_t{words.back()});
      }
      target.row_starts.push_back(words.size());
    }
    target.row_starts.resize(target.row_count + 1, words.size());
    words.resize(words.size() + word_padding, 0);
    target.words = std::move(words);
  }

  void copy_rounded_cells() {
    target.rounded_starts.push_back(0);
    for (const std::size_t row : rows) {
      for (RoundedCell cell : source.get_rounded_cells(row)) {
        if (cell.is_big) {
          target.big_values.push_back(source.get_exact_value(cell) * get_sign(row));
          cell.significand = target.big_values.size() - 1;
        }
        cell.is_negative = !cell.is_big && cell.is_negative != (get_sign(row) < 0);
        target.rounded_cells.push_back(cell);
        target.columns[cell.column].is_rounded = true;
      }
      target.rounded_starts.push_back(target.rounded_cells.size());
    }
    target.rounded_starts.resize(target.rounded_cells.empty() ? 0 : target.row_count + 1,
                                 target.rounded_cells.size());
  }
};

ParsedNumber to_short_decimal(Rational scale) {
  for (std::int16_t exponent = 0; exponent > -40; --exponent, scale *= 10) {
    if (denominator(scale) != 1) continue;
    if (scale > max_word) break;
    return {.significand = numerator(scale).convert_to<std::uint64_t>(), .exponent = exponent};
  }
  return {.is_big = true};
}

}  // namespace

std::vector<std::size_t> make_row_range(std::size_t row_count) {
  return {std::from_range, std::views::iota(0UZ, row_count)};
}

Matrix select_rows(const Matrix& matrix, std::span<const std::size_t> rows) {
  return RowSelection{matrix.get_storage(), rows}.to_matrix();
}

Matrix select_signed_rows_with_origin(const Matrix& matrix, std::span<const std::size_t> rows,
                                      std::span<const std::uint8_t> labels) {
  return RowSelection{matrix.get_storage(), rows, labels}.to_matrix();
}

RowCopier::RowCopier(const Matrix& matrix, std::vector<std::int64_t> offsets)
    : storage_(matrix.get_storage()), offsets_(std::move(offsets)) {
  offsets_.resize(matrix.columns());
  for (const ColumnScale& column : storage_.columns) {
    column_scales_.push_back(to_short_decimal(Rational(column.step, storage_.denominator)));
  }
}

void RowCopier::write_cell(std::size_t column, std::int64_t word, std::size_t target_column,
                           RowWriter& writer) const {
  ParsedNumber value = column_scales_[column];
  value.is_negative = word < 0;
  std::uint64_t& significand = value.significand;
  if (!value.is_big && !__builtin_mul_overflow(significand, get_magnitude(word), &significand))
    return writer.add_cell(target_column, value);
  writer.add_cell(target_column,
                  Rational(storage_.columns[column].step * word, storage_.denominator));
}

void RowCopier::write_cell(const RoundedCell& cell, int sign, std::size_t target_column,
                           RowWriter& writer) const {
  if (cell.is_big) return writer.add_cell(target_column, storage_.get_exact_value(cell) * sign);
  writer.add_cell(target_column, ParsedNumber{.significand = cell.significand,
                                              .exponent = cell.exponent,
                                              .is_negative = cell.is_negative != (sign < 0)});
}

}  // namespace percert::inline matrix_module
