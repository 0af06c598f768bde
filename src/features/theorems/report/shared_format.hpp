// Formatting shared by the reports of `theorems` and `claims`.
#pragma once

#include "percert/theorems.hpp"
#include "report/answer_content.hpp"

namespace percert::inline theorems_module {

/// Formats an indented `heading` followed by `text`, wrapped to 100 columns.
std::string format_labeled_paragraph(std::string_view heading, std::string_view text);

Json serialize_named_numbers(const std::vector<NamedNumber>& numbers);

}  // namespace percert::inline theorems_module
