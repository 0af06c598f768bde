/// @file
/// JSON, text, trace and plot of perceptron training.
#pragma once

#include "percert/network_training.hpp"
#include "percert/report/answer.hpp"
#include "percert/report/epoch_curve.hpp"
#include "percert/report/trace.hpp"

namespace percert::inline perceptron_module {

/// Returns the content of the JSON answer and certificate.
SharedAnswerContent make_answer_content(const Dataset& data, const TrainingReport& report,
                                        RunRecord record);
/// Returns the content of the JSON answer, which is also a valid network file.
SharedAnswerContent make_answer_content(const Dataset& data, const NetworkTrainingReport& report,
                                        RunRecord record);
/// Formats the runs of train() as text.
std::string explain(const Dataset& data, const TrainingReport& report);
/// Formats a run of train_all_layers() as text.
std::string explain(const Dataset& data, const NetworkTrainingReport& report);

/// Writes the CSV header to `file` and returns an observer that writes the data lines. `data` and
/// `file` must outlive the observer, and the caller commits `file`.
TrainingObserver make_training_trace_observer(OutputFile& file, const Dataset& data,
                                              TraceGranularity granularity);

/// The curves that plot_training needs from one call of `train`.
struct TrainingHistory {
  /// The curves of one target.
  struct TargetHistory {
    EpochCurve errors;                       ///< The number of misclassified rows.
    std::uint64_t observed_epoch_count = 0;  ///< The number of epochs that were sampled.
    /// The threshold, then each weight, or the maximum and minimum weight if there are many.
    std::vector<EpochCurve> parameter_curves;
  };

  /// Returns an observer that fills this history and forwards to `next_observer`. The history must
  /// outlive it. Long runs are subsampled unless `next_observer` needs every epoch.
  TrainingObserver observer(TrainingObserver next_observer = {});

  std::vector<TargetHistory> runs;  ///< One entry per plotted target.
};

/// Plots errors and weights by epoch, and marks a detected cycle.
std::string plot_training(const Dataset& data, const std::vector<Training>& results,
                          const TrainingHistory& history);

/// Repeats the epochs of `report` with a recording observer. Throws Stopped at a limit.
TrainingHistory replay_training_history(const Dataset& data, const TrainingReport& report,
                                        const Control& control);

}  // namespace percert::inline perceptron_module
