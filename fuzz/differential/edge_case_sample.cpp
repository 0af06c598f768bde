#include "differential/edge_case_sample.hpp"

#include <array>

namespace percert::fuzz {
namespace {

using testing::Random;
using testing::RationalRows;

Rational compute_power(int base, std::int64_t exponent) {
  const Integer magnitude = pow(Integer(base), static_cast<unsigned>(std::abs(exponent)));
  return exponent < 0 ? Rational(Integer(1), magnitude) : Rational(magnitude);
}

/// Uses few distinct values, so ties and duplicate rows are frequent.
RationalRows generate_grid_rows(Random& random) {
  const std::size_t row_count = 1 + random.draw_below(9);
  const std::size_t column_count = 1 + random.draw_below(4);
  return random.draw_rows(row_count, column_count, random.draw_between(1, 3));
}

/// Uses column scales beyond the range of a double, and a different scale in a few cells.
RationalRows generate_scaled_rows(Random& random) {
  constexpr std::array<std::int64_t, 4> max_exponents{9, 20, 40, 330};
  const std::int64_t max_exponent = max_exponents.at(random.draw_below(max_exponents.size()));
  const int base = random.draw_one_in(2) ? 10 : 2;
  RationalRows rows = generate_grid_rows(random);
  for (std::size_t j = 0; j < rows[0].size(); ++j) {
    const Rational scale = compute_power(base, random.draw_between(-max_exponent, max_exponent));
    for (auto& row : rows) {
      row[j] *= scale;
      if (random.draw_one_in(8))
        row[j] += compute_power(base, random.draw_between(-max_exponent, max_exponent));
    }
  }
  return rows;
}

/// Uses values that fill a machine word. Some rows are within one step of the midpoint of two
/// others.
RationalRows generate_wide_rows(Random& random) {
  constexpr std::array bit_widths{7U, 15U, 24U, 31U, 53U, 62U, 63U, 64U};
  const unsigned bit_width = bit_widths.at(random.draw_below(bit_widths.size()));
  const Rational scale = compute_power(10, random.draw_one_in(2) ? 0 : -17);
  RationalRows rows = generate_grid_rows(random);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool is_near_midpoint = i >= 2 && random.draw_one_in(2);
    for (std::size_t j = 0; j < rows[i].size(); ++j) {
      rows[i][j] = is_near_midpoint
                       ? (rows[i - 1][j] + rows[i - 2][j]) / 2 + scale * random.draw_between(-1, 1)
                       : scale * (random.draw_integer(bit_width - 1) * 2);
    }
  }
  return rows;
}

/// Has enough columns for sparse storage, or enough rows for row generation.
RationalRows generate_large_rows(Random& random) {
  const std::size_t large_dimension = 32 + random.draw_below(40);
  const std::size_t small_dimension = 2 + random.draw_below(8);
  return random.draw_one_in(8) ? random.draw_rows(3 * large_dimension, 1 + small_dimension / 4, 6)
                               : random.draw_rows(small_dimension, large_dimension, 2, 24);
}

std::string format_exact_literal(const Rational& value) {
  const auto decimal_places = static_cast<std::int64_t>(msb(denominator(value)));
  const Rational significand = value * compute_power(10, decimal_places);
  if (denominator(significand) != 1 || decimal_places == 0) return to_string(value);
  return to_string(significand) + "e-" + std::to_string(decimal_places);
}

}  // namespace

testing::ReferenceSample generate_edge_case_sample(Random& random) {
  const std::size_t sample_kind = random.draw_below(16);
  if (sample_kind < 3) return random.draw_degenerate_sample();
  const RationalRows rows = sample_kind < 8    ? generate_grid_rows(random)
                            : sample_kind < 11 ? generate_scaled_rows(random)
                            : sample_kind < 15 ? generate_wide_rows(random)
                                               : generate_large_rows(random);
  Labels labels = random.draw_one_in(3) ? random.draw_separable_labels(rows)
                                        : random.draw_random_labels(rows.size());
  if (random.draw_one_in(8)) labels[random.draw_below(labels.size())] ^= 1;
  return {rows, labels};
}

std::string format_sample_csv(const testing::ReferenceSample& sample) {
  std::string text;
  for (std::size_t i = 0; i < sample.rows.size(); ++i) {
    for (const Rational& value : sample.rows[i]) text += format_exact_literal(value) + ",";
    text += sample.labels[i] == 1 ? "1\n" : "0\n";
  }
  return text;
}

}  // namespace percert::fuzz
