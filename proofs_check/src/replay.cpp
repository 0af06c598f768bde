#include "replay.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace percert_check {
namespace {

// The run in integers. Rows are multiplied by x_scale, weights by weight_scale, and the threshold
// by both, so every score keeps its sign. The scales make the initial state and both steps
// integral.
struct ScaledRun {
  ScaledRun(const TrainingRun& run, const LabeledSample& sample)
      : number_count(sample.rows.size() + sample.get_feature_count() + 1) {
    for (const SparseRow& row : sample.rows) number_count += row.cells.size();
    for (const SparseRow& row : sample.rows) {
      for (const Cell& cell : row.cells) {
        if (cell.length == 0 && cell.decimal_places < multipliers_by_decimal_places.size())
          continue;
        include_denominator(x_scale, cell.to_fraction().denominator, number_count);
        if (cell.length == 0) multipliers_by_decimal_places.resize(cell.decimal_places + 1);
      }
    }
    for (std::size_t p = 0; p < multipliers_by_decimal_places.size(); ++p)
      multipliers_by_decimal_places[p] = x_scale / compute_power_of_ten(p);
    weight_scale = x_scale * run.rate.denominator;
    include_denominator(weight_scale, run.threshold_step.denominator, number_count);
    include_denominator(weight_scale, run.initial_unit.scale, number_count);
    weight_step = scale_to_integer(run.rate, weight_scale / x_scale);
    threshold_step = scale_to_integer(run.threshold_step, weight_scale * x_scale);
    for (const Integer& w : run.initial_unit.weights)
      initial_state.push_back(weight_scale / run.initial_unit.scale * w);
    initial_state.push_back(weight_scale / run.initial_unit.scale * x_scale *
                            run.initial_unit.threshold);
  }
  Integer scale_cell(const Cell& cell) const {
    return cell.length == 0 ? multipliers_by_decimal_places[cell.decimal_places] * cell.significand
                            : scale_to_integer(cell.to_fraction(), x_scale);
  }

