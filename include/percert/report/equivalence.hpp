/// @file
/// Reports of equivalence checks.
#pragma once

#include <string>

#include "percert/equivalence.hpp"

namespace percert::inline equivalence_module {

/// Formats `result` as text. `data` is null for a check on all binary inputs.
std::string explain(const EquivalenceResult& result, const Dataset* data = nullptr);
/// Formats `result` as a JSON object. `data` is null for a check on all binary inputs.
std::string format_answer_json(const EquivalenceResult& result, const Dataset* data = nullptr,
                               double read_seconds = 0, double solve_seconds = 0);

}  // namespace percert::inline equivalence_module
