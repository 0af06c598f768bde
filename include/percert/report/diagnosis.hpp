/// @file
/// Reports for diagnoses of logistic regression.
#pragma once

#include <string>
#include <vector>

#include "percert/diagnosis.hpp"
#include "percert/report/answer.hpp"

namespace percert::inline diagnosis_module {

/// Builds the JSON answer and certificate for `results`.
SharedAnswerContent make_answer_content(const Dataset& data, const std::vector<Diagnosis>& results,
                                        RunRecord record);
/// Formats `results` as text.
std::string explain(const Dataset& data, const std::vector<Diagnosis>& results);

}  // namespace percert::inline diagnosis_module
