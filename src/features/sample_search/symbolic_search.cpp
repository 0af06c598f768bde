// Finds the smallest sample on which training meets a goal: Z3 is queried for each shape in size
// order, and a training run verifies each model.
#include <algorithm>
#include <cstdint>
#include <stdexcept>

#include "features/sample_search/sample_space.hpp"
#include "numeric/integers.hpp"
#include "solver/smt/integer_formula.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"

namespace percert::inline sample_search_module {
namespace {

// The cells and labels are variables, and the training run is unrolled. From zero, the weights v
// are a sum of signed rows a, so the scores v . a determine them, and an update on row r adds
// a_r . a_i to score i. These inner products are the only nonlinear terms.
//
// A run converges if and only if its rows are separable. Separator variables would make every
// unsatisfiability proof hard, so each inseparable model's Farkas certificate is excluded instead.
class TrainingEncoding : IntegerFormula {
 public:
  TrainingEncoding(std::span<const Rational> grid, std::size_t row_count, std::size_t column_count,
                   TieRule ties)
      : scale_(compute_common_denominator(grid)),
        cells_(row_count),
        signed_rows_(row_count),
        gram_matrix_(row_count) {
    const std::vector<Integer> values = scale_to_integers(grid, scale_);
    for (std::size_t i = 0; i < row_count; ++i) {
      labels_.push_back(make_boolean_variable());
      const auto apply_sign = [&](Term x) { return make_ite(labels_[i], x, make_negation(x)); };
      for (std::size_t j = 0; j < column_count; ++j) {
        cells_[i].push_back(make_enumerated_variable(values));
        signed_rows_[i].push_back(apply_sign(cells_[i][j]));
      }
      signed_rows_[i].push_back(apply_sign(make_constant(-scale_)));
      const Term negative_min_score = make_constant(ties == TieRule::mistake ? 1 : 0);
      min_scores_.push_back(make_ite(labels_[i], make_constant(1), negative_min_score));
      for (std::size_t k = 0; k <= i; ++k) {
        gram_matrix_[i].push_back(make_dot_product(signed_rows_[i], signed_rows_[k]));
        if (k != i) gram_matrix_[k].push_back(gram_matrix_[i][k]);
      }
    }
    scores_.assign(row_count, zero_);
  }

  void require_both_classes() { assert_formula(make_and({make_or(labels_), !make_and(labels_)})); }

  // Each step updates on the first misclassified row after the previous update, wrapping around.
  void require_updates(std::uint64_t update_count, const Control& control) {
    std::vector<Literal> is_after_last_update(get_row_count(), make_and({}));
    for (std::uint64_t step = 0; step < update_count; ++step) {
      control.throw_if_stopped();
      std::vector<Literal> mistake_flags;
      std::vector<Literal> later_mistake_flags;
      for (std::size_t i = 0; i < get_row_count(); ++i) {
        mistake_flags.push_back(is_misclassified(i));
        later_mistake_flags.push_back(make_and({mistake_flags[i], is_after_last_update[i]}));
      }
      assert_formula(make_or(mistake_flags));
      const Literal wraps_around = !make_or(later_mistake_flags);
      Literal is_past_selected = make_or({});
      Terms deltas = gram_matrix_.back();
      for (std::size_t i = 0; i < get_row_count(); ++i) {
        const Literal is_selected = make_and({!is_past_selected, mistake_flags[i],
                                              make_or({is_after_last_update[i], wraps_around})});
        for (std::size_t k = 0; k < get_row_count(); ++k) {
          deltas[k] = make_ite(is_selected, gram_matrix_[i][k], deltas[k]);
        }
        is_after_last_update[i] = is_past_selected;
        is_past_selected = make_or({is_past_selected, is_selected});
      }
      for (std::size_t k = 0; k < scores_.size(); ++k) scores_[k] = make_sum(scores_[k], deltas[k]);
    }
  }

  /// Excludes all samples for which `conflict` is an infeasibility certificate.
  void exclude_certificate(const Conflict& conflict) {
    std::vector<Literal> zero_sum_conditions;
    for (std::size_t j = 0; j < signed_rows_[0].size(); ++j) {
      Term sum = zero_;
      for (const auto& [row, multiplier] : conflict) {
        sum = make_sum(sum, make_product(make_constant(multiplier), signed_rows_[row][j]));
      }
      zero_sum_conditions.push_back(make_equal(sum, zero_));
    }
    assert_formula(!make_and(zero_sum_conditions));
  }

  void require_cycle(std::uint64_t period, std::uint64_t start_epoch, const Control& control) {
    for (std::uint64_t epoch = 1; epoch < start_epoch; ++epoch) encode_epoch(control);
    const Terms initial_scores = scores_;
    for (std::uint64_t epoch = 1; epoch <= period; ++epoch) {
      assert_formula(encode_epoch(control));
      std::vector<Literal> equalities;
      equalities.reserve(get_row_count());
      for (std::size_t i = 0; i < get_row_count(); ++i)
        equalities.push_back(make_equal(scores_[i], initial_scores[i]));
      assert_formula(epoch == period ? make_and(equalities) : !make_and(equalities));
    }
  }

  std::optional<SmallSample> solve_formula(const Control& control) {
    const auto progress = fmt::format("Z3, samples of {} x {}", get_row_count(), cells_[0].size());
    if (!check_sat(progress, control)) return std::nullopt;
    SmallSample sample;
    for (std::size_t i = 0; i < get_row_count(); ++i) {
      sample.labels.push_back(get_value(labels_[i]) ? 1 : 0);
      std::vector<Rational>& row = sample.rows.emplace_back();
      for (const Term cell : cells_[i]) row.emplace_back(get_value(cell), scale_);
    }
    return sample;
  }

