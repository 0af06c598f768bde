// Copies matrix cells with a scale factor. Decimal products need no allocation.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "matrix/row_block.hpp"
#include "numeric/integers.hpp"

namespace percert::inline integerize_module {

class ScaledCells {
 public:
  struct Cell {
    std::size_t column;
    ParsedNumber number;
  };

  /// `factor` must be positive, and `storage` must outlive this object.
  ScaledCells(const MatrixStorage& storage, const Rational& factor)
      : storage_(storage), factor_(make_factor(factor)) {
    column_factors_.reserve(storage.columns.size());
    for (const ColumnScale& column : storage.columns)
      column_factors_.push_back(make_factor(factor * Rational(column.step, storage.denominator)));
  }

  /// Returns the stored cells of `row` in column order. They are valid until the next call.
  std::span<const Cell> scale_row(std::size_t row) {
    cells_.clear();
    big_values_.clear();
    storage_.for_each_cell(
        row,
        [&](std::size_t column, std::int64_t word) {
          const ParsedNumber value{.significand = get_magnitude(word), .is_negative = word < 0};
          cells_.push_back({column, multiply_cell(value, column_factors_[column])});
        },
        [&](const RoundedCell& cell) {
          ParsedNumber value{cell.significand, 1, cell.exponent, cell.is_negative, cell.is_big};
          cells_.push_back({cell.column, multiply_cell(value, factor_)});
        });
    return cells_;
  }

  /// `number` must come from the last call of scale_row().
  void write_cell(const ParsedNumber& number, std::size_t column, RowWriter& writer) const {
    number.is_big ? writer.add_cell(column, big_values_[number.significand])
                  : writer.add_cell(column, number);
  }

  /// Writes the nearest integer, ties away from zero. Returns whether it differs from `number`.
  bool write_rounded_cell(const ParsedNumber& number, std::size_t column, RowWriter& writer) const {
    const auto decimal_places = static_cast<std::size_t>(std::max(-number.exponent, 0));
    if (number.is_big || number.divisor != 1 || decimal_places >= powers_of_ten.size()) {
      const Rational value = to_rational(number, big_values_);
      Integer rounded_value = numerator(value);
      divide_rounded(rounded_value, denominator(value));
      writer.add_cell(column, Rational(rounded_value));
      return denominator(value) != 1;
    }
    if (decimal_places == 0) {
      writer.add_cell(column, number);
      return false;
    }
    const std::uint64_t divisor = powers_of_ten[decimal_places];
    const std::uint64_t remainder = number.significand % divisor;
    const auto magnitude = number.significand / divisor + (remainder >= divisor / 2 ? 1 : 0);
    writer.add_cell(column, ParsedNumber{.significand = magnitude,
                                         .is_negative = number.is_negative && magnitude != 0});
    return remainder != 0;
  }

 private:
  static constexpr int max_exponent = 1000;  ///< A larger decimal exponent uses big rationals.

  struct Factor {
    Rational value;
    std::optional<ParsedNumber> decimal;  ///< Absent unless a decimal with a 64-bit significand.
  };

  // If any 10^k makes `value` an integer, k = the bit length of its denominator does.
  static Factor make_factor(const Rational& value) {
    const std::size_t decimal_places = get_bit_length(denominator(value));
    if (decimal_places + get_bit_length(numerator(value)) > max_exponent) return {value, {}};
    const Rational scaled_value =
        value * compute_power_of_ten(static_cast<unsigned>(decimal_places));
    Integer mantissa = numerator(scaled_value);
    int exponent = -static_cast<int>(decimal_places);
    for (; mantissa % 10 == 0; ++exponent) mantissa /= 10;
    if (denominator(scaled_value) != 1 || get_bit_length(mantissa) > 64) return {value, {}};
    return {value, ParsedNumber{.significand = mantissa.convert_to<std::uint64_t>(),
                                .exponent = static_cast<std::int16_t>(exponent)}};
  }

  ParsedNumber multiply_cell(const ParsedNumber& cell, const Factor& factor) {
    if (!cell.is_big && cell.significand == 0) return {};
    if (!cell.is_big && factor.decimal) {
      const int exponent = cell.exponent + factor.decimal->exponent;
      ParsedNumber result{.exponent = static_cast<std::int16_t>(exponent),
                          .is_negative = cell.is_negative};
      if (std::abs(exponent) <= max_exponent &&
          !__builtin_mul_overflow(cell.significand, factor.decimal->significand,
                                  &result.significand)) {
        return result;
      }
    }
    return to_parsed_number(to_rational(cell, storage_.big_values) * factor.value, big_values_);
  }

  const MatrixStorage& storage_;
  Factor factor_;
  std::vector<Factor> column_factors_;  ///< The scale of each column times the factor.
  std::vector<Cell> cells_;
  std::vector<Rational> big_values_;
};

}  // namespace percert::inline integerize_module