  std::uint64_t number_count;  // Stored by the replay; about the reads of one epoch.
  Integer x_scale = 1, weight_scale, weight_step, threshold_step;
  std::vector<Integer> multipliers_by_decimal_places;  // x_scale / 10^places
  std::vector<Integer> initial_state;                  // The weights, then the threshold.
};

// Fisher and Yates's shuffle, driven by SplitMix64.
void shuffle_rows(std::vector<std::size_t>& row_order, std::uint64_t& random_state) {
  for (std::size_t prefix_size = row_order.size(); prefix_size > 1; --prefix_size) {
    std::uint64_t random_bits = random_state += 0x9e3779b97f4a7c15;
    random_bits = (random_bits ^ (random_bits >> 30)) * 0xbf58476d1ce4e5b9;
    random_bits = (random_bits ^ (random_bits >> 27)) * 0x94d049bb133111eb;
    random_bits ^= random_bits >> 31;
    std::swap(row_order[prefix_size - 1],
              row_order[static_cast<std::size_t>(__uint128_t{random_bits} * prefix_size >> 64)]);
  }
}

// Runs the claimed number of epochs, and never makes more than the claimed number of updates.
//
// A cycle needs only two saved states. Its period is minimal if its initial state first recurs at
// the end of the last epoch. If any state had recurred earlier, the run would have been periodic
// one epoch before the claimed start, so that epoch and the last would begin in the same state.
template <class Word>
void replay_run(const TrainingRun& run, const LabeledSample& sample, const ScaledRun& scaled_run,
                std::uint64_t product_cost) {
  const Integer step_count = std::min<Integer>(
      Integer(run.epoch_count) * scaled_run.number_count * product_cost, UINT64_MAX);
  require_within_limit(static_cast<std::uint64_t>(step_count), limits::replay_steps,
                       "steps for a replay");
  std::vector<std::vector<std::pair<std::size_t, Word>>> rows(sample.rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    poll_cancellation();
    rows[i].reserve(sample.rows[i].cells.size());
    for (const Cell& cell : sample.rows[i].cells)
      rows[i].emplace_back(cell.column, scaled_run.scale_cell(cell));
  }
  std::vector<Word> state(scaled_run.initial_state.begin(), scaled_run.initial_state.end()),
      state_before_cycle, cycle_start_state;
  const Word weight_step(scaled_run.weight_step), threshold_step(scaled_run.threshold_step);
  const auto is_misclassified = [&](std::size_t i) {
    if (i % 256 == 0) poll_cancellation();
    Word score = -state.back();
    for (const auto& [column, value] : rows[i]) score += state[column] * value;
    return run.is_mistake(score, sample.get_label(sample.rows[i]));
  };

  std::vector<std::uint64_t> row_updates(rows.size());
  std::vector<std::size_t> row_order(rows.size());
  std::uint64_t random_state = run.shuffle_seed.value_or(0), update_count = 0, epoch = 0;
  std::string_view outcome = "undecided";
  while (epoch < run.epoch_count && outcome == "undecided") {
    ++epoch;
    const bool is_in_cycle = run.cycle_start != 0 && epoch >= run.cycle_start;
    if (epoch + 1 == run.cycle_start) state_before_cycle = state;
    if (epoch == run.cycle_start) cycle_start_state = state;
    require(epoch != run.epoch_count || state != state_before_cycle, "cycle-first",
            "a state repeats earlier than claimed");
    std::iota(row_order.begin(), row_order.end(), std::size_t{0});
    if (run.shuffle_seed) shuffle_rows(row_order, random_state);
    const std::uint64_t previous_update_count = update_count;
    for (const std::size_t i : row_order) {
      if (!is_misclassified(i)) continue;
      require(update_count++ < run.update_count, "run-updates",
              "the run makes more updates than claimed");
      const Word label = sample.get_label(sample.rows[i]), step = weight_step * label;
      for (const auto& [column, value] : rows[i]) state[column] += step * value;
      state.back() -= threshold_step * label;
      if (is_in_cycle) ++row_updates[i];
    }
    if (update_count == previous_update_count) {
      outcome = "converged";
    } else if (run.stop_error > 0 &&
               std::cmp_less(std::ranges::count_if(row_order, is_misclassified), run.stop_error)) {
      outcome = "stopped";
    } else if (is_in_cycle && state == cycle_start_state) {
      outcome = "cycled";
    }
  }
  require(epoch == run.epoch_count, "run-epochs", "the run ends earlier than claimed");
  require(outcome == run.outcome, "run-outcome", "the last epoch does not end as claimed");
  require(update_count == run.update_count, "run-updates",
          "the run makes fewer updates than claimed");
  require(outcome != "cycled" || row_updates == run.cycle_updates, "cycle-corrections",
          "they are not the corrections made in one period");
  for (std::size_t j = 0; j < state.size(); ++j) {
    const Integer final_value = j < sample.get_feature_count()
                                    ? run.final_unit.weights[j]
                                    : run.final_unit.threshold * scaled_run.x_scale;
    require(Integer(state[j]) * run.final_unit.scale == final_value * scaled_run.weight_scale,
            "run-weights", "the run ends with other weights or another threshold");
  }
}

}  // namespace

// The replay uses the narrowest type that cannot overflow. `max_row_norm` exceeds every row's L1
// norm. An update changes a weight by less than weight_step * max_row_norm, which bounds the
// weights; and a partial score is at most the largest weight times max_row_norm, plus the
// threshold. So `score_bound` exceeds every number in the loop.
void verify_training_run(const TrainingRun& run, const LabeledSample& sample) {
  const ScaledRun scaled_run(run, sample);
  Integer max_row_norm = 1, max_initial_weight = 0;
  for (const SparseRow& row : sample.rows) {
    poll_cancellation();
    Integer sum = 1;
    for (const Cell& cell : row.cells) sum += abs(scaled_run.scale_cell(cell));
    max_row_norm = std::max(max_row_norm, sum);
  }
  for (std::size_t j = 0; j < sample.get_feature_count(); ++j)
    max_initial_weight = std::max(max_initial_weight, abs(scaled_run.initial_state[j]));
  const Integer max_updates = Integer(run.update_count) + 1;
  const Integer score_bound =
      (max_initial_weight + max_updates * scaled_run.weight_step * max_row_norm) * max_row_norm +
      abs(scaled_run.initial_state.back()) + max_updates * scaled_run.threshold_step;
  const std::uint64_t limb_count =
      require_memory_within_limit(score_bound, scaled_run.number_count);
  if (msb(score_bound) < 63) return replay_run<std::int64_t>(run, sample, scaled_run, 1);
  if (msb(score_bound) < 127)
    return replay_run<boost::multiprecision::int128_t>(run, sample, scaled_run, 4);
  replay_run<Integer>(
      run, sample, scaled_run,
      32 + limb_count * require_memory_within_limit(max_row_norm, scaled_run.number_count));
}

}  // namespace percert_check
