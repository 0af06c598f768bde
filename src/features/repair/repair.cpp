// A floating-point fit selects the rows to remove, and a local search reduces their number. Tested
// against the retained rows, each removed row is restored or yields a conflict that stays valid as
// more are restored. The lower bound tests each against the rows that no conflict has used.
#include "percert/repair.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "features/repair/heuristics.hpp"
#include "features/separability/conflict.hpp"
#include "features/separability/search.hpp"
#include "matrix/select_rows.hpp"
#include "support/stop.hpp"

namespace percert::inline repair_module {
namespace {

/// Returns disjoint pairs of equal rows with opposite labels, the smallest conflicts.
std::vector<Conflict> pair_contradictory_duplicates(const LabeledMatrixView& sample,
                                                    bool through_origin, const Control& control) {
  const std::vector<std::int64_t> hashes = hash_points(sample, control);
  std::unordered_map<std::int64_t, RowIndices> unpaired_rows;
  std::vector<Conflict> pairs;
  for (std::size_t row = 0; row < sample.get_row_count(); ++row) {
    if (row % 1024 == 0) control.throw_if_stopped();
    if (through_origin && hashes[row] == 0) continue;  // A zero row is a conflict by itself.
    RowIndices& equal_rows = unpaired_rows[hashes[row]];
    if (equal_rows.empty() || sample.get_labels()[equal_rows.back()] == sample.get_labels()[row]) {
      equal_rows.push_back(row);
    } else if (Conflict pair{{equal_rows.back(), 1}, {row, 1}}; is_conflict(sample, pair)) {
      pairs.push_back(std::move(pair));
      equal_rows.pop_back();
    }
  }
  return pairs;
}

class RepairSearch {
 public:
  RepairSearch(const LabeledMatrixView& sample, const Control& control, Repair& result)
      : sample_(sample),
        through_origin_(result.constraint != HyperplaneConstraint::unconstrained),
        control_(control),
        result_(result),
        fit_(find_initial_repair(sample, through_origin_, control)) {}

  void compute_repair() {
    result_.stopped = run_until_stopped([&] {
      improve_lower_bound();
      IncrementalSearch retained_search(features_, labels_, through_origin_);
      for (const std::size_t row : get_retained_rows()) retained_search.add_row(row);
      improve_repair_by_swaps(sample_, retained_search, fit_, result_.disjoint_conflicts.size(),
                              control_);
      restore_redundant_rows(retained_search);
      constexpr std::size_t max_cells_for_second_bound = 100'000;
      if (sample_.get_row_count() * sample_.get_column_count() <= max_cells_for_second_bound)
        improve_lower_bound();
      reduce_weights();
    });
    std::ranges::sort(fit_.removed_rows);
    for (const std::size_t row : fit_.removed_rows) {
      result_.removed_rows.push_back({row, std::move(row_conflicts_[row])});
    }
    result_.weights = std::move(fit_.unit.weights);
    result_.threshold = std::move(fit_.unit.threshold);
  }

 private:
  RowIndices get_retained_rows() const {
    std::vector<bool> is_removed(sample_.get_row_count());
    for (const std::size_t row : fit_.removed_rows) is_removed[row] = true;
    RowIndices rows = make_row_range(is_removed.size());
    std::erase_if(rows, [&](std::size_t row) { return is_removed[row]; });
    return rows;
  }

