// Modified Gram-Schmidt (Golub and Van Loan, Matrix Computations, 5.2) on the intercept and the
// exactly independent columns. Each basis vector is a unit combination of the columns so far, so
// a column's residual is its least-squares distance from their span. The residual of a computed
// column is as small as the rounding of its terms. A few rows suffice to rule that out.
#include "features/diagnosis/rounded_dependence.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/linear_system.hpp"
#include "matrix/storage.hpp"

namespace percert::inline diagnosis_module {
namespace {

using RealColumn = std::vector<long double>;
using CoefficientIndices = std::vector<std::size_t>;

/// Whether each column has fractions with about as many significant digits as a double prints.
std::vector<bool> find_float_columns(const MatrixStorage& storage) {
  constexpr std::int64_t min_word = 10'000'000'000'000;
  std::vector<bool> is_float;
  for (const ColumnScale& scale : storage.columns) {
    const bool has_fractions = scale.step % storage.denominator != 0;
    is_float.push_back(has_fractions && scale.get_max_magnitude() >= min_word);
  }
  for (const RoundedCell& cell : storage.rounded_cells) {
    if (cell.is_big) is_float[cell.column] = false;
  }
  return is_float;
}

/// The words of the first rows, each within 2^-61 of its column's range. Column 0 is the intercept.
std::vector<RealColumn> load_real_columns(const MatrixStorage& storage,
                                          const CoefficientIndices& indices,
                                          std::size_t row_count) {
  std::vector<RealColumn> columns(indices.size(), RealColumn(row_count));
  std::ranges::fill(columns[0], 1);
  for (std::size_t row = 0; row < row_count; ++row) {
    storage.for_each_word(row, [&](std::size_t column, std::int64_t word) {
      const auto position = std::ranges::lower_bound(indices, column + 1);
      if (position != indices.end() && *position == column + 1)
        columns[position - indices.begin()][row] = static_cast<long double>(word);
    });
  }
  return columns;
}

long double multiply_real_columns(const RealColumn& left, const RealColumn& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0L);
}

/// Scales the column to length 1 unless it is 0, and returns its length.
long double normalize_real_column(RealColumn& column) {
  const long double norm = std::sqrt(multiply_real_columns(column, column));
  for (long double& value : column) value /= norm == 0 ? 1 : norm;
  return norm;
}

std::optional<RoundedDependence> find_dependence_in_rows(const MatrixStorage& storage,
                                                         const CoefficientIndices& indices,
                                                         std::size_t row_count,
                                                         const Control& control) {
  // Printing 15 significant digits has a relative error of up to 5e-15.
  constexpr long double rounding_error = 1e-14L;
  // With more cancellation the columns are ill-conditioned, as powers are, rather than computed.
  constexpr long double max_cancellation = 1e5L;
  const std::vector<bool> float_columns = find_float_columns(storage);
  std::vector<RealColumn> basis = load_real_columns(storage, indices, row_count);
  // Row k has basis vector k's coefficients on the normalized columns.
  std::vector<RealColumn> coefficients(indices.size());
  for (std::size_t k = 0; k < basis.size(); ++k) {
    control.throw_if_stopped([] { return "looking for computed columns"; });
    normalize_real_column(basis[k]);
    RealColumn& combination = coefficients[k] = RealColumn(k + 1);
    combination[k] = 1;
    for (std::size_t j = 0; j < k; ++j) {
      const long double projection = multiply_real_columns(basis[k], basis[j]);
      for (std::size_t i = 0; i < row_count; ++i) basis[k][i] -= projection * basis[j][i];
      for (std::size_t i = 0; i <= j; ++i) combination[i] -= projection * coefficients[j][i];
    }
    long double magnitude = 0;
    for (const long double value : combination) magnitude += std::abs(value);
    const long double residual = normalize_real_column(basis[k]);
    if (residual > rounding_error * std::min(magnitude, max_cancellation)) {
      for (long double& value : combination) value /= residual;
      continue;
    }
    std::ranges::fill(basis[k], 0);
    RoundedDependence dependence{indices[k] - 1, {}};
    for (std::size_t j = 1; j < k; ++j) {
      if (std::abs(combination[j]) > 1e-9L) dependence.term_columns.push_back(indices[j] - 1);
    }
    const auto is_float_column = [&](std::size_t column) { return float_columns[column]; };
    if (!dependence.term_columns.empty() &&
        (is_float_column(dependence.column) ||
         std::ranges::any_of(dependence.term_columns, is_float_column)))
      return dependence;
  }
  return std::nullopt;
}

}  // namespace

std::optional<RoundedDependence> find_rounded_dependence(const Matrix& features,
                                                         const Control& control) {
  const MatrixStorage& storage = features.get_storage();
  if (!std::ranges::contains(find_float_columns(storage), true)) return std::nullopt;
  const auto indices =
      compute_column_basis(features, /*has_intercept=*/true, control).pivot_columns;
  const std::size_t sample_size = std::min(storage.row_count, 2 * indices.size() + 64);
  auto dependence = find_dependence_in_rows(storage, indices, sample_size, control);
  if (!dependence || sample_size == storage.row_count) return dependence;
  return find_dependence_in_rows(storage, indices, storage.row_count, control);
}

}  // namespace percert::inline diagnosis_module
