// Solves the normal equations exactly. The minimum-norm solution lies in the row span, so it is
// orthogonal to each null vector of G = X^T X; these conditions replace the dependent equations of
// G. If X is wide, write w = X^T c and y = K c + n, where K = X X^T and n is a null vector of K;
// the null vectors replace the dependent columns of K. Both systems are square and nonsingular.
#include "features/adaline/least_squares.hpp"

#include <algorithm>

namespace percert::inline adaline_module {

LeastSquares::LeastSquares(const IntegerScaledRows& rows, const Control& control)
    : rows_(rows),
      is_wide_(rows.get_column_count() > rows.get_row_count()),
      gram_(is_wide_ ? rows.compute_row_gram(control) : rows.compute_column_gram(control)) {}

TargetMoments LeastSquares::compute_moments(FractionVector targets, const Control& control) const {
  TargetMoments moments{{}, 0, targets.denominator, {}};
  if (is_wide_) {
    moments.values = std::move(targets.numerators);
    return moments;
  }
  moments.column_products = rows_.multiply_transposed(targets.numerators, control);
  for (const Integer& value : targets.numerators) add_product(moments.squared_norm, value, value);
  return moments;
}

std::vector<FractionVector> LeastSquares::solve_min_norm(const std::vector<TargetMoments>& targets,
                                                         std::size_t& rank,
                                                         const Control& control) const {
  const std::size_t gram_order = gram_.size();
  const ColumnBasis basis = compute_column_basis(gram_, gram_order, control);
  rank = basis.get_rank();
  IntegerRows system;
  for (std::size_t i = 0; i < gram_order; ++i) {
    control.throw_if_stopped();
    system.push_back(gram_[i]);
    for (const TargetMoments& target : targets)
      system[i].push_back(is_wide_ ? target.values[i] : target.column_products[i]);
  }
  for (const ColumnRelation& relation : basis.relations) {
    std::vector<Integer> null_vector = make_null_vector(relation, gram_order + targets.size());
    for (std::size_t i = 0; is_wide_ && i < gram_order; ++i)
      system[i][relation.column] = null_vector[i];
    if (!is_wide_) system[relation.column] = std::move(null_vector);
  }

  auto solutions = solve_linear_system(system, gram_order, targets.size(), control).value();
  for (std::size_t t = 0; t < targets.size(); ++t) {
    std::vector<Integer>& weights = solutions[t].numerators;
    if (is_wide_) {
      for (const ColumnRelation& relation : basis.relations) weights[relation.column] = 0;
      weights = rows_.multiply_transposed(weights, control);
    }
    for (Integer& weight : weights) weight *= rows_.get_denominator();
    solutions[t].denominator *= targets[t].denominator;
  }
  return solutions;
}

// |y - X w|^2 = y . y + w . (G w - 2 X^T y)
Rational LeastSquares::compute_squared_error(const TargetMoments& target,
                                             const FractionVector& weights,
                                             const Control& control) const {
  if (is_wide_)
    return sum_half_squared_residuals(rows_, {target.values, target.denominator}, weights, control);
  const Integer scale = rows_.get_denominator() * weights.denominator;
  Integer quadratic_term, linear_term, row_sum;
  for (std::size_t j = 0; j < gram_.size(); ++j) {
    const Integer& weight = weights.numerators[j];
    if (weight.is_zero()) continue;
    control.throw_if_stopped();
    row_sum = 0;
    for (std::size_t k = 0; k < j; ++k) add_product(row_sum, weights.numerators[k], gram_[j][k]);
    row_sum *= 2;
    add_product(row_sum, weight, gram_[j][j]);
    add_product(quadratic_term, weight, row_sum);
    add_product(linear_term, weight, target.column_products[j]);
  }

  const Integer divisor = scale * target.denominator;
  quadratic_term *= target.denominator * target.denominator;
  const Integer constant_term = scale * scale * target.squared_norm;
  return {constant_term + quadratic_term - 2 * divisor * linear_term, 2 * divisor * divisor};
}

Rational sum_half_squared_residuals(const IntegerScaledRows& rows, const FractionVector& targets,
                                    const FractionVector& weights, const Control& control) {
  Integer sum;
  const auto add_square = [&](const Integer& value) { add_product(sum, value, value); };
  Integer residual_denominator = targets.denominator;
  if (std::ranges::all_of(weights.numerators, &Integer::is_zero)) {
    std::ranges::for_each(targets.numerators, add_square);
  } else {
    residual_denominator = rows.for_each_residual(targets, weights, control, add_square);
  }
  return {sum, 2 * residual_denominator * residual_denominator};
}

std::vector<Integer> make_null_vector(const ColumnRelation& relation, std::size_t column_count) {
  std::vector<Integer> null_vector(column_count);
  null_vector[relation.column] = -relation.denominator;
  for (const ColumnRelation::Term& term : relation.terms) null_vector[term.column] = term.factor;
  return null_vector;
}

}  // namespace percert::inline adaline_module
