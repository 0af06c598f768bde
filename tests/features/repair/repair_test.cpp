#include "percert/repair.hpp"

#include <bit>
#include <set>

#include "features/separability/reference_checks.hpp"
#include "matrix/select_rows.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

void require_valid_conflict(const ReferenceSample& sample, HyperplaneConstraint constraint,
                            const Conflict& conflict) {
  Separability result;
  result.verdict = Verdict::not_separable;
  result.conflict = conflict;
  require_constrained_evidence(sample, constraint, result);
}

void require_valid_repair(const ReferenceSample& sample, const Repair& repair) {
  std::set<std::size_t> removed_rows;
  std::set<std::size_t> used_rows;
  for (const RemovedRow& entry : repair.removed_rows) removed_rows.insert(entry.row);
  std::vector<std::size_t> retained_rows = make_row_range(sample.rows.size());
  std::erase_if(retained_rows, [&](std::size_t row) { return removed_rows.contains(row); });
  Separability retained_result;
  retained_result.verdict = Verdict::separable;
  retained_result.weights = repair.weights;
  retained_result.threshold = repair.threshold;
  require_constrained_evidence(select_sample_rows(sample, retained_rows), repair.constraint,
                               retained_result);
  for (const RemovedRow& entry : repair.removed_rows) {
    if (repair.stopped && entry.conflict.empty()) continue;
    require_valid_conflict(sample, repair.constraint, entry.conflict);
    for (const ConflictRow& conflict_row : entry.conflict) {
      REQUIRE(removed_rows.contains(conflict_row.row) == (conflict_row.row == entry.row));
    }
  }
  for (const Conflict& conflict : repair.disjoint_conflicts) {
    require_valid_conflict(sample, repair.constraint, conflict);
    for (const ConflictRow& conflict_row : conflict)
      REQUIRE(used_rows.insert(conflict_row.row).second);
  }
}

}  // namespace

TEST_CASE("the repair bounds enclose the brute-force minimum") {
  Random random(44);
  constexpr std::size_t row_count = 9;
  constexpr std::size_t trial_count = 45;
  std::size_t optimal_count = 0;
  for (std::size_t trial = 0; trial < trial_count; ++trial) {
    INFO("trial " << trial);
    const HyperplaneConstraint constraint = select_trial_constraint(trial);
    const ReferenceSample sample{random.draw_rows(row_count, 1 + trial % 2, trial % 5 == 0 ? 1 : 9),
                                 random.draw_random_labels(row_count)};
    std::size_t min_removed = row_count;
    for (unsigned removed_mask = 0; removed_mask < 1U << row_count; ++removed_mask) {
      const auto removed_count = static_cast<std::size_t>(std::popcount(removed_mask));
      std::vector<std::size_t> retained_rows = make_row_range(row_count);
      std::erase_if(retained_rows,
                    [&](std::size_t row) { return (removed_mask >> row & 1U) != 0; });
      if (removed_count < min_removed &&
          is_separable_from_scratch(select_sample_rows(sample, retained_rows), constraint))
        min_removed = removed_count;
    }
    const Repair repair =
        find_repair(Matrix(sample.rows), sample.labels, {.constraint = constraint});
    require_valid_repair(sample, repair);
    REQUIRE(repair.disjoint_conflicts.size() <= min_removed);
    REQUIRE(repair.is_irredundant());
    REQUIRE((!repair.is_minimum() || repair.removed_rows.size() == min_removed));
    optimal_count += repair.removed_rows.size() == min_removed ? 1 : 0;
  }
  CHECK(optimal_count == trial_count);
}

TEST_CASE("repairs of degenerate samples are valid") {
  Random random(45);
  for (std::size_t trial = 0; trial < 40; ++trial) {
    INFO("trial " << trial);
    const ReferenceSample sample = random.draw_degenerate_sample();
    const Repair repair = find_repair(Matrix(sample.rows), sample.labels,
                                      {.constraint = select_trial_constraint(trial)});
    if (repair.removed_rows.size() < sample.rows.size()) require_valid_repair(sample, repair);
  }
}

TEST_CASE("a repair interrupted by a limit is valid") {
  Random random(46);
  const ReferenceSample sample = make_noisy_sample(random, random.draw_rows(300, 3, 50), 8);
  const Matrix matrix(sample.rows);
  CHECK(find_repair(matrix, sample.labels, {}, Control().within(0)).verdict == Verdict::undecided);
  for (const double timeout_seconds : {0.0005, 0.002, 0.008}) {
    const Repair repair = find_repair(matrix, sample.labels, {}, Control().within(timeout_seconds));
    if (repair.verdict != Verdict::undecided) require_valid_repair(sample, repair);
  }
}
