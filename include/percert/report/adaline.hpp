/// @file
/// JSON, text, trace and plot of ADALINE.
#pragma once

#include "percert/adaline.hpp"
#include "percert/report/answer.hpp"
#include "percert/report/trace.hpp"

namespace percert::inline adaline_module {

/// Returns the content of the JSON answer and certificate.
SharedAnswerContent make_answer_content(const Dataset& data, const AdalineReport& report,
                                        RunRecord record);
/// Formats `report` as text.
std::string explain(const Dataset& data, const AdalineReport& report);

/// Writes the CSV header to `file` and returns an observer that writes the data lines. `data` and
/// `file` must outlive the observer, and the caller commits `file`.
AdalineObserver make_adaline_trace_observer(OutputFile& file, const Dataset& data,
                                            TraceGranularity granularity);

/// Plots ADALINE's unit beside an exact separator, which this call computes, or a regression fit.
std::string plot_adaline(const Dataset& data, const AdalineReport& report,
                         const Control& control = {});

}  // namespace percert::inline adaline_module
