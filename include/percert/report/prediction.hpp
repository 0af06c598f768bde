/// @file
/// Text and JSON reports of predictions.
#pragma once

#include <string>

#include "percert/prediction.hpp"
#include "percert/report/run_record.hpp"

namespace percert::inline prediction_module {

/// Returns the error count and the prediction for each row as text.
std::string explain(const Model& model, const Dataset& data, const Prediction& prediction);

/// Returns one JSON object, followed by a newline.
std::string format_answer_json(const Model& model, const Dataset& data,
                               const Prediction& prediction, const RunRecord& record = {});

}  // namespace percert::inline prediction_module
