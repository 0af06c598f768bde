// An upper triangular matrix with a unit diagonal, in the layout of simd::UnitTriangle.
#pragma once

#include <algorithm>
#include <cstddef>

#include "matrix/aligned_vector.hpp"
#include "simd/linear_algebra.hpp"

namespace percert::inline linalg_module {

template <class Real>
class UnitTriangularMatrix {
 public:
  /// Reserves `dimension` rows and columns, and one pack of padding after each row.
  void reserve(std::size_t dimension) {
    if (dimension <= capacity_) return;
    UnitTriangularMatrix new_matrix;
    new_matrix.capacity_ = round_up(std::max(dimension, capacity_ + capacity_ / 2), pack_size);
    // The stride is an odd number of cache lines.
    new_matrix.stride_ = (new_matrix.capacity_ + pack_size) | pack_size;
    new_matrix.entries_.resize(new_matrix.capacity_ * new_matrix.stride_);
    for (std::size_t i = 0; i < capacity_; ++i) {
      std::copy(get_row(i) + i, get_row(i) + capacity_, new_matrix.get_row(i) + i);
    }
    *this = std::move(new_matrix);
  }

  auto* get_row(this auto& self, std::size_t i) { return self.entries_.data() + i * self.stride_; }

  /// The first `dimension` rows.
  simd::UnitTriangle<Real> get_view(std::size_t dimension) {
    return {entries_.data(), stride_, dimension};
  }
  simd::UnitTriangle<const Real> get_const_view(std::size_t dimension) const {
    return {entries_.data(), stride_, dimension};
  }

 private:
  std::size_t capacity_ = 0;
  std::size_t stride_ = 0;
  AlignedVector<Real> entries_;
};

}  // namespace percert::inline linalg_module
