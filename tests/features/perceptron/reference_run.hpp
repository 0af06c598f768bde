// The test oracle: the perceptron algorithm in rationals, with every state stored.
#pragma once

#include <cstddef>
#include <vector>

#include "percert/training.hpp"
#include "test_support/random.hpp"

namespace percert::testing {

struct ReferenceRun : TrainingTermination {
  Unit unit;
  /// The row and unit after each update, and the error count after each epoch.
  std::vector<std::pair<std::size_t, Unit>> update_history;
  std::vector<std::size_t> epoch_errors;
};

/// `options.max_epochs` must be set.
ReferenceRun run_reference_perceptron(const ReferenceSample& sample, const TrainingOptions& options,
                                      const Unit& initial_unit);

/// Requires that `result` equals the reference run. A cycle may be undetected only near
/// `max_epochs`.
void require_reference_run(const ReferenceSample& sample, const TrainingOptions& options,
                           const Training& result);

}  // namespace percert::testing
