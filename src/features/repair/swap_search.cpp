// Tabu search. Removing a retained row allows a removed row to be restored only if it belongs to
// all conflicts of that row. So each removed row has blocking rows: the intersection of its known
// conflicts. The blocker with the highest count is removed tentatively. Restoring two rows is an
// improvement, restoring one is a sideways move, and otherwise the move is undone. Only separators
// are verified here: a false "not separable" merely loses an improvement.
#include "features/repair/heuristics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

namespace percert::inline repair_module {
namespace {

struct RepairSwapSearch {
  IncrementalSearch& retained_search;
  PartialFit& fit;
  std::size_t remaining_trials;
  const Control& control;
  std::size_t step = 0;
  std::size_t candidate_index = 0;
  std::map<std::size_t, RowIndices> blocking_rows = {};  ///< Ascending, per candidate row.
  std::map<std::size_t, std::size_t> restore_steps = {};

  void reduce_removed_rows(std::size_t lower_bound) {
    constexpr std::size_t max_candidates = 32;
    constexpr std::size_t max_stalled_steps = 400;
    std::size_t last_improvement_step = 0;
    while (fit.removed_rows.size() > lower_bound && remaining_trials > 0 &&
           step < last_improvement_step + max_stalled_steps) {
      ++step;
      const std::size_t removed_count = fit.removed_rows.size();
      if (const auto blocking_row = select_blocking_row()) {
        try_swap(*blocking_row);
      } else {
        blocking_rows.clear();
        for (std::size_t i = 0; i < std::min(removed_count, max_candidates); ++i) {
          blocking_rows[fit.removed_rows[candidate_index++ % removed_count]];
        }
        for (const std::size_t row : find_blocked_rows(std::nullopt)) try_restore_row(row);
      }
      if (fit.removed_rows.size() < removed_count) last_improvement_step = step;
    }
  }

  /// A restored row is tabu for `tabu_tenure` steps, which prevents cycling.
  std::optional<std::size_t> select_blocking_row() const {
    constexpr std::size_t tabu_tenure = 12;
    std::map<std::size_t, std::size_t> blocked_counts;
    for (const auto& [row, conflict_rows] : blocking_rows) {
      for (const std::size_t blocking_row : conflict_rows) ++blocked_counts[blocking_row];
    }
    std::optional<std::size_t> best_row;
    std::pair<std::size_t, std::size_t> best_priority{};
    for (const auto& [row, blocked_count] : blocked_counts) {
      const auto tabu_entry = restore_steps.find(row);
      if (!retained_search.contains(row) ||
          (tabu_entry != restore_steps.end() && tabu_entry->second + tabu_tenure > step))
        continue;
      const std::pair priority{blocked_count, (row + 1) * (2 * step + 1) * 0x9E3779B97F4A7C15};
      if (priority > best_priority) std::tie(best_priority, best_row) = std::tie(priority, row);
    }
    return best_row;
  }

  RowIndices find_blocked_rows(std::optional<std::size_t> blocking_row) const {
    RowIndices rows;
    for (const auto& [row, conflict_rows] : blocking_rows) {
      if (!blocking_row || std::ranges::binary_search(conflict_rows, *blocking_row))
        rows.push_back(row);
    }
    return rows;
  }

  /// Restores `row` if the subset stays separable, else records a conflict as its blocking rows.
  bool try_restore_row(std::size_t row) {
    control.throw_if_stopped(
        [&] { return fmt::format("local search, {} rows removed", fit.removed_rows.size()); });
    remaining_trials -= remaining_trials > 0 ? 1 : 0;
    retained_search.add_row(row);
    if (!retained_search.is_likely_separable(control)) {
      blocking_rows[row] = retained_search.get_conflict_candidates();
      retained_search.remove_row(row);
      return false;
    }
    fit.unit = retained_search.get_unit();
    std::erase(fit.removed_rows, row);
    blocking_rows.erase(row);
    restore_steps[row] = step;
    return true;
  }

  void try_swap(std::size_t blocking_row) {
    retained_search.remove_row(blocking_row);
    std::map<std::size_t, RowIndices> previous_conflicts;
    bool is_swapped = false;
    for (const std::size_t row : find_blocked_rows(blocking_row)) {
      previous_conflicts[row] = blocking_rows[row];
      if (!try_restore_row(row) || std::exchange(is_swapped, true)) continue;
      fit.removed_rows.insert(fit.removed_rows.begin(), blocking_row);
    }
    if (is_swapped) {
      try_restore_row(blocking_row);
      return;
    }
    retained_search.add_row(blocking_row);
    for (const auto& [row, conflict_rows] : previous_conflicts) {
      RowIndices intersection;
      std::ranges::set_intersection(conflict_rows, blocking_rows[row],
                                    std::back_inserter(intersection));
      blocking_rows[row] = std::move(intersection);
    }
  }
};

}  // namespace

void improve_repair_by_swaps(const LabeledMatrixView& sample, IncrementalSearch& retained_search,
                             PartialFit& fit, std::size_t lower_bound, const Control& control) {
  constexpr std::size_t max_total_cost = 1'000'000'000;
  constexpr std::size_t max_trials = 8'000;
  const std::size_t dimension = sample.get_column_count() + 1;
  const std::size_t rank = std::min(dimension, sample.get_row_count());
  const std::size_t trial_cost = dimension * (sample.get_row_count() + rank * rank);
  const std::size_t trial_count = std::min(max_trials, max_total_cost / trial_cost);
  RepairSwapSearch{retained_search, fit, trial_count, control}.reduce_removed_rows(lower_bound);
}

}  // namespace percert::inline repair_module
