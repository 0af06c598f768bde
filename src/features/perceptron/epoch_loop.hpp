// Runs epochs until training converges, meets `stop_error`, repeats a state or reaches a limit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "features/perceptron/learner.hpp"
#include "percert/training.hpp"
#include "support/splitmix.hpp"

namespace percert::inline perceptron_module {

/// The state needed to resume a run after an epoch.
struct EpochCheckpoint {
  std::uint64_t epoch_count = 0;
  std::uint64_t updates = 0;
  SplitMix random;
  WeightState state;
};

/// Called after each epoch that the result counts, with the learner's state at `checkpoint`.
using EpochCallback = std::function<void(const EpochCheckpoint& checkpoint,
                                         std::span<const std::size_t> updated_rows)>;

struct EpochLoopConfig {
  std::size_t row_count = 0;
  const TrainingOptions& options;  ///< Supplies the row order and the termination criteria.
  /// The limits for training, and those for measuring a detected cycle.
  const Control& training_control;
  const Control& caller_control;
  EpochCallback on_epoch;
};

TrainingLimit get_exhausted_limit(StopReason reason, const Control& caller_control);

/// Leaves `learner` at the final state. `grace_period` is the object that `learner` checks.
TrainingTermination run_epoch_loop(Learner& learner, DeadlineGracePeriod& grace_period,
                                   const EpochLoopConfig& config);

}  // namespace percert::inline perceptron_module
