/// @file
/// JSON and text of a hardened network.
#pragma once

#include "percert/hardening.hpp"
#include "percert/report/answer.hpp"

namespace percert::inline prediction_module {

/// Formats the changes and then the prediction of `model`, which holds the hardened network.
std::string explain(const Model& model, const Dataset& data, const Hardening& hardening);
/// Formats the same content as one JSON object.
std::string format_answer_json(const Model& model, const Dataset& data, const Hardening& hardening,
                               const RunRecord& record = {});

}  // namespace percert::inline prediction_module
