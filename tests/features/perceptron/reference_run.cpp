#include "features/perceptron/reference_run.hpp"

#include <map>

#include "support/splitmix.hpp"
#include "test_support/catch.hpp"
#include "test_support/reference_checks.hpp"

namespace percert::testing {
namespace {

bool is_reference_mistake(const ReferenceSample& sample, std::size_t row, const Unit& unit,
                          TieRule tie_rule) {
  const Rational sum = compute_reference_dot(unit.weights, sample.rows[row]);
  if (tie_rule == TieRule::mistake && sum == unit.threshold) return true;
  return (sum > unit.threshold) != (sample.labels[row] == 1);
}

std::size_t count_reference_errors(const ReferenceSample& sample, const Unit& unit,
                                   TieRule tie_rule) {
  std::size_t error_count = 0;
  for (std::size_t row = 0; row < sample.rows.size(); ++row) {
    error_count += is_reference_mistake(sample, row, unit, tie_rule) ? 1 : 0;
  }
  return error_count;
}

Cycle make_reference_cycle(const ReferenceRun& run, std::uint64_t start_epoch,
                           std::size_t first_update) {
  std::map<std::size_t, std::uint64_t> update_counts;
  for (std::size_t i = first_update; i < run.updates; ++i)
    ++update_counts[run.update_history[i].first];
  Cycle cycle{start_epoch, run.epochs + 1 - start_epoch, {}};
  for (const auto& [row, update_count] : update_counts)
    cycle.row_updates.push_back({row, update_count});
  return cycle;
}

}  // namespace

ReferenceRun run_reference_perceptron(const ReferenceSample& sample, const TrainingOptions& options,
                                      const Unit& initial_unit) {
  ReferenceRun run;
  Unit& unit = run.unit = initial_unit;
  std::map<std::pair<std::vector<Rational>, Rational>, std::pair<std::uint64_t, std::size_t>>
      visited_states;
  SplitMix random{options.seed};
  std::vector<std::size_t> row_order(sample.rows.size());
  std::iota(row_order.begin(), row_order.end(), 0);
  run.errors = count_reference_errors(sample, unit, options.ties);
  while (run.outcome == Outcome::undecided && run.epochs != options.max_epochs) {
    const std::uint64_t previous_update_count = run.updates;
    visited_states[{unit.weights, unit.threshold}] = {++run.epochs, previous_update_count};
    if (options.shuffle) random.fill_permutation(row_order);
    for (const std::size_t row : row_order) {
      if (!is_reference_mistake(sample, row, unit, options.ties)) continue;
      const Rational step = sample.labels[row] == 1 ? options.rate : -options.rate;
      for (std::size_t j = 0; j < unit.weights.size(); ++j) {
        unit.weights[j] += step * sample.rows[row][j];
      }
      if (!options.fixed_threshold)
        unit.threshold -= step * options.bias_input * options.bias_input;
      ++run.updates;
      run.update_history.emplace_back(row, unit);
    }
    run.errors = run.epoch_errors.emplace_back(count_reference_errors(sample, unit, options.ties));
    const auto previous_visit = visited_states.find({unit.weights, unit.threshold});
    if (run.updates == previous_update_count) {
      run.outcome = Outcome::converged;
    } else if (run.errors < options.stop_error) {
      run.outcome = Outcome::stopped;
    } else if (!options.shuffle && previous_visit != visited_states.end()) {
      run.outcome = Outcome::cycled;
      run.cycle =
          make_reference_cycle(run, previous_visit->second.first, previous_visit->second.second);
    }
  }
  return run;
}

void require_reference_run(const ReferenceSample& sample, const TrainingOptions& options,
                           const Training& result) {
  const ReferenceRun expected = run_reference_perceptron(sample, options, result.initial_unit);
  if (expected.cycle && result.outcome == Outcome::undecided) {
    REQUIRE(expected.epochs > result.epochs - result.epochs / 8);
    return;
  }
  REQUIRE(result.outcome == expected.outcome);
  REQUIRE(result.epochs == expected.epochs);
  REQUIRE(result.updates == expected.updates);
  REQUIRE(result.unit == expected.unit);
  REQUIRE(result.errors == expected.errors);
  REQUIRE(result.cycle == expected.cycle);
  REQUIRE(result.conflict.empty() != (result.cycle && options.trains_threshold()));
  if (!result.conflict.empty()) require_valid_conflict(sample, result.conflict);
}

}  // namespace percert::testing
