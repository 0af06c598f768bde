#include "certificate/row_serializer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "matrix/storage.hpp"
#include "numeric/integers.hpp"

namespace percert::inline certificate_module {
namespace {

std::optional<long> compute_exact_log10(Integer value) {
  const auto exponent = mpz_remove(get_mpz(value), get_mpz(value), get_mpz(Integer(10)));
  return value == 1 ? std::optional(static_cast<long>(exponent)) : std::nullopt;
}

constexpr long max_serialized_decimal_places = 30;
/// Covers a column index, a sign, 20 digits, and the leading zeros or the exponent.
constexpr std::ptrdiff_t max_serialized_cell_length = 80;

char* write_decimal_literal(bool is_negative, std::uint64_t digits, long exponent, char* cursor) {
  for (; exponent < 0 && digits % 10 == 0 && digits != 0; ++exponent) digits /= 10;
  *cursor = '-';
  cursor += is_negative ? 1 : 0;
  char* end = std::to_chars(cursor, cursor + 20, digits).ptr;
  if (digits == 0 || exponent == 0) return end;
  if (exponent > 0 || exponent < -max_serialized_decimal_places) {
    *end++ = 'e';
    return std::to_chars(end, end + 20, exponent).ptr;
  }
  const long digit_count = end - cursor, integer_digit_count = std::max(digit_count + exponent, 0L);
  const long inserted_count = integer_digit_count > 0 ? 1 : 2 - exponent - digit_count;
  std::copy_backward(cursor + integer_digit_count, end, end + inserted_count);
  std::fill_n(cursor + integer_digit_count, inserted_count, '0');
  cursor[std::max(integer_digit_count, 1L)] = '.';
  return end + inserted_count;
}

}  // namespace

RowSerializer::RowSerializer(const Matrix& matrix) : storage_(matrix.get_storage()) {
  for (const ColumnScale& column : storage_.columns) {
    const Rational column_scale(column.step, storage_.denominator);
    const auto numerator_exponent = compute_exact_log10(numerator(column_scale));
    const auto denominator_exponent = compute_exact_log10(denominator(column_scale));
    exponents_.push_back(numerator_exponent && denominator_exponent
                             ? std::optional(*numerator_exponent - *denominator_exponent)
                             : std::nullopt);
  }
}

// Cells go to a stack buffer, each followed by a space; a full buffer is flushed to `text`.
void RowSerializer::append_row(std::size_t row, std::string& text) const {
  std::array<char, 1024> buffer;
  char* cursor = buffer.data();
  const std::size_t initial_size = text.size();
  const bool is_sparse = storage_.is_sparse();
  const auto flush_text = [&] { text.append(buffer.data(), std::exchange(cursor, buffer.data())); };
  const auto begin_cell = [&](std::size_t column) {
    if (buffer.data() + buffer.size() - cursor < max_serialized_cell_length) flush_text();
    if (!is_sparse) return;
    cursor = std::to_chars(cursor, cursor + 20, column + 1).ptr;
    *cursor++ = ':';
  };
  const auto write_fraction = [&](const Rational& value) {
    flush_text();
    text += to_string(value);
  };
  storage_.for_each_cell(
      row,
      [&](std::size_t column, std::int64_t word) {
        begin_cell(column);
        if (const auto& exponent = exponents_[column]) {
          cursor = write_decimal_literal(word < 0, static_cast<std::uint64_t>(std::abs(word)),
                                         *exponent, cursor);
        } else {
          write_fraction(Rational(storage_.columns[column].step * word, storage_.denominator));
        }
        *cursor++ = ' ';
      },
      [&](const RoundedCell& cell) {
        begin_cell(cell.column);
        if (cell.is_big) {
          write_fraction(storage_.get_exact_value(cell));
        } else {
          cursor = write_decimal_literal(cell.is_negative, cell.significand, cell.exponent, cursor);
        }
        *cursor++ = ' ';
      });
  flush_text();
  if (text.size() > initial_size) text.pop_back();
}

std::string RowSerializer::operator()(std::size_t row) const {
  std::string text;
  append_row(row, text);
  return text;
}

std::string format_row_labels(const Dataset& data, std::size_t row) {
  std::string text;
  for (std::size_t index = 0; index < data.targets.size(); ++index) {
    const Target& target = data.targets[index];
    if (target.numeric_values) {
      text += fmt::format("{}{}:{}", index == 0 ? "" : " ", index + 1,
                          to_string(target.numeric_values->get_row(row)[0]));
    } else {
      text += target.labels[row] != 0 ? '1' : '0';
    }
  }
  return text;
}

void for_each_cell_text(std::string_view text,
                        const std::function<void(std::size_t, std::string_view)>& visit) {
  for (std::size_t column = 0; !text.empty(); ++column) {
    std::string_view cell = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(cell.size() + 1, text.size()));
    if (const std::size_t colon_index = cell.find(':'); colon_index != std::string_view::npos) {
      column = std::stoul(std::string(cell.substr(0, colon_index))) - 1;
      cell.remove_prefix(colon_index + 1);
    }
    visit(column, cell);
  }
}

std::vector<Rational> parse_row_text(std::string_view text, std::size_t column_count) {
  std::vector<Rational> values(column_count);
  for_each_cell_text(text, [&](auto column, auto cell) { values.at(column) = parse_number(cell); });
  return values;
}

}  // namespace percert::inline certificate_module
