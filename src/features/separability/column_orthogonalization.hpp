// A change of coordinates that lets double precision resolve nearly dependent columns.
//
// If a column is almost a combination of earlier ones, such as a rounded total, its information
// lies in its last digits. It is replaced by its scaled residual. The transformation is exact and
// triangular, so it preserves separability and conflicts.
#pragma once

#include <vector>

#include "features/separability/sparse_subspace.hpp"
#include "matrix/scorer.hpp"

namespace percert::inline separability_module {

class ColumnOrthogonalization {
 public:
  /// A residual is an integer combination of the words, divided by 2^fraction_bits.
  static constexpr int fraction_bits = 80;

  /// Examines a subsample of `rows`. Replaces no column if `storage` is sparse or has too few rows.
  ColumnOrthogonalization(const MatrixStorage& storage, const RowIndices& rows,
                          const Control& control);

  /// Returns column indices in ascending order.
  const std::vector<std::size_t>& get_replaced_columns() const { return replaced_columns_; }
  /// Returns the combination for replaced column `i`. Index 0 is a constant, and j + 1 is column j.
  SparseVector get_combination(std::size_t i) const;
  /// Overwrites the `coordinates` of the replaced columns with the residuals of `row`.
  void write_residuals(std::size_t row, double* coordinates) const;

 private:
  /// (1, row - center), each entry as the sum of two doubles.
  struct DoubleDoubleRow {
    std::vector<double> high;
    std::vector<double> low;

    double compute_dot_product(const std::vector<double>& coefficients) const;
  };

  DoubleDoubleRow split_row(std::size_t row) const;
  void add_residual_column(std::vector<double> coefficients,
                           const std::vector<DoubleDoubleRow>& rows);

  const MatrixStorage& storage_;
  std::vector<std::int64_t> center_;
  std::vector<std::size_t> replaced_columns_;
  std::vector<std::vector<double>> coefficients_;
};

}  // namespace percert::inline separability_module
