/// @file
/// Text and JSON output of examined claims.
#pragma once

#include "percert/claims.hpp"

namespace percert::inline claims_module {

/// Formats `claims` as JSON, with `seconds` as the solve time.
std::string format_answer_json(const std::vector<TextbookClaim>& claims, double seconds);
/// Formats `claims` as text.
std::string explain(const std::vector<TextbookClaim>& claims);

}  // namespace percert::inline claims_module
