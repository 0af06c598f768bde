/// @file
/// Text, JSON and CSV output of a census.
#pragma once

#include "percert/census.hpp"

namespace percert::inline census_module {

/// Formats `census` as JSON, with `seconds` as the solve time.
std::string format_answer_json(const Census& census, double seconds);
/// Formats `census` as text.
std::string explain(const Census& census);

/// Formats the CSV header of a class list: table, weights, threshold and function count.
std::string format_class_list_header(std::size_t input_count);
/// Formats `threshold_class` as one CSV row of a class list.
std::string format_class_list_row(const ThresholdClass& threshold_class);

}  // namespace percert::inline census_module
