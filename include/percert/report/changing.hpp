/// @file
/// Reports for sliding windows and separable prefixes.
#pragma once

#include <string>
#include <vector>

#include "percert/changing.hpp"
#include "percert/report/separability.hpp"

namespace percert::inline incremental_module {

/// Builds the JSON answer and certificate for a sliding window.
SharedAnswerContent make_answer_content(const Dataset& data, const WindowReport& report,
                                        RunRecord record);
/// Builds the JSON answer and certificate for separable prefixes.
SharedAnswerContent make_answer_content(const Dataset& data,
                                        const std::vector<SeparablePrefix>& results,
                                        RunRecord record);

/// Formats one verdict change as a line of text.
std::string explain(const WindowChange& change);
/// Formats a sliding-window report as text.
std::string explain(const Dataset& data, const WindowReport& report);
/// Formats separable prefixes as text.
std::string explain(const Dataset& data, const std::vector<SeparablePrefix>& results);

/// Slides a window over the stream `record.input`, passing each verdict change to `write_output` at
/// once, as text or within one JSON object. Throws like TableStream, after closing that object.
WindowReport print_window_changes(const RunRecord& record, const WindowOptions& options,
                                  bool use_json,
                                  const std::function<void(std::string_view)>& write_output,
                                  const Control& control = {});

}  // namespace percert::inline incremental_module
