// Exact row-by-row statistics of rows and units, on which the theorem checks are based.
#pragma once

#include <array>

#include "model/labeled_matrix_view.hpp"
#include "percert/core/control.hpp"
#include "percert/model/unit.hpp"
#include "support/format_count.hpp"

namespace percert::inline theorems_module {

struct ScoreStatistics {
  Labels outputs;
  /// The number of misclassified rows, and of class-0 rows on the hyperplane.
  std::size_t error_count = 0;
  std::size_t negative_tie_count = 0;
  std::optional<Rational> min_margin;  ///< min y (weights . x - threshold); nullopt without rows.
  /// The maximum weights . x among rows with output 0, and the minimum among rows with output 1.
  std::array<std::optional<Rational>, 2> nearest_scores;

  /// Returns the distance from `threshold` to the nearest score; 1 without rows.
  Rational get_tolerance(const Rational& threshold) const;
};

/// Returns nullopt unless `unit` has one weight for each column.
std::optional<ScoreStatistics> compute_statistics(const LabeledMatrixView& sample, const Unit& unit,
                                                  const Control& control);

/// The maximum squared L2 norm and the maximum L1 norm of the rows.
struct RowNormBounds {
  Rational squared_l2;
  Rational l1_norm;
};

RowNormBounds compute_row_norm_bounds(const Matrix& features, const Control& control);

Unit make_integer_unit(const auto& result) {
  return {{result.weights.begin(), result.weights.end()}, result.threshold};
}
Unit multiply_unit(Unit unit, const Rational& factor);
/// Returns the Hamming distance of two label vectors of equal length.
std::size_t count_differences(const Labels& left, const Labels& right);

/// Formats a long number as "about" with six significant digits, and a short one exactly.
std::string to_finding_argument(const Rational& number);
std::string to_finding_argument(const std::vector<Rational>& point);
std::string to_finding_argument(const Unit& unit);
inline std::string to_finding_argument(const Integer& number) {
  return to_finding_argument(Rational(number));
}
const auto& to_finding_argument(const auto& value) {
  return value;
}

/// Like fmt::format, but also accepts exact numbers, points and units.
template <class... Values>
std::string format_finding(
    fmt::format_string<decltype(to_finding_argument(std::declval<Values>()))...> format,
    const Values&... values) {
  return fmt::format(format, to_finding_argument(values)...);
}

inline std::string format_rows(const LabeledMatrixView& sample) {
  return format_count(sample.get_row_count(), "row");
}

}  // namespace percert::inline theorems_module
