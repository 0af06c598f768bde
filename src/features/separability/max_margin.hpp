// Exact maximum-margin separators.
#pragma once

#include "model/labeled_matrix_view.hpp"
#include "percert/model/unit.hpp"
#include "percert/separability.hpp"

namespace percert::inline separability_module {

/// Replaces the separator in `result` by the one with the maximum Euclidean margin. `sample` has
/// both classes. Throws Stopped at a limit, leaving `result` unchanged.
void maximize_margin(const LabeledMatrixView& sample, Separability& result, const Control& control);

/// Maximizes min y (w . x - threshold) / |(w, threshold / bias_input)|, which minimizes Novikoff's
/// bound. `sample` is non-empty and separable, and `bias_input` > 0. Throws Stopped at a limit.
Unit maximize_augmented_margin(const LabeledMatrixView& sample, const Rational& bias_input,
                               const Control& control);

}  // namespace percert::inline separability_module