 private:
  using Terms = std::vector<Term>;

  std::size_t get_row_count() const { return cells_.size(); }
  Literal is_misclassified(std::size_t row) { return make_less(scores_[row], min_scores_[row]); }

  Term make_dot_product(const Terms& a, const Terms& b) {
    Term sum = zero_;
    for (std::size_t j = 0; j < a.size(); ++j) sum = make_sum(sum, make_product(a[j], b[j]));
    return sum;
  }

  /// Returns the condition that the epoch makes an update.
  Literal encode_epoch(const Control& control) {
    control.throw_if_stopped();
    std::vector<Literal> mistake_flags;
    for (std::size_t i = 0; i < get_row_count(); ++i) {
      mistake_flags.push_back(is_misclassified(i));
      for (std::size_t k = 0; k < get_row_count(); ++k) {
        scores_[k] = make_sum(scores_[k], make_ite(mistake_flags[i], gram_matrix_[i][k], zero_));
      }
    }
    return make_or(mistake_flags);
  }

  Term zero_ = make_constant(0);
  Integer scale_;  ///< The common denominator of the grid; cells are stored multiplied by it.
  std::vector<Literal> labels_;
  std::vector<Terms> cells_;
  std::vector<Terms> signed_rows_;
  std::vector<Terms> gram_matrix_;
  Terms min_scores_;  ///< The minimum score at which each row is classified correctly.
  Terms scores_;
};

/// Returns nullopt if no sample of this shape over `grid` meets `goal`.
std::optional<SmallSample> find_sample_of_shape(const TrainingGoal& goal, const SampleSpace& space,
                                                std::size_t row_count, std::size_t column_count,
                                                std::span<const Rational> grid,
                                                const Control& control) {
  TrainingEncoding encoding(grid, row_count, column_count, goal.ties);
  if (space.both_classes) encoding.require_both_classes();
  if (goal.period) {
    encoding.require_cycle(*goal.period, goal.latest_start, control);
    return encoding.solve_formula(control);
  }
  encoding.require_updates(goal.updates.value(), control);
  while (std::optional<SmallSample> sample = encoding.solve_formula(control)) {
    const auto separability = decide_separability(sample->features(), sample->labels, {}, control);
    if (separability.stopped) throw Stopped(*separability.stopped);
    if (separability.verdict == Verdict::separable) return sample;
    encoding.exclude_certificate(separability.conflict);
  }
  return std::nullopt;
}

void validate_symbolic_search(const TrainingGoal& goal, const SampleSpace& space) {
  if (goal.updates.has_value() == goal.period.has_value()) {
    throw_input_error(ErrorCode::invalid_option, "exactly one of {} and {} must be set",
                      OptionReference{"updates"}, OptionReference{"period"});
  }
  if (goal.period == 0U || goal.latest_start == 0) {
    throw_input_error(ErrorCode::invalid_option, "{} and {} must be at least 1",
                      OptionReference{"period"}, OptionReference{"latest_start"});
  }
  const Integer depth = goal.updates ? *goal.updates : Integer(*goal.period) + goal.latest_start;
  const Integer term_count = (depth + space.max_columns) * space.max_rows * space.max_rows +
                             Integer(space.values.size()) * space.max_rows * space.max_columns;
  if (term_count <= limits::symbolic_terms) return;
  throw_input_error(ErrorCode::limit_exceeded, "the formula would have {} terms; the limit is {}",
                    to_string(term_count), limits::symbolic_terms);
}

Training verify_goal(const SmallSample& sample, const TrainingGoal& goal, const Control& control) {
  const TrainingOptions options{.ties = goal.ties, .max_epochs = UINT64_MAX};
  Training run = train(sample.features(), sample.labels, options, control);
  control.throw_if_stopped();
  const bool is_satisfied = goal.updates
                                ? run.outcome == Outcome::converged && run.updates >= *goal.updates
                                : run.cycle && run.cycle->period == *goal.period &&
                                      run.cycle->start_epoch <= goal.latest_start;
  if (!is_satisfied) throw std::logic_error("Z3's model misses the goal:\n" + sample.csv());
  return run;
}

/// After each model, restricts the grid to values simpler than the model's most complex cell.
void search_shape(const TrainingGoal& goal, const SampleSpace& space, std::size_t row_count,
                  std::size_t column_count, SymbolicSearch& result, const Control& control) {
  for (std::span<const Rational> grid = space.values; !grid.empty();) {
    auto sample = find_sample_of_shape(goal, space, row_count, column_count, grid, control);
    if (!sample) return;
    result.run = verify_goal(*sample, goal, control);
    Rational max_cell;
    for (const std::vector<Rational>& row : sample->rows) {
      max_cell = std::max(max_cell, std::ranges::max(row, is_simpler), is_simpler);
    }
    grid = {grid.begin(), std::ranges::find(grid, max_cell)};
    result.sample = std::move(sample);
  }
}

}  // namespace

SymbolicSearch find_smallest_sample(const TrainingGoal& goal, const SampleSpace& space,
                                    const Control& control) {
  const SampleSpace sorted_space = normalize_sample_space(space);
  validate_symbolic_search(goal, sorted_space);
  SymbolicSearch result;
  result.stopped = run_until_stopped([&] {
    for (auto row_count = sorted_space.min_rows; row_count <= sorted_space.max_rows; ++row_count) {
      for (auto width = sorted_space.min_columns; width <= sorted_space.max_columns; ++width) {
        search_shape(goal, sorted_space, row_count, width, result, control);
        if (result.sample) return;
      }
    }
  });
  return result;
}

}  // namespace percert::inline sample_search_module
