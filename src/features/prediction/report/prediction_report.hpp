// Parts of the prediction report that other reports reuse.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "percert/hardening.hpp"
#include "report/answer_content.hpp"

namespace percert::inline prediction_module {

/// Converts the row indices `rows` to row numbers: "rows 3, 4, 9", or a JSON array.
std::string format_row_numbers(const Dataset& data, const std::vector<std::size_t>& rows);
Json serialize_row_numbers(const Dataset& data, const std::vector<std::size_t>& rows);

/// Reports the error count and its evidence, or the undecided rows.
std::string explain_errors(const Dataset& data, const Prediction& prediction,
                           Activation activation);
Json serialize_errors(const Dataset& data, const Prediction& prediction);

Json serialize_prediction(const Model& model, const Dataset& data, const Prediction& prediction,
                          const RunRecord& record);

/// Reports the refitted units and the rows whose prediction changed.
std::string explain_changes(const Dataset& data, const Hardening& hardening);
Json serialize_changes(const Dataset& data, const Hardening& hardening);

}  // namespace percert::inline prediction_module
