// Adapts the nearest-point solver to the rows of a sample.
#pragma once

#include <numeric>

#include "features/separability/diagonal_preconditioner.hpp"
#include "model/labeled_matrix_view.hpp"
#include "solver/nearest_point/nearest_point_solver.hpp"

namespace percert::inline separability_module {

/// The preconditioned signed rows of `sample`, and a nearest-point solver on them.
template <class Real>
struct RowNearestPoint {
  /// `solver_arguments` are passed on to NearestPointSolver.
  RowNearestPoint(const LabeledMatrixView& source, DiagonalPreconditioner row_preconditioner,
                  PointNormalization normalization = PointNormalization::unit_norm,
                  auto... solver_arguments)
      : sample(source),
        preconditioner(std::move(row_preconditioner)),
        points(preconditioner.get_dimension(), source.get_features().get_storage().is_sparse(),
               normalization),
        solver(points, solver_arguments...) {}
  RowNearestPoint(const RowNearestPoint&) = delete;
  RowNearestPoint& operator=(const RowNearestPoint&) = delete;

  void add_row(std::size_t row) {
    preconditioner.add_point(row, sample.get_label_sign(row), points, buffer);
    rows.push_back(row);
  }

  void add_rows(const RowIndices& new_rows, const Control& control) {
    for (const std::size_t row : new_rows) {
      if (rows.size() % 64 == 0) control.throw_if_stopped();
      add_row(row);
    }
  }

  /// Uses all rows added so far as the initial active set.
  void warm_start(const Control& control) {
    std::vector<PointIndex> point_indices(rows.size());
    std::ranges::iota(point_indices, 0);
    solver.warm_start(point_indices, control);
  }

  RowIndices get_active_rows() const {
    RowIndices active_rows;
    active_rows.reserve(solver.get_active_points().size());
    for (const PointIndex point : solver.get_active_points()) active_rows.push_back(rows[point]);
    return active_rows;
  }

  /// Requires that the last solve found a half-space.
  std::vector<Integer> round_weights() const {
    return preconditioner.round_weights(solver.get_direction(), solver.get_margin());
  }

  const LabeledMatrixView& sample;
  DiagonalPreconditioner preconditioner;
  PointSet<Real> points;
  NearestPointSolver<Real> solver;
  RowIndices rows;  ///< The row index of each point.
  AlignedVector<Real> buffer;
};

}  // namespace percert::inline separability_module
