#include "test_support/random.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace percert::testing {

Rational compute_reference_dot(const std::vector<Rational>& left,
                               const std::vector<Rational>& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), Rational(0));
}

std::int64_t Random::draw_between(std::int64_t low, std::int64_t high) {
  return low + static_cast<std::int64_t>(draw_below(static_cast<std::size_t>(high - low) + 1));
}

Integer Random::draw_integer(unsigned bit_width) {
  Integer value;
  for (unsigned generated_bits = 0; generated_bits < bit_width; generated_bits += 64)
    value = (value << 64) + engine_();
  value >>= (64 - bit_width % 64) % 64;
  return draw_one_in(2) ? value : -value;
}

Integer Random::draw_boundary_value() {
  constexpr std::array bit_widths{7U, 15U, 31U, 53U, 62U, 63U, 64U, 127U};
  const Integer boundary = Integer(1) << bit_widths.at(draw_below(bit_widths.size()));
  const Integer value = boundary + draw_between(-2, 2);
  return draw_one_in(2) ? value : -value;
}

RationalRows Random::draw_rows(std::size_t row_count, std::size_t column_count,
                               std::int64_t max_magnitude, std::size_t sparsity) {
  RationalRows rows(row_count, std::vector<Rational>(column_count));
  for (auto& row : rows) {
    for (Rational& value : row) {
      if (draw_one_in(sparsity)) value = draw_between(-max_magnitude, max_magnitude);
    }
  }
  return rows;
}

Labels Random::draw_separable_labels(const RationalRows& rows) {
  const std::vector<Rational> weights = this->draw_rows(1, rows.at(0).size(), 1000).at(0);
  const Rational threshold = compute_reference_dot(weights, rows.at(draw_below(rows.size())));
  Labels labels;
  for (const auto& row : rows)
    labels.push_back(compute_reference_dot(weights, row) > threshold ? 1 : 0);
  return labels;
}

Labels Random::draw_random_labels(std::size_t row_count) {
  Labels labels(row_count);
  for (std::uint8_t& label : labels) label = draw_one_in(2) ? 1 : 0;
  return labels;
}

ReferenceSample Random::draw_degenerate_sample() {
  const std::size_t row_count = 2 + draw_below(12);
  const std::size_t column_count = draw_one_in(6) ? 8 + draw_below(40) : draw_below(6);
  const std::size_t sparsity = column_count >= 32 ? 20 : 1;
  RationalRows rows = this->draw_rows(row_count, column_count, draw_between(1, 3), sparsity);
  for (std::size_t j = 0; j < std::min<std::size_t>(column_count, 5); ++j) {
    const Integer boundary = draw_boundary_value();
    const std::size_t column_kind = draw_below(12);
    const bool is_dense = sparsity == 1;
    for (auto& row : rows) {
      Rational& value = row[j];
      if (column_kind == 0 && is_dense) value = boundary;
      if (column_kind == 1 && is_dense) value += boundary;
      if (column_kind == 2) value *= boundary;
      if (column_kind == 3) value /= boundary;
      if (column_kind == 4 && draw_one_in(3)) value = draw_boundary_value();
      if (column_kind == 5) value /= draw_between(1, 1000003);
      if (column_kind == 6 && j >= 2) value = row[0] - 3 * row[1];
      if (column_kind == 7 && j >= 1) value = row[0] + Rational(draw_between(-1, 1)) / boundary;
    }
  }
  for (std::size_t duplicate_count = draw_below(3); duplicate_count > 0; --duplicate_count) {
    const std::size_t source_row = draw_below(row_count);
    rows[draw_below(row_count)] = rows[source_row];
  }
  Labels labels = draw_one_in(2) ? draw_random_labels(row_count) : draw_separable_labels(rows);
  if (draw_one_in(4)) labels[draw_below(row_count)] ^= 1;
  return {rows, labels};
}

std::string format_csv_with_header(const ReferenceSample& sample) {
  std::string text;
  for (std::size_t j = 0; j < sample.rows[0].size(); ++j) text += "x" + std::to_string(j) + ",";
  text += "y\n";
  for (std::size_t i = 0; i < sample.rows.size(); ++i) {
    for (const Rational& value : sample.rows[i]) text += to_string(value) + ",";
    text += std::to_string(sample.labels[i]) + "\n";
  }
  return text;
}

}  // namespace percert::testing
