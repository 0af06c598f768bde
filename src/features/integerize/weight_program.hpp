// The initial linear program for minimal weights, before row generation.
//
// The variables are the weights, the threshold, and auxiliary variables of the objective.
#pragma once

#include <ranges>
#include <vector>

#include "features/integerize/desirability_order.hpp"
#include "solver/lp/lexicographic_dual_simplex.hpp"

namespace percert::inline integerize_module {

/// The origin of a constraint. The kinds extend those of BoundTerm: `row_pair` is the sum of two
/// rows, and `definition` defines an auxiliary variable and is omitted from proofs.
struct ConstraintOrigin {
  enum class Kind : std::uint8_t { row, split, order, row_pair, definition };

  Kind kind = Kind::definition;
  std::size_t index = 0;
  std::size_t second_index = 0;
};

template <class Int>
using WeightConstraint = TaggedInequality<Int, ConstraintOrigin>;
template <class Int>
using WeightSimplex = LexicographicDualSimplex<Int, ConstraintOrigin>;

template <class Int>
struct WeightProgram {
  WeightSimplex<Int> initial_simplex;  ///< Optimal for the `constraints` that are active in it.
  std::vector<WeightConstraint<Int>> constraints;
};

template <class Int>
std::vector<ConstraintOrigin> list_origins(const std::vector<WeightConstraint<Int>>& constraints) {
  return {std::from_range, constraints | std::views::transform(&WeightConstraint<Int>::tag)};
}

/// Column k increases the first k + 1 ranked inputs. The last column increases the threshold above
/// the score of the lowest row, whose output is 0. Dummies stay 0.
template <class Int>
WeightProgram<Int> make_ranked_program(const DesirabilityOrder& ranking, std::size_t input_count,
                                       const MinimalWeightsOptions& options) {
  using Kind = ConstraintOrigin::Kind;
  const std::size_t rank_count = ranking.size();
  std::vector<WeightConstraint<Int>> constraints;
  constraints.reserve(2 * rank_count + 1);
  WeightConstraint<Int> min_row_constraint{{{input_count, 1}}, 0, {Kind::row}};
  for (std::size_t k = 0; k < rank_count; ++k) {
    const auto& [input, sign, witnesses] = ranking[k];
    auto& [terms, bound, tag] = constraints.emplace_back();
    terms.reserve(2);
    terms.emplace_back(input, sign);
    if (k + 1 < rank_count) terms.emplace_back(ranking[k + 1].input, -ranking[k + 1].sign);
    bound = witnesses ? 1 : 0;
    tag = witnesses ? ConstraintOrigin{Kind::row_pair, (*witnesses)[0], (*witnesses)[1]}
                    : ConstraintOrigin{Kind::order, input, ranking[k + 1].input};
    if (sign > 0) continue;
    min_row_constraint.terms.emplace_back(input, -1);
    min_row_constraint.tag.index |= 1UZ << input;
  }
  constraints.push_back(std::move(min_row_constraint));

  WeightSimplex<Int> simplex(input_count + 1, list_origins(constraints));
  simplex.get_coefficient(input_count, rank_count) = 1;
  for (std::size_t k = 0; k < rank_count; ++k) {
    const auto fill_column = [&](std::size_t column) {
      simplex.get_cost(column) +=
          static_cast<std::int64_t>(options.minimize == Minimize::sum ? k + 1 : 1);
      for (std::size_t i = 0; i <= k; ++i) {
        simplex.get_coefficient(ranking[i].input, column) += ranking[i].sign;
        if (ranking[i].sign < 0) simplex.get_coefficient(input_count, column) -= 1;
      }
    };
    fill_column(k);
    if (ranking[k].witnesses) {
      fill_column(rank_count + 1);
    } else if (options.preserve_types) {
      auto reverse_constraint = constraints[k];
      for (auto& term : reverse_constraint.terms) term.second *= -1;
      std::swap(reverse_constraint.tag.index, reverse_constraint.tag.second_index);
      constraints.push_back(std::move(reverse_constraint));
    }
  }
  return {std::move(simplex), std::move(constraints)};
}

/// For weights of unknown sign. Each parameter v has an auxiliary variable m >= max(0, -v), so
/// |v| <= v + 2m. For the maximum norm, one more variable bounds all absolute weights.
template <class Int>
WeightProgram<Int> make_free_program(std::size_t input_count, Minimize norm_kind) {
  const std::size_t parameter_count = input_count + 1;
  const std::size_t norm_index = 2 * parameter_count;
  const bool is_max = norm_kind == Minimize::max;
  std::vector<WeightConstraint<Int>> constraints;
  for (std::size_t j = 0; j < parameter_count; ++j) {
    constraints.push_back({{{j, 1}, {parameter_count + j, 1}}, 0, {}});
    constraints.push_back({{{parameter_count + j, 1}}, 0, {}});
  }
  if (is_max) constraints.push_back({{{norm_index, 1}}, 0, {}});
  WeightSimplex<Int> simplex(constraints.size(), list_origins(constraints));
  if (is_max) simplex.get_cost(norm_index) = simplex.get_coefficient(norm_index, norm_index) = 1;
  for (std::size_t j = 0; j < parameter_count; ++j) {
    simplex.get_coefficient(j, 2 * j) = simplex.get_coefficient(parameter_count + j, 2 * j + 1) = 1;
    simplex.get_coefficient(j, 2 * j + 1) = -1;
    if (j == input_count) break;
    if (is_max) {
      constraints.push_back({{{norm_index, 1}, {j, -1}, {parameter_count + j, -2}}, 0, {}});
    } else {
      simplex.get_cost(2 * j) = simplex.get_cost(2 * j + 1) = 1;
    }
  }
  return {std::move(simplex), std::move(constraints)};
}

}  // namespace percert::inline integerize_module