  void improve_lower_bound() {
    std::vector<Conflict>& best_conflicts = result_.disjoint_conflicts;
    if (best_conflicts.size() == fit_.removed_rows.size()) return;
    auto conflicts = pair_contradictory_duplicates(sample_, through_origin_, control_);
    std::vector<bool> is_used(sample_.get_row_count());
    for (const Conflict& pair : conflicts) is_used[pair[0].row] = is_used[pair[1].row] = true;
    RowIndices pending_rows = get_retained_rows();
    // A pseudo-random order makes every range representative even if the table is sorted.
    std::ranges::sort(pending_rows, {}, [](std::size_t row) { return row * 0x9E3779B97F4A7C15; });
    std::erase_if(pending_rows, [&](std::size_t row) { return is_used[row]; });
    // A conflict needs fewer retained rows as the removed fraction grows, so `target_subset_size`
    // is inversely proportional to it. Each test can scan the subset, so the other rows wait in
    // `pending_rows`. Candidates far from the hyperplane need the smallest subsets and come first.
    std::size_t target_subset_size =
        16 * (sample_.get_column_count() + 2) * sample_.get_row_count() / fit_.removed_rows.size();
    RowIndices candidate_rows = fit_.removed_rows;
    if (target_subset_size < sample_.get_row_count()) std::ranges::reverse(candidate_rows);
    IncrementalSearch unused_subset(features_, labels_, through_origin_);
    std::size_t subset_size = 0;
    const auto extract_conflict = [&](std::size_t min_subset_size) {
      control_.throw_if_stopped([&] { return fmt::format("{} conflicts", conflicts.size()); });
      for (; subset_size < min_subset_size && !pending_rows.empty();
           ++subset_size, pending_rows.pop_back()) {
        unused_subset.add_row(pending_rows.back());
      }
      if (unused_subset.is_separable(control_)) return false;
      for (const ConflictRow& entry : conflicts.emplace_back(unused_subset.get_conflict()))
        unused_subset.remove_row(entry.row);
      subset_size -= conflicts.back().size();
      return true;
    };
    const auto stop_reason = run_until_stopped([&] {
      for (const std::size_t row : candidate_rows) {
        if (is_used[row]) continue;
        unused_subset.add_row(row);
        ++subset_size;
        while (!extract_conflict(target_subset_size) && !pending_rows.empty())
          target_subset_size += target_subset_size / 4 + 1;
      }
      while (extract_conflict(sample_.get_row_count())) continue;
    });
    if (conflicts.size() > best_conflicts.size()) best_conflicts = std::move(conflicts);
    if (stop_reason) throw Stopped(*stop_reason);
  }

  void restore_redundant_rows(IncrementalSearch& retained_search) {
    for (const std::size_t row : RowIndices(fit_.removed_rows)) {
      control_.throw_if_stopped([&] {
        return fmt::format("{}/{} rows verified", row_conflicts_.size(), fit_.removed_rows.size());
      });
      retained_search.add_row(row);
      if (retained_search.is_separable(control_)) {
        fit_.unit = retained_search.get_unit();
        std::erase(fit_.removed_rows, row);
      } else {
        row_conflicts_[row] = retained_search.get_conflict();
        retained_search.remove_row(row);
      }
    }
  }

  void reduce_weights() {
    auto reduced_result = decide_row_subset(features_, labels_, get_retained_rows(),
                                            {.constraint = result_.constraint}, control_);
    if (reduced_result.stopped) throw Stopped(*reduced_result.stopped);
    if (reduced_result.verdict != Verdict::separable)
      throw std::logic_error("the retained rows of a repair are not separable");
    fit_.unit = {std::move(reduced_result.weights), std::move(reduced_result.threshold)};
  }

  const LabeledMatrixView& sample_;
  const Matrix& features_ = sample_.get_features();
  const Labels& labels_ = sample_.get_labels();
  bool through_origin_;
  const Control& control_;
  Repair& result_;
  PartialFit fit_;
  std::map<std::size_t, Conflict> row_conflicts_;
};

}  // namespace

bool Repair::is_minimum() const {
  return verdict != Verdict::undecided && removed_rows.size() == disjoint_conflicts.size();
}

bool Repair::is_irredundant() const {
  if (is_minimum() || removed_rows.empty()) return is_minimum();
  return std::ranges::none_of(removed_rows, std::ranges::empty, &RemovedRow::conflict);
}

Repair find_repair(const Matrix& features, const Labels& labels, const SeparabilityOptions& options,
                   const Control& control) {
  validate_incremental_options(options, OptionReference{"repair", "true"});
  Separability full_result = decide_separability(features, labels, options, control);
  Repair result;
  result.verdict = full_result.verdict;
  result.constraint = options.constraint;
  result.weights = std::move(full_result.weights);
  result.threshold = full_result.threshold;
  result.stopped = full_result.stopped;
  if (full_result.verdict != Verdict::not_separable) return result;
  result.disjoint_conflicts.push_back(std::move(full_result.conflict));
  RepairSearch(LabeledMatrixView(features, labels), control, result).compute_repair();
  return result;
}

std::vector<Repair> find_repair(const Dataset& data, const SeparabilityOptions& options,
                                const Control& control) {
  return solve_each_target<Repair>(find_repair, data, options, control);
}

}  // namespace percert::inline repair_module
