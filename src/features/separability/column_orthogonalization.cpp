// Modified Gram-Schmidt gives the least-squares factors of each column. They need not be accurate:
// their error is a combination of the earlier columns at the level of double rounding. The residual
// must be accurate, so it is summed in twice the precision (Ogita, Rump and Oishi, SIAM Journal on
// Scientific Computing 26, 2005, algorithm Dot2).
#include "features/separability/column_orthogonalization.hpp"

#include <algorithm>
#include <cmath>

#include "matrix/aligned_vector.hpp"
#include "matrix/storage.hpp"
#include "numeric/integers.hpp"
#include "simd/linear_algebra.hpp"

namespace percert::inline separability_module {
namespace {

/// A column with a smaller relative residual is replaced.
constexpr double max_replaced_residual = 0x1p-10;
/// A smaller relative residual is too inaccurate to be projected out of later columns.
constexpr double min_basis_residual = 0x1p-26;
/// A smaller relative residual is treated as an exact dependence.
constexpr double exact_dependence_residual = 0x1p-80;

/// A linear combination of the columns: its values in the sampled rows, and its factors.
struct ColumnCombination {
  AlignedVector<double> values;
  std::vector<double> coefficients;

  static const auto& get_kernels() { return simd::get_linear_algebra<double>(); }
  double compute_dot_product(const ColumnCombination& operand) const {
    return get_kernels().dot_product(values.data(), operand.values.data(), values.size());
  }
  void add_multiple(const ColumnCombination& term, double factor) {
    get_kernels().add_multiple(term.values.data(), factor, values.data(), values.size());
    for (std::size_t k = 0; k < term.coefficients.size(); ++k)
      coefficients[k] += factor * term.coefficients[k];
  }
};

}  // namespace

ColumnOrthogonalization::ColumnOrthogonalization(const MatrixStorage& storage,
                                                 const RowIndices& rows, const Control& control)
    : storage_(storage) {
  const std::size_t dimension = storage.columns.size() + 1;
  if (storage.is_sparse() || rows.size() <= dimension) return;
  storage.for_each_word(rows[0], [&](std::size_t, std::int64_t word) { center_.push_back(word); });
  const std::size_t sample_size = std::min(rows.size(), 6 * dimension);
  std::vector<DoubleDoubleRow> sample;
  for (std::size_t i = 0; i < sample_size; ++i) {
    control.throw_if_stopped();
    sample.push_back(split_row(rows[i * rows.size() / sample_size]));
  }

  std::vector<std::pair<ColumnCombination, double>> orthogonal_basis;  // With squared norms.
  for (std::size_t k = 0; k < dimension; ++k) {
    control.throw_if_stopped([] { return "looking for nearly dependent columns"; });
    ColumnCombination combination{AlignedVector<double>(round_up(sample_size, pack_size)),
                                  std::vector<double>(k + 1)};
    for (std::size_t i = 0; i < sample_size; ++i) combination.values[i] = sample[i].high[k];
    const double norm = std::sqrt(combination.compute_dot_product(combination));
    if (norm == 0) continue;
    for (double& value : combination.values) value /= norm;
    combination.coefficients[k] = 1 / norm;
    for (const auto& [vector, squared_norm] : orthogonal_basis)
      combination.add_multiple(vector, -combination.compute_dot_product(vector) / squared_norm);
    const double residual = std::sqrt(combination.compute_dot_product(combination));
    if (residual < max_replaced_residual) add_residual_column(combination.coefficients, sample);
    if (residual < min_basis_residual) continue;
    orthogonal_basis.emplace_back(std::move(combination), residual * residual);
  }
}

// The factors are scaled only by a power of two: further rounding would destroy the cancellation.
void ColumnOrthogonalization::add_residual_column(std::vector<double> coefficients,
                                                  const std::vector<DoubleDoubleRow>& rows) {
  double max_residual = 0;
  for (const DoubleDoubleRow& row : rows)
    max_residual = std::max(max_residual, std::abs(row.compute_dot_product(coefficients)));
  if (!(max_residual > exact_dependence_residual && max_residual < 1)) return;
  const int shift = fraction_bits + 1 - std::ilogb(max_residual);
  for (double& factor : coefficients) {
    factor = std::ldexp(std::round(std::ldexp(factor, shift)), -fraction_bits);
  }
  replaced_columns_.push_back(coefficients.size() - 2);
  coefficients_.push_back(std::move(coefficients));
}

ColumnOrthogonalization::DoubleDoubleRow ColumnOrthogonalization::split_row(std::size_t row) const {
  DoubleDoubleRow entries{std::vector<double>(center_.size() + 1, 1),
                          std::vector<double>(center_.size() + 1)};
  const std::span<const RoundedCell> rounded_cells = storage_.get_rounded_cells(row);
  auto cell = rounded_cells.begin();
  storage_.for_each_word(row, [&](std::size_t j, std::int64_t word) {
    const std::int64_t offset = word - center_[j];
    const std::int64_t remainder = offset % 1024;
    double& high = entries.high[j + 1] = static_cast<double>(offset - remainder);
    double& low = entries.low[j + 1] = static_cast<double>(remainder);
    if (std::abs(offset) < std::int64_t{1} << 53) high += std::exchange(low, 0);
    if (cell == rounded_cells.end() || cell->column != j) return;
    low += Rational(get_scaled_cell_value(storage_, *cell++) - word).convert_to<double>();
  });
  return entries;
}

double ColumnOrthogonalization::DoubleDoubleRow::compute_dot_product(
    const std::vector<double>& coefficients) const {
  double sum = 0;
  double error_sum = 0;
  for (std::size_t k = 0; k < coefficients.size(); ++k) {
    const double product = high[k] * coefficients[k];
    const double next_sum = sum + product;
    const double rounded_addend = next_sum - sum;
    error_sum += (sum - (next_sum - rounded_addend)) + (product - rounded_addend) +
                 std::fma(high[k], coefficients[k], -product) + low[k] * coefficients[k];
    sum = next_sum;
  }
  return sum + error_sum;
}

void ColumnOrthogonalization::write_residuals(std::size_t row, double* coordinates) const {
  const DoubleDoubleRow entries = split_row(row);
  for (std::size_t i = 0; i < replaced_columns_.size(); ++i) {
    coordinates[replaced_columns_[i]] = entries.compute_dot_product(coefficients_[i]);
  }
}

SparseVector ColumnOrthogonalization::get_combination(std::size_t i) const {
  SparseVector entries;
  for (std::size_t k = 0; k < coefficients_[i].size(); ++k) {
    Integer value;
    mpz_set_d(get_mpz(value), std::ldexp(coefficients_[i][k], fraction_bits));
    if (k > 0) add_product(entries[0].value, value, -center_[k - 1]);
    entries.push_back({k, std::move(value)});
  }
  std::erase_if(entries, [](const SparseEntry& entry) { return entry.value.is_zero(); });
  return entries;
}

}  // namespace percert::inline separability_module
