// The LP relaxation of the minimal weight problem, with row generation.
#pragma once

#include <span>
#include <vector>

#include "features/integerize/weight_program.hpp"

namespace percert::inline integerize_module {

template <class Int>
class WeightRelaxation {
 public:
  using Simplex = WeightSimplex<Int>;
  using Constraint = WeightConstraint<Int>;
  enum class Status : std::uint8_t { optimal, cut_off, infeasible };

  /// `oracle` must have rows of both classes.
  WeightRelaxation(SeparationOracle& oracle, std::vector<Constraint> initial_constraints,
                   const Control& control)
      : oracle_(oracle),
        control_(control),
        initial_constraints_(std::move(initial_constraints)),
        weights_(oracle.get_input_count()) {
    cached_constraints_.reserve(get_cache_capacity());
  }

  /// Runs the dual simplex under `branch_path` until optimal or above `max_objective`.
  Status solve_relaxation(Simplex& simplex, std::span<const Constraint> branch_path,
                          const Int* max_objective) {
    for (;;) {
      if (!uses_int64 || ++pivot_count_ % 64 == 0) control_.throw_if_stopped();
      if (max_objective != nullptr) {
        Int objective_slack = -simplex.get_objective();
        add_product(objective_slack, *max_objective, simplex.get_denominator());
        if (objective_slack < 0) return Status::cut_off;
      }
      const Constraint* const constraint = find_violated_constraint(simplex, branch_path);
      if (constraint == nullptr) return Status::optimal;
      simplex.compute_slack_row(*constraint, tableau_row_);
      violated_origin_ = constraint->tag;
      if (!simplex.pivot_on_violated_row(tableau_row_, constraint->tag)) return Status::infeasible;
    }
  }

  /// Returns the dual solution that proves the objective bound of `simplex`, or the Farkas
  /// certificate if `status` is `infeasible`. Row indices are masked with `input_mask`.
  std::vector<BoundTerm> extract_dual_terms(const Simplex& simplex, Status status,
                                            std::size_t input_mask) const {
    using Kind = ConstraintOrigin::Kind;
    std::vector<BoundTerm> terms;
    const auto add_term = [&](const ConstraintOrigin& origin, const Int& multiplier) {
      if (multiplier == 0 || origin.kind == Kind::definition) return;
      if (origin.kind == Kind::split || origin.kind == Kind::order) {
        auto kind = origin.kind == Kind::split ? BoundTerm::Kind::split : BoundTerm::Kind::order;
        terms.push_back({kind, origin.index, origin.second_index, multiplier});
        return;
      }
      terms.push_back({BoundTerm::Kind::row, origin.index & input_mask, 0, multiplier});
      if (origin.kind == Kind::row) return;
      terms.push_back({BoundTerm::Kind::row, origin.second_index & input_mask, 0, multiplier});
    };
    if (status == Status::infeasible) add_term(violated_origin_, simplex.get_denominator());
    for (std::size_t j = 0; j < simplex.get_column_count(); ++j) {
      add_term(simplex.get_tight_tag(j),
               status == Status::infeasible ? -tableau_row_[j] : simplex.get_cost(j));
    }
    return terms;
  }

 private:
  static constexpr bool uses_int64 = !std::is_same_v<Int, Integer>;

  /// The row cache is larger where the oracle is slow.
  std::size_t get_cache_capacity() const {
    const bool is_oracle_fast = oracle_.get_sample() == nullptr && weights_.size() <= 12;
    return is_oracle_fast ? 2 : 4 * (weights_.size() + 1);
  }

  const Constraint* find_violated_constraint(const Simplex& simplex,
                                             std::span<const Constraint> branch_path) {
    const Constraint* most_violated = nullptr;
    Int min_slack = 0;
    const auto scan_constraints = [&](std::span<const Constraint> constraints) {
      for (const Constraint& constraint : constraints) {
        Int slack = simplex.compute_slack(constraint);
        if (slack >= min_slack) continue;
        min_slack = std::move(slack);
        most_violated = &constraint;
      }
    };
    scan_constraints(initial_constraints_);
    scan_constraints(branch_path);
    scan_constraints(cached_constraints_);
    if (most_violated != nullptr) return most_violated;
    // A row with output 1 must exceed the threshold by the reciprocal of its own denominator. The
    // extreme row may satisfy that while another row does not. This only weakens the bound: at an
    // integer vertex, every row above the threshold satisfies it.
    const ExtremeRowIndices extreme_rows = query_oracle(simplex);
    for (const int label : {0, 1}) scan_constraints({&cache_row(extreme_rows[label], label), 1});
    return most_violated;
  }

  ExtremeRowIndices query_oracle(const Simplex& simplex) {
    for (std::size_t j = 0; j < weights_.size(); ++j) weights_[j] = simplex.get_value(j);
    if constexpr (uses_int64) {
      return oracle_.find_extreme_rows(weights_);
    } else {
      return oracle_.find_extreme_scores(weights_).rows;
    }
  }

  /// Caches sign * (x, -1) . (weights, threshold) >= `label`, with x scaled to integers.
  const Constraint& cache_row(std::size_t row_index, int label) {
    if (cached_constraints_.size() < get_cache_capacity())
      cached_constraints_.emplace_back().terms.reserve(weights_.size() + 1);
    Constraint& constraint = cached_constraints_[cache_insert_count_++ % get_cache_capacity()];
    constraint.terms.clear();
    constraint.bound = label;
    constraint.tag = {ConstraintOrigin::Kind::row, row_index};
    if (const LabeledMatrixView* const sample = oracle_.get_sample()) {
      const std::vector<Integer> values = sample->make_signed_row(row_index);
      for (std::size_t j = 0; j < values.size(); ++j) {
        if (values[j] != 0) constraint.terms.emplace_back(j, narrow_checked<Int>(values[j]));
      }
      return constraint;
    }
    for (std::size_t mask = row_index; mask != 0; mask &= mask - 1)
      constraint.terms.emplace_back(std::countr_zero(mask), 2 * label - 1);
    constraint.terms.emplace_back(weights_.size(), 1 - 2 * label);
    return constraint;
  }

  SeparationOracle& oracle_;
  const Control& control_;
  std::vector<Constraint> initial_constraints_;
  std::vector<Constraint> cached_constraints_;
  std::size_t cache_insert_count_ = 0;
  std::size_t pivot_count_ = 0;
  std::vector<Int> weights_;
  /// The tableau row and the origin of the last violated constraint.
  std::vector<Int> tableau_row_;
  ConstraintOrigin violated_origin_;
};

}  // namespace percert::inline integerize_module
