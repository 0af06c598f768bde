// Rank and aliasing of the design matrix, which do not depend on the labels.
#pragma once

#include <optional>
#include <vector>

#include "features/diagnosis/row_projection.hpp"
#include "percert/diagnosis.hpp"
#include "support/limits.hpp"

namespace percert::inline diagnosis_module {

struct DesignMatrix {
  /// Throws InputError if the coefficient limit is exceeded, and Stopped at a limit of `control`.
  DesignMatrix(const MatrixStorage& matrix, const Control& control);

  /// Returns a basis of the estimable coefficients that centers each column whose range excludes 0.
  SparseBasis make_centered_basis() const;

  /// Like make_centered_basis(), but orthogonalized; std::nullopt if `rows` show no need.
  std::optional<SparseBasis> make_orthogonalized_basis(const RowIndices& rows,
                                                       const Control& control) const;

  /// Sets `proof.modulus` and `proof.independent_rows`, which start with `first_rows`.
  void prove_rank(const RowIndices& first_rows, DiagnosisProof& proof,
                  const Control& control) const;

  const MatrixStorage& storage;
  std::vector<std::size_t> estimable_indices;  ///< The non-aliased coefficients, ascending.
  SparseBasis aliases;  ///< A null vector per aliased coefficient, until the rank is the row count.
  RowIndices spanning_rows;  ///< Rows that span the row space.
};

}  // namespace percert::inline diagnosis_module
