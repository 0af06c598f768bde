// One training run, including its certificate, forecast and solver comparison.
#pragma once

#include "features/perceptron/epoch_kernel.hpp"

namespace percert::inline perceptron_module {

/// Lets tests force a kernel, as long as the numbers fit it.
struct KernelOptions {
  RowLayout layout = RowLayout::automatic;
  std::optional<bool> use_gram_kernel;  ///< If absent, the cost model decides.
  bool force_truncated_precision = false;
  std::size_t gram_cache_bytes = std::size_t{64} << 20;
};

/// Returns the perceptron rule for one unit, at the zero state.
std::unique_ptr<Learner> make_unit_learner(const SignedRows& rows, const KernelOptions& options,
                                           DeadlineGracePeriod& grace_period);

/// Throws InputError unless `units` has 0, 1 or `target_count` units of `feature_count` weights.
void validate_initial_units(const std::vector<Unit>& units, std::size_t target_count,
                            std::size_t feature_count);

/// `options` must be valid. `timeout_seconds` is this run's part of the time limit.
Training train_unit(const LabeledMatrixView& data, const TrainingOptions& options,
                    std::size_t target_index, double timeout_seconds, const Control& control,
                    const KernelOptions& kernel_options = {});

/// Predicts convergence with a trained threshold. At a limit, returns a partial result.
ConvergenceForecast forecast_convergence(const LabeledMatrixView& data, const SignedRows& rows,
                                         const TrainingOptions& options, const Unit& initial_unit,
                                         const Control& control);

double get_seconds_since(Control::Clock::time_point start_time);

/// Runs the separability solver and integer enumeration, each for up to `timeout_seconds`.
SolverComparison run_baseline_solvers(const LabeledMatrixView& data, TieRule ties,
                                      double timeout_seconds, const Control& control);

}  // namespace percert::inline perceptron_module
