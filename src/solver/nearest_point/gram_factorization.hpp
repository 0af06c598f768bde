// An updatable factorization G = U^T D U of a Gram matrix, with the solution of G u = 1.
//
// Appending a vector costs one substitution. Removing one is a positive rank-one update of the
// later rows (Gill, Golub, Murray and Saunders 1974, method C1). The forward solution D^-1 U^-T 1
// behaves like one more column of U, so both operations update it in linear time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include "linalg/unit_triangular_matrix.hpp"
#include "simd/linear_algebra.hpp"

namespace percert::inline solver_module {

template <class Real>
class GramFactorization {
 public:
  explicit GramFactorization(std::size_t max_size)
      : max_size_(max_size), scratch_(round_up(max_size + 1, pack_size)) {}

  std::size_t size() const { return inverse_pivots_.size(); }

  /// Replaces `products`, a new vector's zero-padded inner products with the current vectors, by
  /// the next column of U. Returns the squared norm of its projection onto their span.
  Real project_vector(Real* products) const {
    const std::size_t padded_size = round_up(size(), pack_size);
    kernels_->solve_transposed(upper_.get_const_view(size()), products);
    Real* const column = scratch_.data();
    std::copy_n(products, padded_size, column);
    for (std::size_t i = 0; i < size(); ++i) products[i] *= inverse_pivots_[i];
    return kernels_->dot_product(products, column, padded_size);
  }

  /// After project_vector(), returns 1 - products . G^-1 1.
  Real compute_residual() const {
    return 1 - std::inner_product(forward_solution_.begin(), forward_solution_.end(),
                                  scratch_.begin(), Real(0));
  }

  /// Solves U x = values in place. After project_vector(), the result is G^-1 products.
  void substitute_backward(Real* values) const {
    kernels_->solve(upper_.get_const_view(size()), values);
  }

  /// Writes G^-1 1, padded with zeros.
  void solve_for_ones(Real* solution) const {
    std::fill(std::copy(forward_solution_.begin(), forward_solution_.end(), solution),
              solution + round_up(size(), pack_size), Real(0));
    substitute_backward(solution);
  }

  /// `pivot` is the squared distance from the others' span; see compute_residual() for `residual`.
  void append_vector(const Real* column, const Real& pivot, const Real& residual) {
    const std::size_t last_index = size();
    upper_.reserve(std::max(last_index + 1, std::min<std::size_t>(max_size_, 72)));
    for (std::size_t i = 0; i < last_index; ++i) upper_.get_row(i)[last_index] = column[i];
    upper_.get_row(last_index)[last_index] = 1;
    inverse_pivots_.push_back(1 / pivot);
    forward_solution_.push_back(residual / pivot);
  }

  void remove_vector(std::size_t removed_index) {
    const std::size_t last_index = size() - 1;
    const std::size_t padded_size = round_up(size(), pack_size);
    for (std::size_t i = 0; i < removed_index; ++i) {
      Real* const row = upper_.get_row(i);
      std::copy(row + removed_index + 1, row + last_index + 2, row + removed_index);
    }
    Real* const update_vector = scratch_.data();
    std::fill_n(update_vector, removed_index, Real(0));
    std::copy(upper_.get_row(removed_index) + removed_index + 1,
              upper_.get_row(removed_index) + padded_size + 1, update_vector + removed_index);
    kernels_->remove_factor_row(upper_.get_view(size()), removed_index, update_vector,
                                inverse_pivots_.data(), forward_solution_.data());
    upper_.get_row(last_index)[last_index] = 0;
    inverse_pivots_.pop_back();
    forward_solution_.pop_back();
  }

 private:
  const simd::LinearAlgebraKernels<Real>* kernels_ = &simd::get_linear_algebra<Real>();
  std::size_t max_size_;
  UnitTriangularMatrix<Real> upper_;
  std::vector<Real> inverse_pivots_;
  std::vector<Real> forward_solution_;
  mutable AlignedVector<Real> scratch_;
};

}  // namespace percert::inline solver_module
