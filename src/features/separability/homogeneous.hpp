// Homogeneous systems: hyperplanes through the origin, with strict and non-strict rows.
#pragma once

#include "matrix/scorer.hpp"
#include "model/labeled_matrix_view.hpp"
#include "percert/separability.hpp"

namespace percert::inline separability_module {

/// The signed rows y x as class 1, followed by the origin as class 0. A hyperplane separates them
/// if and only if its parallel through the origin gives every row a positive margin.
struct OriginAugmentedSample {
  OriginAugmentedSample(const Matrix& source, const Labels& signs, const RowIndices& rows);

  Matrix features;
  Labels labels;
};

/// Removes the origin from a conflict or support of an OriginAugmentedSample.
void remove_origin_row(Conflict& rows, std::size_t origin_index);

/// Decides whether some w has y (w . x) > 0 in each row where `is_strict` is 1, and >= 0 in the
/// others. A separator has threshold 0. A conflict is irreducible, contains a strict row, and its
/// weighted rows y x sum to zero. `options.constraint` is ignored, and `options.max_margin`
/// requires every row to be strict. At a limit the result is undecided.
Separability decide_homogeneous(const LabeledMatrixView& sample, const Labels& is_strict,
                                const SeparabilityOptions& options, const Control& control);

}  // namespace percert::inline separability_module
