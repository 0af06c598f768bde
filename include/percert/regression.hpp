/// @file
/// Predictions of a linear model that was fitted to numeric labels.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "percert/io/model_file.hpp"

namespace percert::inline prediction_module {

/// The result of predict_values().
struct ValuePrediction {
  std::vector<std::vector<Rational>> outputs;  ///< [k][i]: w . x - threshold of output k, row i.
  /// Half the sum of squared residuals over all outputs. Absent if the data has no labels.
  std::optional<Rational> squared_error;
  std::vector<std::string> notes = {};  ///< How the model's inputs were matched to the columns.
};

/// Evaluates `model` on `data`. Throws InputError for mismatched inputs, several layers, or targets
/// that are present but not one numeric target per output, and Stopped at a limit.
ValuePrediction predict_values(const Model& model, const Dataset& data,
                               const Control& control = {});

}  // namespace percert::inline prediction_module
