// Enumerates the integer vectors (w, threshold) in ascending L1 norm. A move-to-front cache of rows
// that refuted earlier vectors rejects nearly all of them after one or two rows.
#include "features/perceptron/train_unit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "numeric/integers.hpp"
#include "support/stop.hpp"

namespace percert::inline perceptron_module {
namespace {

struct IntegerUnitEnumerator {
  /// Returns only after a separator is found; throws Stopped at a limit.
  void find_min_norm_unit() {
    while (!enumerate_suffixes(0, static_cast<std::int64_t>(result.l1_norm_reached)))
      ++result.l1_norm_reached;
  }

  struct Term {
    std::size_t column;
    std::int64_t value;
  };
  struct CounterexampleRow {
    std::vector<Integer> signed_row;
    bool is_tie_mistake;
  };

  /// Tries every assignment of L1 norm `remaining_norm` to the columns from `first_column`.
  bool enumerate_suffixes(std::size_t first_column, std::int64_t remaining_norm) {
    if (remaining_norm == 0) return classifies_cached_rows() && classifies_all_rows();
    for (std::size_t column = first_column; column <= data.get_column_count(); ++column) {
      const std::int64_t min_magnitude = column == data.get_column_count() ? remaining_norm : 1;
      for (std::int64_t magnitude = remaining_norm; magnitude >= min_magnitude; --magnitude) {
        for (const std::int64_t value : {magnitude, -magnitude}) {
          terms.push_back({column, value});
          if (enumerate_suffixes(column + 1, remaining_norm - magnitude)) return true;
          terms.pop_back();
        }
      }
    }
    return false;
  }

  bool classifies_cached_rows() {
    if (result.vectors_tried % 256 == 0) {
      control.throw_if_stopped(
          [&] { return fmt::format("enumerating vectors of L1 norm {}", result.l1_norm_reached); });
    }
    ++result.vectors_tried;
    for (auto cached_row = row_cache.begin(); cached_row != row_cache.end(); ++cached_row) {
      ++result.rows_tested;
      score = 0;
      for (const auto& [j, value] : terms) add_product(score, cached_row->signed_row[j], value);
      if (score.sign() > 0 || (score.is_zero() && !cached_row->is_tie_mistake)) continue;
      std::rotate(row_cache.begin(), cached_row, cached_row + 1);
      return false;
    }
    return true;
  }

  bool classifies_all_rows() {
    constexpr std::size_t max_cached_entries = 1 << 22;
    std::vector<Integer> weights(data.get_column_count() + 1);
    for (const Term& term : terms) weights[term.column] = term.value;
    const Rational threshold = weights.back();
    weights.pop_back();
    const Scorer scorer(data.get_features(), weights);
    for (std::size_t row = 0; row < data.get_row_count(); ++row) {
      control.throw_if_stopped();
      ++result.rows_tested;
      const bool label = data.get_label_sign(row) > 0;
      if (!is_mistake((scorer.compute_score(row) - threshold).sign(), label, ties)) continue;
      if (row_cache.size() * weights.size() > max_cached_entries) row_cache.pop_back();
      row_cache.insert(row_cache.begin(), {data.make_signed_row(row), is_mistake(0, label, ties)});
      return false;
    }
    result.min_norm_unit = Unit{{weights.begin(), weights.end()}, threshold};
    return true;
  }

  const LabeledMatrixView& data;
  TieRule ties;
  const Control& control;
  SolverComparison& result;
  std::vector<Term> terms = {};  ///< The nonzero entries. The last column is the threshold.
  std::vector<CounterexampleRow> row_cache = {};
  Integer score = 0;
};

}  // namespace

double get_seconds_since(Control::Clock::time_point start_time) {
  return std::chrono::duration<double>(Control::Clock::now() - start_time).count();
}

SolverComparison run_baseline_solvers(const LabeledMatrixView& data, TieRule ties, double timeout,
                                      const Control& control) {
  SolverComparison comparison;
  auto start_time = Control::Clock::now();
  comparison.separability =
      decide_separability(data.get_features(), data.get_labels(), {}, control.within(timeout));
  comparison.separability_seconds = get_seconds_since(start_time);
  if (comparison.separability.verdict == Verdict::not_separable) return comparison;

  start_time = Control::Clock::now();
  const Control timed_control = control.within(timeout);
  IntegerUnitEnumerator enumerator{data, ties, timed_control, comparison};
  run_until_stopped([&] { enumerator.find_min_norm_unit(); });
  comparison.enumeration_seconds = get_seconds_since(start_time);
  return comparison;
}

}  // namespace percert::inline perceptron_module
