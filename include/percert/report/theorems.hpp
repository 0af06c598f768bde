/// @file
/// Text, JSON and certificate output of theorem checks.
#pragma once

#include "percert/report/answer.hpp"
#include "percert/theorems.hpp"

namespace percert::inline theorems_module {

/// Writes the certificates of `report` to `output_directory`, which is created if necessary. Throws
/// InputError if a file cannot be written or would overwrite the input.
void save_certificates(const Dataset& data, TheoremReport& report,
                       const std::string& output_directory, const RunRecord& record = {},
                       const Control& control = {});

/// Builds the JSON content of `report`, for Answer.
SharedAnswerContent make_answer_content(const Dataset& data, const TheoremReport& report,
                                        RunRecord record);
/// Formats `report` as text.
std::string explain(const Dataset& data, const TheoremReport& report);

}  // namespace percert::inline theorems_module
