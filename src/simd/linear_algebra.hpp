// Dense floating-point products and triangular solves. Lengths are multiples of `pack_size`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "simd/dispatch.hpp"
#include "simd/layout.hpp"

namespace percert::simd {

/// Row i starts at values + indices[i] * stride, and has `stride` entries.
template <class Real>
struct IndexedRows {
  const Real* values;
  std::size_t stride;
  const std::uint32_t* indices;
  std::size_t count;
};

/// An upper triangular matrix U with a unit diagonal. Rows are stored in full, with zeros left of
/// the diagonal and past the last column. Rows from `size` to the end of the pack are zero.
template <class Real>
struct UnitTriangle {
  Real* entries;
  std::size_t stride;
  std::size_t size;
};

template <class Real>
struct LinearAlgebraKernels {
  Real (*dot_product)(const Real* left, const Real* right, std::size_t length);
  /// sums += factor * row
  void (*add_multiple)(const Real* row, Real factor, Real* sums, std::size_t length);
  /// products[i] = row i . vector
  void (*multiply_rows)(const IndexedRows<Real>& rows, const Real* vector, Real* products);
  /// sums += factors[i] * row i, for each i in turn.
  void (*add_rows)(const IndexedRows<Real>& rows, const Real* factors, Real* sums);
  /// Solves U z = x in place. Entries of x from `size` to the end of the pack must be zero.
  void (*solve)(const UnitTriangle<const Real>& upper, Real* x);
  /// Solves U^T z = x in place, with the same padding.
  void (*solve_transposed)(const UnitTriangle<const Real>& upper, Real* x);
  /// Moves the rows after `removed` up and left by one, and adds the rank-one term of `update` to
  /// their U^T D U (Gill, Golub, Murray and Saunders 1974, method C1). `inverse_pivots` is D^-1,
  /// and `right_side` is treated as one more column of U. Each row needs a spare entry at its end.
  void (*remove_factor_row)(const UnitTriangle<Real>& upper, std::size_t removed, Real* update,
                            Real* inverse_pivots, Real* right_side);
};

/// Defined in simd/scalar_linear_algebra.hpp. The module that owns `Real` instantiates it once.
template <class Real>
const LinearAlgebraKernels<Real>& get_scalar_linear_algebra();

template <class Real>
const LinearAlgebraKernels<Real>& get_linear_algebra() {
  if constexpr (std::is_same_v<Real, double>) {
    return get_kernels<LinearAlgebraKernels<double>>();
  } else {
    return get_scalar_linear_algebra<Real>();
  }
}

}  // namespace percert::simd
