#include "sparse_row.hpp"

#include <bit>
#include <charconv>
#include <utility>

namespace percert_check {

Fraction Cell::to_fraction() const {
  if (length == 0) return {significand, compute_power_of_ten(decimal_places)};
  poll_cancellation();
  return NumberLiteral({literal, length}, LiteralSyntax::row_value).to_fraction();
}

std::vector<Cell> CellReader::read_cells(std::string_view text, std::size_t column_count) {
  constexpr std::int64_t max_decimal_places = 40;
  poll_cancellation();
  if (text.empty()) return {};
  cells_.clear();
  const bool is_sparse = text.find(':') != std::string_view::npos;
  const char* const end = text.data() + text.size();
  std::uint64_t column = 0;
  for (const char* cursor = text.data();; ++cursor) {
    const std::uint64_t previous_column = column++;
    if (is_sparse) {
      const auto [colon_position, error] = std::from_chars(cursor, end, column);
      require(error == std::errc() && colon_position != end && *colon_position == ':' &&
                  column > previous_column,
              "row-values", "sparse values must be column:value, with ascending 1-based columns");
      cursor = colon_position + 1;
    }
    require(column <= column_count, "row-values", "a value lies beyond the last feature");
    const NumberLiteral value({cursor, end}, LiteralSyntax::row_value);
    const std::int64_t decimal_places = std::ssize(value.fraction_digits) - value.exponent;
    Cell cell = make_unit_cell(column - 1);
    if (value.significand && value.denominator.empty() && decimal_places >= 0 &&
        decimal_places <= max_decimal_places) {
      cell.significand = value.is_negative ? -*value.significand : *value.significand;
      cell.decimal_places = static_cast<std::uint32_t>(decimal_places);
    } else {
      cell.literal = cursor;
      cell.length = static_cast<std::uint32_t>(value.length);
      const auto exponent_magnitude = static_cast<std::uint64_t>(std::abs(value.exponent));
      if (exponent_magnitude > limits::usual_exponent)
        squared_exponents_ += exponent_magnitude * exponent_magnitude;
      require_within_limit(squared_exponents_, limits::squared_exponents,
                           "in squares of exponents");
    }
    if (value.significand != 0) cells_.push_back(cell);
    if ((cursor += value.length) == end) break;
  }
  require(is_sparse || column == column_count, "row-values",
          "there are fewer values than features");
  return cells_;
}

SparseRow make_binary_row(std::uint64_t x, std::string y) {
  SparseRow row{x + 1, std::move(y), {}, std::vector<Cell>(std::popcount(x))};
  for (Cell& cell : row.cells)
    cell = make_unit_cell(std::countr_zero(std::exchange(x, x & (x - 1))));
  return row;
}

void Accumulator::add_product(const Integer& factor, const Cell& cell) {
  if (cell.length != 0) return fraction_sum_ += Fraction{factor} * cell.to_fraction();
  if (cell.decimal_places >= sums_by_decimal_places_.size())
    sums_by_decimal_places_.resize(cell.decimal_places + 1);
  PartialSum& partial_sum = sums_by_decimal_places_[cell.decimal_places];
  // NOLINTNEXTLINE(misc-redundant-expression): it misreads the overloaded comparisons.
  if (factor > INT64_MIN && factor < INT64_MAX) {
    __int128_t next_sum = __int128_t{static_cast<std::int64_t>(factor)} * cell.significand;
    if (!__builtin_add_overflow(next_sum, partial_sum.word_sum, &next_sum)) {
      partial_sum.word_sum = next_sum;
      return;
    }
  }
  thread_local Integer product;  // Reused to avoid allocations.
  product = factor;
  partial_sum.big_sum += product *= cell.significand;
}

Fraction Accumulator::extract_sum() {
  Fraction total;
  std::size_t total_decimal_places = 0;
  for (std::size_t decimal_places = 0; decimal_places < sums_by_decimal_places_.size();
       ++decimal_places) {
    auto& [word_sum, big_sum] = sums_by_decimal_places_[decimal_places];
    if (word_sum == 0 && big_sum.is_zero()) continue;
    if (decimal_places > 0)
      total.numerator *= compute_power_of_ten(decimal_places - total_decimal_places);
    total_decimal_places = decimal_places;
    total.numerator += big_sum += std::exchange(word_sum, 0);
    big_sum = 0;
  }
  if (total_decimal_places > 0) total.denominator = compute_power_of_ten(total_decimal_places);
  if (fraction_sum_.sign() != 0 || fraction_sum_.denominator != 1)
    total += std::exchange(fraction_sum_, {});
  return total;
}

void VectorAccumulator::add_scaled_row(const Integer& factor, const SparseRow& row, bool has_bias) {
  poll_cancellation();
  if (has_bias) (*this)[0].add_product(factor, make_unit_cell(0));
  for (const Cell& cell : row.cells) (*this)[cell.column + 1].add_product(factor, cell);
}

SparseVector VectorAccumulator::extract_vector() {
  SparseVector entries;
  for (auto& [index, sum] : *this) {
    if (Fraction total = sum.extract_sum(); total.sign() != 0)
      entries.emplace(index, std::move(total));
  }
  return entries;
}

Unit::Unit(JsonObject object, std::size_t feature_count, LiteralSyntax syntax) {
  std::vector<Fraction> parameters;
  for (const auto weight : object.read_strings("weights"))
    parameters.push_back(NumberLiteral(weight, syntax).to_fraction());
  require(parameters.size() == feature_count, "weight-count",
          "there must be one weight for each feature");
  parameters.push_back(NumberLiteral(object.read_string("threshold"), syntax).to_fraction());
  ScaledVector scaled_vector(parameters);
  threshold = scaled_vector.values.back();
  scaled_vector.values.pop_back();
  weights = std::move(scaled_vector.values);
  scale = scaled_vector.scale;
}

Fraction Unit::compute_score(const SparseRow& row) const {
  poll_cancellation();
  accumulator_.add_product(threshold, {{-1}, 0, 0, 0});
  for (const Cell& cell : row.cells) accumulator_.add_product(weights[cell.column], cell);
  return accumulator_.extract_sum();
}

}  // namespace percert_check
