// The epochs of each target, in exact or floating-point arithmetic. Only completed epochs count.
#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "features/adaline/exact_rule.hpp"
#include "features/adaline/float_rule.hpp"
#include "features/adaline/problem.hpp"
#include "support/limits.hpp"
#include "support/parallel.hpp"
#include "support/stop.hpp"

namespace percert::inline adaline_module {

/// The resumable training runs of all targets.
class AdalineTrainer {
 public:
  /// The arguments must outlive this object. The defaults of `report.options` must be resolved.
  AdalineTrainer(const AdalineProblem& problem, AdalineReport& report, const Control& control)
      : problem_(problem), report_(report), control_(control), weights_(report.results.size()) {
    for (AdalineResult& result : report.results) result.outcome = AdalineOutcome::finished;
    const AdalineOptions& options = report.options;
    if (options.arithmetic != AdalineArithmetic::floating || options.max_epochs == 0U) return;
    report.stopped = run_until_stopped([&] {
      float_rows_.emplace(problem.get_rows(), problem.get_row_norms(), options.rate.value(),
                          options.batch, control);
    });
  }

  /// Continues the first `target_count` runs to `last_epoch`; records outcome, epochs and any stop.
  void run_epochs(std::size_t target_count, std::uint64_t last_epoch) {
    const AdalineOptions& options = report_.options;
    last_epoch_ = last_epoch;
    Control parallel_control = control_;
    if (options.observer.on_row || options.observer.on_epoch) parallel_control.threads = 1;
    parallel_for(parallel_control, target_count, [&](std::size_t target_index) {
      AdalineResult& result = report_.results[target_index];
      if (result.outcome != AdalineOutcome::finished || result.epochs >= last_epoch) return;
      if (report_.stopped) {
        result.outcome = AdalineOutcome::stopped;
        return;
      }
      const FractionVector initial_weights =
          weights_[target_index].value_or(problem_.get_initial_weights(target_index));
      weights_[target_index] = float_rows_ ? train_float_weights(target_index, initial_weights)
                                           : train_exact_weights(target_index, initial_weights);
    });
    if (!report_.stopped &&
        std::ranges::contains(report_.results, AdalineOutcome::stopped, &AdalineResult::outcome)) {
      report_.stopped = control_.get_stop_reason();
    }
  }

  /// Sets each result's `final_fit`, ignoring the time limit.
  void evaluate_final_fits() {
    Control unlimited_control;
    unlimited_control.threads = control_.threads;
    parallel_for(unlimited_control, weights_.size(), [&](std::size_t target_index) {
      report_.results[target_index].final_fit = problem_.evaluate_fit(
          target_index, weights_[target_index].value_or(problem_.get_initial_weights(target_index)),
          unlimited_control);
    });
  }

 private:
  FractionVector train_exact_weights(std::size_t target_index,
                                     const FractionVector& initial_weights) {
    const IntegerScaledRows& rows = problem_.get_rows();
    const ScaledRate rate(report_.options.rate.value(), rows);
    const FractionVector targets = problem_.get_target_values(target_index);
    const std::size_t max_digits =
        std::min(limits::delta_digits, limits::weights_digits / (rows.get_column_count() + 1));
    // The denominator's growth is known, so an epoch that would exceed the limit is not started.
    const std::size_t growth_bits =
        (get_bit_length(rate.divisor) - 1) * (report_.options.batch ? 1 : rows.get_row_count());
    const auto is_representable = [&](const ExactDeltaWeights& weights, bool is_lookahead) {
      const FractionVector& fractions = weights.to_fractions();
      const std::size_t bit_count =
          std::max(get_bit_length(fractions.denominator) + (is_lookahead ? growth_bits : 0),
                   64 * get_max_limb_count(fractions.numerators));
      return bound_digits(bit_count) <= max_digits;
    };
    return train_target(target_index, ExactDeltaWeights(rows, rate, targets, initial_weights),
                        is_representable, AdalineOutcome::number_size_limit);
  }

  FractionVector train_float_weights(std::size_t target_index,
                                     const FractionVector& initial_weights) {
    const auto targets = to_padded_doubles(problem_.get_target_values(target_index));
    return train_target(
        target_index, DeltaFloatWeights(*float_rows_, targets, initial_weights),
        [](const auto& weights, bool is_lookahead) { return is_lookahead || weights.is_finite(); },
        AdalineOutcome::diverged);
  }

  struct OutOfRange {};

  /// `is_representable(weights, is_lookahead)` tests the current weights, or with `is_lookahead`
  /// those of the next epoch. A failed test ends the run with `overflow_outcome`.
  template <class Weights, class Predicate>
  FractionVector train_target(std::size_t target_index, Weights weights,
                              const Predicate& is_representable, AdalineOutcome overflow_outcome) {
    AdalineResult& result = report_.results[target_index];
    const auto require_representable = [&](bool is_lookahead) {
      if (!is_representable(weights, is_lookahead)) throw OutOfRange{};
    };
    const AdalineObserver& observer = report_.options.observer;
    std::function<void(std::size_t)> on_row_end;
    if (observer.on_row || overflow_outcome == AdalineOutcome::number_size_limit) {
      on_row_end = [&](std::size_t row) {
        require_representable(false);
        if (!observer.on_row) return;
        observer.on_row(target_index, result.epochs + 1, row,
                        problem_.to_unit(weights.to_fractions(), control_));
      };
    }
    Weights old_weights = weights;
    const auto run_remaining_epochs = [&] {
      while (result.epochs < last_epoch_ && result.outcome == AdalineOutcome::finished) {
        control_.throw_if_stopped(
            [&] { return fmt::format("epoch {}", fmt::group_digits(result.epochs)); });
        require_representable(true);
        weights.run_epoch(old_weights, report_.options.batch, control_, on_row_end);
        require_representable(false);
        if (observer.on_epoch) {
          observer.on_epoch(target_index, result.epochs + 1,
                            problem_.evaluate_fit(target_index, weights.to_fractions(), control_));
        }
        ++result.epochs;
        if (weights.has_same_value(old_weights)) result.outcome = AdalineOutcome::settled;
        old_weights = weights;
      }
    };
    try {
      if (run_until_stopped(run_remaining_epochs)) result.outcome = AdalineOutcome::stopped;
    } catch (const OutOfRange&) {
      result.outcome = overflow_outcome;
    }
    return result.epochs == 0 ? problem_.get_initial_weights(target_index)
                              : old_weights.to_fractions();
  }

  const AdalineProblem& problem_;
  AdalineReport& report_;
  const Control& control_;
  std::uint64_t last_epoch_ = 0;
  std::optional<DeltaFloatRows> float_rows_;
  std::vector<std::optional<FractionVector>> weights_;  ///< Absent before a target's first epoch.
};

}  // namespace percert::inline adaline_module
