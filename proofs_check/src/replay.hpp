// A reference implementation of Rosenblatt's algorithm in integers, to verify a recorded run.
#pragma once

#include "problem.hpp"

namespace percert_check {

// The settings of a run, and its claimed results.
struct TrainingRun {
  Unit initial_unit;
  Fraction rate;
  Fraction threshold_step;  // rate * bias_input^2, or 0 for a fixed threshold.
  bool ties_are_mistakes = false;
  std::uint64_t stop_error = 0;
  std::optional<std::uint64_t> shuffle_seed;

  Unit final_unit;
  std::string_view outcome;
  std::uint64_t epoch_count = 0, update_count = 0;
  std::uint64_t cycle_start = 0;             // Only if cycled.
  std::vector<std::uint64_t> cycle_updates;  // By position in the sample.

  bool is_mistake(const auto& score, int label) const {
    return (score > 0) != (label > 0) || (ties_are_mistakes && score == 0);
  }
};

void verify_training_run(const TrainingRun& run, const LabeledSample& sample);

}  // namespace percert_check
