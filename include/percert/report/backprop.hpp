/// @file
/// JSON, text, trace and plot of backpropagation.
#pragma once

#include "percert/backprop.hpp"
#include "percert/report/answer.hpp"
#include "percert/report/epoch_curve.hpp"

namespace percert::inline backprop_module {

/// Writes the CSV header to `file` and returns an observer that writes one line per epoch. `file`
/// must outlive the observer, and the caller commits it.
ErrorObserver make_error_trace_observer(OutputFile& file);

/// Returns the content of the JSON answer, which is also a valid network file.
SharedAnswerContent make_answer_content(const Dataset& data, const Backprop& run, RunRecord record);
/// Formats `run` as text.
std::string explain(const Dataset& data, const Backprop& run);

/// Returns an observer that fills `curve` and forwards to `next_observer`. `curve` must outlive it.
ErrorObserver make_error_recorder(EpochCurve& curve, ErrorObserver next_observer = {});
/// Plots the training error by epoch.
std::string plot_backprop(const Backprop& run, const EpochCurve& errors);

}  // namespace percert::inline backprop_module
