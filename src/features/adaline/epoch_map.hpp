// An online epoch as the affine map w -> M w + c.
//
// M is the product of the steps I - rate x x^T. It maps the row span to itself and fixes its
// orthogonal complement, so that component of w is constant. Training converges for all initial
// weights and targets if and only if M's eigenvalues on the row span are inside the unit circle.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>

#include "features/adaline/exact_rule.hpp"
#include "features/adaline/least_squares.hpp"
#include "linalg/linear_system.hpp"
#include "linalg/schur_stability.hpp"
#include "support/limits.hpp"

namespace percert::inline adaline_module {

class EpochMap {
 public:
  /// M is computed lazily. `rows` and `rate` must outlive this object.
  EpochMap(const IntegerScaledRows& rows, const ScaledRate& rate, const SquaredRowNorms& norms)
      : rows_(rows),
        rate_(rate),
        digit_bound_(bound_digits(static_cast<std::size_t>(
            static_cast<double>(rows.get_row_count()) * rate.estimate_bits_per_step(norms.max)))) {}

  /// Returns an upper bound on the digits of an entry of M.
  std::size_t get_digit_bound() const { return digit_bound_; }

  /// Returns nullopt if a size limit is exceeded.
  std::optional<bool> is_convergent(const Control& control) {
    if (!is_within_size_limits()) return std::nullopt;
    build_matrix_once(control);
    const bool allow_exact = estimate_work(2) <= limits::unit_circle_work;
    return is_schur_stable(matrix_, denominator_, fixed_directions_.size(), allow_exact, control);
  }

  bool can_find_fixed_point() const {
    return is_within_size_limits() &&
           rows_.get_column_count() * digit_bound_ <= limits::solution_digits &&
           estimate_work(4) <= limits::fixed_point_work;
  }

  /// Returns the limit of the weights from `initial_weights`. The map must be convergent.
  /// The displacement u to the limit solves (I - M) u = epoch_image - initial in the row span.
  FractionVector find_fixed_point(const FractionVector& targets,
                                  const FractionVector& initial_weights, const Control& control) {
    build_matrix_once(control);
    const std::size_t weight_count = rows_.get_column_count();
    const FractionVector epoch_image = apply_epoch(targets, initial_weights, control);
    const Integer initial_scale = denominator_ * targets.denominator;
    IntegerRows system = fixed_directions_;
    for (std::vector<Integer>& equation : system) equation.emplace_back(0);
    for (std::size_t i = 0; i < weight_count; ++i) {
      std::vector<Integer>& equation = system.emplace_back(matrix_[i]);
      equation[i] -= denominator_;
      equation.push_back(initial_weights.numerators[i] * initial_scale - epoch_image.numerators[i]);
    }
    auto displacement = std::move(solve_by_bareiss(std::move(system), weight_count, 1, control)[0]);
    displacement.denominator *= initial_weights.denominator * targets.denominator;
    return std::move(displacement) + initial_weights;
  }

 private:
  double estimate_work(int exponent) const {
    return std::pow(static_cast<double>(rows_.get_column_count()), exponent) *
           static_cast<double>(digit_bound_);
  }

  bool is_within_size_limits() const {
    return rows_.get_column_count() <= limits::epoch_map_weights &&
           estimate_work(2) * static_cast<double>(rows_.get_row_count()) <= limits::epoch_map_work;
  }

  // Column j of M is the image of the j-th unit vector when every target is 0.
  void build_matrix_once(const Control& control) {
    const std::size_t weight_count = rows_.get_column_count();
    if (matrix_.size() == weight_count) return;
    const FractionVector zero_targets{std::vector<Integer>(rows_.get_row_count())};
    IntegerRows matrix(weight_count);
    for (std::size_t j = 0; j < weight_count; ++j) {
      control.throw_if_stopped([&] { return "epoch map column " + std::to_string(j + 1); });
      FractionVector column{std::vector<Integer>(weight_count)};
      column.numerators[j] = 1;
      column = apply_epoch(zero_targets, column, control);
      for (std::size_t i = 0; i < weight_count; ++i)
        matrix[i].push_back(std::move(column.numerators[i]));
      denominator_ = column.denominator;
    }
    const auto basis =
        compute_column_basis(rows_.compute_column_gram(control), weight_count, control);
    for (const ColumnRelation& relation : basis.relations)
      fixed_directions_.push_back(make_null_vector(relation, weight_count));
    matrix_ = std::move(matrix);
  }

  FractionVector apply_epoch(const FractionVector& targets, const FractionVector& initial_weights,
                             const Control& control) const {
    const ExactDeltaWeights old_weights(rows_, rate_, targets, initial_weights);
    ExactDeltaWeights weights = old_weights;
    weights.run_epoch(old_weights, /*is_batch=*/false, control, {});
    return weights.to_fractions();
  }

  const IntegerScaledRows& rows_;
  const ScaledRate& rate_;
  std::size_t digit_bound_;
  /// M times `denominator_`, and a basis of the null space of the rows.
  IntegerRows matrix_;
  Integer denominator_ = 1;
  IntegerRows fixed_directions_;
};

}  // namespace percert::inline adaline_module
