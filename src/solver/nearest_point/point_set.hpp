// Dense or sparse floating-point points, the input of the floating-point solvers.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "matrix/aligned_vector.hpp"
#include "simd/linear_algebra.hpp"

namespace percert::inline solver_module {

using PointIndex = std::uint32_t;
using PointIndices = std::span<const PointIndex>;

/// Normalization preserves every separating half-space, but not the one of maximum margin.
enum class PointNormalization : std::uint8_t { unit_norm, none };

template <class Real>
class PointSet {
 public:
  PointSet(std::size_t dimension, bool is_sparse,
           PointNormalization normalization = PointNormalization::unit_norm)
      : dimension_(dimension), is_sparse_(is_sparse), normalization_(normalization) {}

  std::size_t size() const { return offsets_.size() - 1; }
  std::size_t get_dimension() const { return dimension_; }
  std::size_t get_stride() const { return stride_; }  ///< The padded length of operand vectors.
  /// The cost of one pass over all points, in dense multiplications.
  std::size_t get_pass_cost() const { return values_.size() * (is_sparse_ ? 2 * pack_size : 1); }

  void reserve(std::size_t point_count) {
    if (!is_sparse_) values_.reserve(point_count * stride_);
  }

  /// Appends `sign` times the point. `values` has get_stride() entries, not all zero.
  void add_dense_point(const Real* values, int sign) {
    const std::size_t offset = values_.size();
    values_.resize(offset + stride_);
    const Real factor = compute_scale_factor(kernels_->dot_product(values, values, stride_), sign);
    kernels_->add_multiple(values, factor, &values_[offset], stride_);
    offsets_.push_back(values_.size());
  }

  /// Like add_dense_point(), for a point that is zero except at `indices`.
  void add_sparse_point(std::span<const std::uint32_t> indices, const Real* values, int sign) {
    Real squared_norm = 0;
    for (const std::uint32_t index : indices) squared_norm += values[index] * values[index];
    const Real factor = compute_scale_factor(squared_norm, sign);
    for (const std::uint32_t index : indices) values_.push_back(values[index] * factor);
    indices_.insert(indices_.end(), indices.begin(), indices.end());
    offsets_.push_back(values_.size());
  }

  Real compute_dot_product(std::size_t point_index, const Real* vector) const {
    if (!is_sparse_) return kernels_->dot_product(get_dense_point(point_index), vector, stride_);
    Real sum = 0;
    for (std::size_t offset = offsets_[point_index]; offset < offsets_[point_index + 1]; ++offset) {
      sum += values_[offset] * vector[indices_[offset]];
    }
    return sum;
  }

  /// sums += factor * point
  void accumulate_point(std::size_t point_index, const Real& factor, Real* sums) const {
    if (!is_sparse_)
      return kernels_->add_multiple(get_dense_point(point_index), factor, sums, stride_);
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a copy cannot alias `sums`.
    const Real multiplier = factor;
    for (std::size_t offset = offsets_[point_index]; offset < offsets_[point_index + 1]; ++offset) {
      sums[indices_[offset]] += values_[offset] * multiplier;
    }
  }

  /// products[i] = points[i] . vector
  void compute_dot_products(PointIndices points, const Real* vector, Real* products) const {
    if (!is_sparse_) return kernels_->multiply_rows(select_rows(points), vector, products);
    for (const PointIndex point_index : points)
      *products++ = compute_dot_product(point_index, vector);
  }

  /// sums += sum of factors[i] * points[i]
  void accumulate_points(PointIndices points, const Real* factors, Real* sums) const {
    if (!is_sparse_) return kernels_->add_rows(select_rows(points), factors, sums);
    for (std::size_t i = 0; i < points.size(); ++i) accumulate_point(points[i], factors[i], sums);
  }

 private:
  Real compute_scale_factor(const Real& squared_norm, int sign) const {
    using std::sqrt;
    return normalization_ == PointNormalization::unit_norm ? sign / sqrt(squared_norm) : Real(sign);
  }

  const Real* get_dense_point(std::size_t point_index) const {
    return values_.data() + point_index * stride_;
  }
  simd::IndexedRows<Real> select_rows(PointIndices points) const {
    return {values_.data(), stride_, points.data(), points.size()};
  }

  const simd::LinearAlgebraKernels<Real>* kernels_ = &simd::get_linear_algebra<Real>();
  std::size_t dimension_;
  std::size_t stride_ = round_up(dimension_, pack_size);
  bool is_sparse_;
  PointNormalization normalization_;
  AlignedVector<Real> values_;
  std::vector<std::uint32_t> indices_;
  std::vector<std::size_t> offsets_{0};
};

}  // namespace percert::inline solver_module
