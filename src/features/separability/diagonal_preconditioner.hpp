// Centers and scales each column, which preserves separability and cheaply improves the margin.
#pragma once

#include <optional>
#include <vector>

#include "features/separability/column_orthogonalization.hpp"
#include "matrix/scorer.hpp"
#include "numeric/integers.hpp"
#include "solver/nearest_point/point_set.hpp"

namespace percert::inline separability_module {

class DiagonalPreconditioner {
 public:
  /// Estimates means and standard deviations from `rows`. Sparse columns are only scaled.
  DiagonalPreconditioner(const MatrixStorage& storage, const RowIndices& rows);

  /// Uses one scale for all columns, which preserves angles. The last coordinate represents
  /// `bias_input`. Without it the rows are centered, and that coordinate is so large that the
  /// threshold adds almost nothing to the norm.
  static DiagonalPreconditioner make_isotropic(const MatrixStorage& storage, const RowIndices& rows,
                                               const std::optional<Rational>& bias_input);

  /// Scales the columns without centering. The last coordinate is negligible except in a zero row.
  static DiagonalPreconditioner make_uncentered(const MatrixStorage& storage,
                                                const RowIndices& rows);

  /// Orthogonalizes the columns that are nearly dependent in `rows`, and returns whether there are
  /// any. For double precision only; call it before add_point().
  bool orthogonalize_columns(const RowIndices& rows, const Control& control);

  std::size_t get_dimension() const { return scale_factors_.size(); }

  /// Appends sign * (preconditioned row, 1) to `points`.
  template <class Real>
  void add_point(std::size_t row, int sign, PointSet<Real>& points,
                 AlignedVector<Real>& buffer) const;

  /// Converts `direction`, whose dot product with each point is at least `margin`, to integer
  /// weights in the original units, precise enough to retain half of `margin`.
  template <class Real>
  std::vector<Integer> round_weights(const AlignedVector<Real>& direction,
                                     const Real& margin) const;

 private:
  const MatrixStorage& storage_;
  std::vector<std::int64_t> centers_;  ///< A coordinate is (word - center) * scale factor.
  std::vector<double> scale_factors_;
  std::optional<ColumnOrthogonalization> orthogonalization_;
};

}  // namespace percert::inline separability_module
