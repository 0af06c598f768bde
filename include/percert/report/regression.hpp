/// @file
/// JSON and text of a regression model's predictions.
#pragma once

#include "percert/regression.hpp"
#include "percert/report/answer.hpp"

namespace percert::inline prediction_module {

/// Formats the error and the predicted values as text.
std::string explain(const Model& model, const Dataset& data, const ValuePrediction& prediction);

/// Formats the prediction as one newline-terminated JSON object.
std::string format_answer_json(const Model& model, const Dataset& data,
                               const ValuePrediction& prediction, const RunRecord& record = {});

}  // namespace percert::inline prediction_module
