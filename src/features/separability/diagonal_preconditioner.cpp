#include "features/separability/diagonal_preconditioner.hpp"

#include <bit>
#include <utility>

#include "matrix/storage.hpp"
#include "simd/words.hpp"
#include "solver/nearest_point/extended_precision.hpp"

namespace percert::inline separability_module {
namespace {

std::int64_t compute_word_range(const ColumnScale& column) {
  return column.max_value - column.min_value + (column.is_rounded ? 1 : 0);
}

template <class Real>
Integer round_real_to_integer(const Real& value) {
  using std::round;
  const Real rounded_value = round(value);
  Integer result;
  if constexpr (std::is_same_v<Real, double>) {
    mpz_set_d(get_mpz(result), rounded_value);
  } else {
    mpfr_get_z(get_mpz(result), rounded_value.backend().data(), MPFR_RNDN);
  }
  return result;
}

}  // namespace

DiagonalPreconditioner::DiagonalPreconditioner(const MatrixStorage& storage, const RowIndices& rows)
    : storage_(storage),
      centers_(storage.columns.size()),
      scale_factors_(storage.columns.size() + 1) {
  const std::size_t column_count = centers_.size();
  std::vector<double> sums(column_count);
  std::vector<double> square_sums(column_count);
  if (!storage.is_sparse()) {
    storage.for_each_word(rows[0], [&](std::size_t j, std::int64_t word) { centers_[j] = word; });
    const auto accumulate_moments = [&]<class Word>(const UninitializedVector<Word>& words) {
      simd::get_kernels<simd::WordKernels<Word>>().accumulate_moments(
          words.data(), column_count, rows.data(), rows.size(), centers_.data(), sums.data(),
          square_sums.data());
    };
    std::visit(accumulate_moments, storage.words);
  }

  const auto row_count = static_cast<double>(rows.size());
  for (std::size_t j = 0; j < column_count; ++j) {
    const ColumnScale& column = storage.columns[j];
    const auto range = static_cast<double>(compute_word_range(column));
    const double mean = sums[j] / row_count;
    const double variance = square_sums[j] / row_count - mean * mean;
    // A column that is constant in `rows` is scaled as if one row differed by its full range.
    const double std_dev = variance > 0 ? std::sqrt(variance) : range / std::sqrt(row_count);
    scale_factors_[j] = range == 0 ? 0 : 1 / (storage.is_sparse() ? range : std_dev);
    centers_[j] += std::llround(mean);
  }
  scale_factors_.back() = storage.is_sparse() ? 0.5 : 2;
}

DiagonalPreconditioner DiagonalPreconditioner::make_isotropic(
    const MatrixStorage& storage, const RowIndices& rows,
    const std::optional<Rational>& bias_input) {
  constexpr int bias_ratio = 8;
  DiagonalPreconditioner result(storage, rows);
  if (bias_input) std::ranges::fill(result.centers_, 0);
  Integer squared_radius = 1;
  for (const ColumnScale& column : storage.columns) {
    const Integer extent =
        column.step * (bias_input ? column.get_max_magnitude() : compute_word_range(column));
    add_product(squared_radius, extent, extent);
  }
  const Rational radius = sqrt(squared_radius);
  const Rational bias = bias_input ? *bias_input * storage.denominator : radius * bias_ratio;
  const Rational norm = radius + bias;
  for (std::size_t j = 0; j < storage.columns.size(); ++j) {
    result.scale_factors_[j] = (storage.columns[j].step / norm).convert_to<double>();
  }
  result.scale_factors_.back() = (bias / norm).convert_to<double>();
  return result;
}

DiagonalPreconditioner DiagonalPreconditioner::make_uncentered(const MatrixStorage& storage,
                                                               const RowIndices& rows) {
  DiagonalPreconditioner result(storage, rows);
  for (std::size_t j = 0; j < storage.columns.size(); ++j) {
    const auto center = static_cast<double>(std::exchange(result.centers_[j], 0));
    const double std_dev = result.scale_factors_[j] == 0 ? 0 : 1 / result.scale_factors_[j];
    const double rms = std::sqrt(center * center + std_dev * std_dev);
    result.scale_factors_[j] = rms == 0 ? 0 : 1 / rms;
  }
  result.scale_factors_.back() = 0x1p-300;
  return result;
}

bool DiagonalPreconditioner::orthogonalize_columns(const RowIndices& rows, const Control& control) {
  ColumnOrthogonalization orthogonalization(storage_, rows, control);
  if (orthogonalization.get_replaced_columns().empty()) return false;
  for (const std::size_t j : orthogonalization.get_replaced_columns()) scale_factors_[j] = 0;
  orthogonalization_.emplace(std::move(orthogonalization));
  return true;
}

template <class Real>
void DiagonalPreconditioner::add_point(std::size_t row, int sign, PointSet<Real>& points,
                                       AlignedVector<Real>& buffer) const {
  constexpr bool is_double = std::is_same_v<Real, double>;
  const std::size_t column_count = centers_.size();
  buffer.resize(points.get_stride());
  buffer[column_count] = scale_factors_[column_count];
  if constexpr (is_double) {
    if (!storage_.is_sparse()) {
      const auto standardize_row = [&]<class Word>(const UninitializedVector<Word>& words) {
        simd::get_kernels<simd::WordKernels<Word>>().standardize_row(
            words.data() + row * column_count, column_count, centers_.data(), scale_factors_.data(),
            buffer.data());
      };
      std::visit(standardize_row, storage_.words);
      if (orthogonalization_) orthogonalization_->write_residuals(row, buffer.data());
      return points.add_dense_point(buffer.data(), sign);
    }
  }
  std::vector<std::uint32_t> indices;
  indices.reserve(storage_.is_sparse() ? storage_.row_starts[row + 1] - storage_.row_starts[row] + 1
                                       : column_count);
  storage_.for_each_word(row, [&](std::size_t j, std::int64_t word) {
    buffer[j] = static_cast<Real>(word - centers_[j]) * scale_factors_[j];
    indices.push_back(static_cast<std::uint32_t>(j));
  });
  if constexpr (!is_double) {
    for (const RoundedCell& cell : storage_.get_rounded_cells(row)) {
      const std::size_t j = cell.column;
      buffer[j] = Real(get_scaled_cell_value(storage_, cell) - centers_[j]) * scale_factors_[j];
      indices.push_back(cell.column);
    }
    std::ranges::sort(indices);
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
  }
  if (!storage_.is_sparse()) return points.add_dense_point(buffer.data(), sign);
  indices.push_back(static_cast<std::uint32_t>(column_count));
  points.add_sparse_point(indices, buffer.data(), sign);
}

// Rounding a weight by 1/2 changes a score difference by at most half the column's range. So the
// weights are rounded in word units first, then divided by each column's step with enough extra
// bits for the column with the largest range.
template <class Real>
std::vector<Integer> DiagonalPreconditioner::round_weights(const AlignedVector<Real>& direction,
                                                           const Real& margin) const {
  using std::frexp, std::ldexp;
  std::size_t word_bits = 0;
  std::size_t value_bits = 0;
  for (const ColumnScale& column : storage_.columns) {
    const std::size_t range_bits = std::bit_width<std::uint64_t>(compute_word_range(column));
    word_bits = std::max(word_bits, range_bits);
    value_bits =
        std::max(value_bits, range_bits + (column.step == 1 ? 0 : get_bit_length(column.step)));
  }
  int margin_exponent = 0;
  frexp(margin / centers_.size(), &margin_exponent);
  const Real scale = ldexp(Real(1), static_cast<int>(word_bits) + 1 - margin_exponent);

  std::vector<Integer> weights(centers_.size());
  if (orthogonalization_) {
    const std::vector<std::size_t>& replaced_columns = orthogonalization_->get_replaced_columns();
    for (std::size_t i = 0; i < replaced_columns.size(); ++i) {
      const Integer factor = round_real_to_integer<Real>(direction[replaced_columns[i]] * scale);
      for (const auto& [index, value] : orthogonalization_->get_combination(i)) {
        if (index > 0) add_product(weights[index - 1], value, factor);
      }
    }
    for (auto& value : weights) shift_right_rounded(value, ColumnOrthogonalization::fraction_bits);
  }
  for (std::size_t j = 0; j < weights.size(); ++j) {
    const Real weight = direction[j] * scale_factors_[j] * scale;
    if (weight != 0) weights[j] += round_real_to_integer(weight);
    if (weights[j].is_zero()) continue;
    weights[j] <<= value_bits - word_bits;
    divide_rounded(weights[j], storage_.columns[j].step);
  }
  return weights;
}

#define PERCERT_INSTANTIATE(Real)                                                                 \
  template void DiagonalPreconditioner::add_point(std::size_t, int, PointSet<Real>&,              \
                                                  AlignedVector<Real>&) const;                    \
  template std::vector<Integer> DiagonalPreconditioner::round_weights(const AlignedVector<Real>&, \
                                                                      const Real&) const

PERCERT_INSTANTIATE(double);
PERCERT_INSTANTIATE(Float56);
PERCERT_INSTANTIATE(Float300);

}  // namespace percert::inline separability_module
