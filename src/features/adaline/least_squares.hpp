#pragma once

#include <vector>

#include "linalg/integer_scaled_rows.hpp"

namespace percert::inline adaline_module {

/// X^T y and y . y for the numerators y of one target; if X is wide, y itself.
struct TargetMoments {
  std::vector<Integer> column_products;
  Integer squared_norm;
  Integer denominator;
  std::vector<Integer> values;
};

class LeastSquares {
 public:
  /// `rows` must outlive this object.
  LeastSquares(const IntegerScaledRows& rows, const Control& control);

  /// Returns X^T X, or X X^T if X is wide (has more columns than rows).
  const IntegerRows& get_gram_matrix() const { return gram_; }

  TargetMoments compute_moments(FractionVector targets, const Control& control) const;

  /// Returns each target's minimum-norm least-squares solution, and sets `rank` to that of X.
  std::vector<FractionVector> solve_min_norm(const std::vector<TargetMoments>& targets,
                                             std::size_t& rank, const Control& control) const;

  /// Equals `sum_half_squared_residuals`, in time independent of the row count.
  Rational compute_squared_error(const TargetMoments& target, const FractionVector& weights,
                                 const Control& control) const;

 private:
  const IntegerScaledRows& rows_;
  bool is_wide_;
  IntegerRows gram_;
};

Rational sum_half_squared_residuals(const IntegerScaledRows& rows, const FractionVector& targets,
                                    const FractionVector& weights, const Control& control);

/// Returns `relation` as a null vector of the matrix.
std::vector<Integer> make_null_vector(const ColumnRelation& relation, std::size_t column_count);

}  // namespace percert::inline adaline_module
