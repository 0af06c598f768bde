// Projection of rows onto a subspace of coefficients. A diagnosis measures each column in units of
// its step, so a row is (1, its words). This scaling changes no sign.
#pragma once

#include <utility>
#include <vector>

#include "features/separability/sparse_subspace.hpp"
#include "matrix/scorer.hpp"

namespace percert::inline diagnosis_module {

/// Returns a positive multiple of `coefficients` in the units of the input columns.
SparseVector convert_to_original_units(const MatrixStorage& storage, SparseVector coefficients);

/// The vector values / scale, with scale > 0.
struct ScaledRow {
  SparseVector values;
  Integer scale = 1;
};

/// Computes the exact dot products of a row with the vectors of a basis. Not thread-safe.
class RowProjection {
 public:
  /// `storage` must outlive this object.
  RowProjection(const MatrixStorage& storage, const SparseBasis& basis);

  ScaledRow operator()(std::size_t row, int sign = 1) const;
  /// Returns the value of coefficient `j` in each basis vector.
  const SparseVector& project_coefficient(std::size_t j) const { return transposed_basis_[j]; }

 private:
  const MatrixStorage& storage_;
  SparseVectors transposed_basis_;
  /// The non-zero words of the current row, with their coefficient indices.
  mutable std::vector<std::pair<std::size_t, std::int64_t>> words_;
  mutable std::vector<Integer> sums_;
};

}  // namespace percert::inline diagnosis_module
