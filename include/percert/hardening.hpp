/// @file
/// Conversion of a sigmoid network to a threshold network.
#pragma once

#include <cstddef>
#include <vector>

#include "percert/prediction.hpp"

namespace percert::inline prediction_module {

/// The result of harden().
struct Hardening {
  Network network;                        ///< A network of step units with the same hidden weights.
  Prediction sigmoid_prediction;          ///< The predictions of the sigmoid network.
  Prediction step_prediction;             ///< The predictions of `network`.
  std::vector<std::size_t> changed_rows;  ///< Indices of rows whose predictions provably differ.
  std::vector<std::size_t> refitted_outputs;  ///< The indices of the refitted output units.
  /// The number of rows on which the step network missed the target outputs before the refit.
  std::size_t errors_before_refit = 0;
};

/// Replaces each sigmoid by a step function, and refits output units if that reduces the errors.
/// The targets are `labels`, one list per output, or if empty the sigmoid network's predictions.
/// Throws InputError for another activation or as predict() does, and Stopped at a limit.
Hardening harden(const Network& network, const Matrix& rows, const std::vector<Labels>& labels,
                 const Control& control = {});

/// Hardens `model` on `data`. The resulting network has the inputs of `model`.
Hardening harden(const Model& model, const Dataset& data, const Control& control = {});

}  // namespace percert::inline prediction_module
