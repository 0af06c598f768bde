/// @file
/// Reports for repairs.
#pragma once

#include <string>
#include <vector>

#include "percert/repair.hpp"
#include "percert/report/separability.hpp"

namespace percert::inline repair_module {

/// Builds the JSON answer and certificate for `results`.
SharedAnswerContent make_answer_content(const Dataset& data, const std::vector<Repair>& results,
                                        RunRecord record);
/// Formats `results` as text.
std::string explain(const Dataset& data, const std::vector<Repair>& results);

}  // namespace percert::inline repair_module
