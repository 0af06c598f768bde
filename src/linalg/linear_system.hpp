// Exact ranks, column dependencies and solutions of linear systems. Every result is verified in
// integers. Memory is quadratic in the column count, so callers must limit it.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "percert/core/control.hpp"
#include "percert/core/matrix.hpp"

namespace percert::inline linalg_module {

using IntegerRows = std::vector<std::vector<Integer>>;
using MatrixRowLoader = std::function<void(std::size_t, std::vector<Integer>&)>;

/// A column as a combination of the independent columns before it:
/// denominator * column = sum of factor * earlier column.
struct ColumnRelation {
  struct Term {
    std::size_t column;
    Integer factor;
  };

  std::size_t column = 0;
  Integer denominator;      ///< Positive. Its gcd with all factors is 1.
  std::vector<Term> terms;  ///< Nonzero factors by ascending column. Empty for a zero column.
};

/// A column is dependent if it is a combination of earlier columns. Both lists are ascending.
struct ColumnBasis {
  std::vector<std::size_t> pivot_columns;
  std::vector<ColumnRelation> relations;

  std::size_t get_rank() const { return pivot_columns.size(); }
};

/// `fill_row(i, row)` sets all `column_count` entries of row i, or of any nonzero multiple of it.
/// No further row is requested once the rank is full.
ColumnBasis compute_column_basis(std::size_t row_count, std::size_t column_count,
                                 const MatrixRowLoader& fill_row, const Control& control);
ColumnBasis compute_column_basis(const IntegerRows& rows, std::size_t column_count,
                                 const Control& control);
/// With `has_intercept`, column 0 is all ones, and column j of `matrix` is column j + 1.
ColumnBasis compute_column_basis(const Matrix& matrix, bool has_intercept, const Control& control);

/// numerators / denominator, which is positive.
struct FractionVector {
  std::vector<Integer> numerators;
  Integer denominator = 1;
};

/// Each row holds an equation's coefficients and then its `rhs_count` right-hand sides. Returns,
/// for each, the solution that is 0 at dependent columns, or nothing if any is inconsistent.
std::optional<std::vector<FractionVector>> solve_linear_system(const IntegerRows& rows,
                                                               std::size_t unknown_count,
                                                               std::size_t rhs_count,
                                                               const Control& control);

bool is_positive_definite(IntegerRows matrix, const Control& control);  ///< For a symmetric matrix.

/// Like solve_linear_system(), for a system with a unique solution for each right-hand side.
/// Fraction-free elimination is faster than Dixon lifting for few unknowns with long coefficients.
std::vector<FractionVector> solve_by_bareiss(IntegerRows rows, std::size_t unknown_count,
                                             std::size_t rhs_count, const Control& control);

}  // namespace percert::inline linalg_module
