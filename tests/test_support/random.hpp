// Seeded random numbers and samples that target the edge cases of exact arithmetic.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "percert/model/dataset.hpp"

namespace percert::testing {

using RationalRows = std::vector<std::vector<Rational>>;

struct ReferenceSample {
  RationalRows rows;
  Labels labels;
};

/// Gives the same sequence on every platform, unlike the standard distributions.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::size_t draw_below(std::size_t bound) { return engine_() % bound; }
  bool draw_one_in(std::size_t inverse_probability) { return draw_below(inverse_probability) == 0; }
  std::int64_t draw_between(std::int64_t low, std::int64_t high);
  /// Returns an integer of either sign with magnitude below 2^bit_width.
  Integer draw_integer(unsigned bit_width);
  /// Returns a value within 2 of the maximum or minimum of a machine number type.
  Integer draw_boundary_value();

  /// Returns integers of magnitude up to `max_magnitude`. An entry is drawn with probability
  /// 1/`sparsity`, and is 0 otherwise.
  RationalRows draw_rows(std::size_t row_count, std::size_t column_count,
                         std::int64_t max_magnitude, std::size_t sparsity = 1);
  /// Labels `rows` by a random hyperplane.
  Labels draw_separable_labels(const RationalRows& rows);
  Labels draw_random_labels(std::size_t row_count);

  /// Returns a small sample with duplicate rows, constant and dependent columns, more columns than
  /// rows, fractions, and values near the limits of machine number types.
  ReferenceSample draw_degenerate_sample();

 private:
  std::mt19937_64 engine_;
};

Rational compute_reference_dot(const std::vector<Rational>& left,
                               const std::vector<Rational>& right);

/// Formats `sample` as CSV with the header x0, x1, ..., y.
std::string format_csv_with_header(const ReferenceSample& sample);

}  // namespace percert::testing
