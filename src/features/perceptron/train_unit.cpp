#include "features/perceptron/train_unit.hpp"

#include <algorithm>

#include "features/perceptron/epoch_loop.hpp"
#include "features/separability/search.hpp"
#include "numeric/integers.hpp"
#include "support/stop.hpp"

namespace percert::inline perceptron_module {
namespace {

Unit make_initial_unit(const TrainingOptions& options, std::size_t target_index,
                       std::size_t column_count) {
  Unit initial_unit{std::vector<Rational>(column_count), 0};
  if (!options.initial_units.empty())
    initial_unit = options.initial_units[options.initial_units.size() == 1 ? 0 : target_index];
  if (options.random_start) {
    SplitMix generator{~options.seed};  // Independent of the stream that shuffles the rows.
    const auto draw_weight = [&] {
      return Rational(static_cast<int>(generator.draw_below(2001)) - 1000, 1000);
    };
    std::ranges::generate(initial_unit.weights, draw_weight);
    initial_unit.threshold = draw_weight();
  }
  initial_unit.threshold = options.fixed_threshold.value_or(initial_unit.threshold);
  return initial_unit;
}

/// For a run that reached a limit before its rows were scaled.
std::size_t count_initial_errors(const LabeledMatrixView& data, const Unit& unit, TieRule ties) {
  const Integer weight_denominator = compute_common_denominator(unit.weights);
  const std::vector<Integer> weights = scale_to_integers(unit.weights, weight_denominator);
  const bool is_all_zero = std::ranges::all_of(weights, &Integer::is_zero);
  const Scorer scorer(data.get_features(), weights);
  const Rational threshold = unit.threshold * weight_denominator;
  std::size_t error_count = 0;
  for (std::size_t row = 0; row < data.get_row_count(); ++row) {
    const int sign =
        is_all_zero ? -threshold.sign() : (scorer.compute_score(row) - threshold).sign();
    error_count += is_mistake(sign, data.get_label_sign(row) > 0, ties) ? 1 : 0;
  }
  return error_count;
}

EpochCallback make_epoch_callback(const TrainingObserver& observer, std::size_t target_index,
                                  const SignedRows& rows, Learner& learner) {
  if (!observer.on_update && !observer.on_epoch) return {};
  return [&, target_index, state = WeightState(rows.get_column_count())](
             const EpochCheckpoint& checkpoint, std::span<const std::size_t> updated_rows) mutable {
    TrainingStep step{
        target_index, checkpoint.epoch_count, checkpoint.updates - updated_rows.size(), 0, {}};
    for (const std::size_t row : updated_rows) {
      ++step.updates;
      ++step.epoch_mistakes;
      if (!observer.on_update) continue;
      rows.for_each_entry(row, [&](std::size_t j, const Integer& entry) { state[j] += entry; });
      step.unit = rows.to_unit(state);
      observer.on_update(step, row);
    }
    if (!observer.on_epoch) return;
    step.unit = rows.to_unit(checkpoint.state);
    observer.on_epoch(step, learner.count_errors(rows.get_row_count()));
  };
}

}  // namespace

Training train_unit(const LabeledMatrixView& data, const TrainingOptions& options,
                    std::size_t target_index, double timeout_seconds, const Control& control,
                    const KernelOptions& kernel_options) {
  const auto start_time = Control::Clock::now();
  const double phase_seconds = options.race ? timeout_seconds / 3 : timeout_seconds;
  const Control run_control = options.max_epochs ? control : control.within(phase_seconds);
  Training result;
  result.unit = result.initial_unit =
      make_initial_unit(options, target_index, data.get_column_count());

  DeadlineGracePeriod grace_period(run_control);
  std::optional<SignedRows> rows;
  const auto stop_reason = run_until_stopped([&] {
    rows.emplace(data, options, result.initial_unit, grace_period);
    const auto learner = make_unit_learner(*rows, kernel_options, grace_period);
    const auto on_epoch = make_epoch_callback(options.observer, target_index, *rows, *learner);
    const EpochLoopConfig config{data.get_row_count(), options, run_control, control, on_epoch};
    static_cast<TrainingTermination&>(result) = run_epoch_loop(*learner, grace_period, config);
    result.unit = rows->to_unit(learner->get_state());
  });
  if (stop_reason) {
    result.exhausted_limit = get_exhausted_limit(*stop_reason, control);
    result.errors = count_initial_errors(data, result.initial_unit, options.ties);
  }
  const double run_seconds = get_seconds_since(start_time);

  if (result.cycle && options.trains_threshold()) {
    // The updates of one period sum to zero, so their rows alone are inseparable.
    RowIndices cycle_rows;
    for (const RowUpdateCount& update : result.cycle->row_updates) cycle_rows.push_back(update.row);
    result.conflict =
        decide_row_subset(data.get_features(), data.get_labels(), cycle_rows, {}, control).conflict;
    if (options.bound) result.forecast = {Verdict::not_separable, std::nullopt, result.conflict};
  } else if (options.trains_threshold() && (options.bound || result.exhausted_limit)) {
    const double requested_seconds = !options.bound     ? 0
                                     : control.deadline ? phase_seconds - run_seconds
                                                        : phase_seconds;
    // The forecast gets at least 1/16 of the run's time, even after the deadline.
    const bool is_small = data.get_row_count() * data.get_column_count() <= 1 << 14;
    const double min_seconds = is_small ? 0.25 : 0.005;
    Control forecast_control = control;
    forecast_control.deadline.reset();
    forecast_control =
        forecast_control.within(std::max({requested_seconds, run_seconds / 16, min_seconds}));
    result.forecast.emplace();
    if (rows)
      result.forecast =
          forecast_convergence(data, *rows, options, result.initial_unit, forecast_control);
  }
  if (options.race) {
    result.comparison = run_baseline_solvers(data, options.ties, phase_seconds, control);
    result.comparison->training_seconds = run_seconds;
  }
  return result;
}

}  // namespace percert::inline perceptron_module
