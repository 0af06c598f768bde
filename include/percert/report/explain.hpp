/// @file
/// Human-readable summaries of input data.
#pragma once

#include <string>
#include <string_view>

#include "percert/model/boolean_function.hpp"

namespace percert::inline report_module {

/// Summarizes the inputs, outputs and don't-cares of `function`, which must be tabulated.
std::string explain(const BooleanFunction& function, std::string_view input_name);

/// Summarizes the rows, features, labels and reader notes of `data`. With `is_one_vs_rest`, each
/// class is described as a separate target.
std::string explain(const Dataset& data, std::string_view input_name, bool is_one_vs_rest = true);

}  // namespace percert::inline report_module
