// An exact linear program: minimize costs . x over x >= 0 subject to a . x >= b, with integer data.
//
// The dual simplex method on a fraction-free tableau (Edmonds 1967; Bareiss 1968). Each basic
// variable is an integer combination of the nonbasic ones over a common denominator, the
// determinant of the basis, so every division is exact and all entries are minors. Costs are
// nonnegative, so x = 0 is dual feasible, and rows can be added after a solve. It uses machine
// words until one overflows, then continues in arbitrary precision. Bland's rule prevents cycling.
#pragma once

#include <ranges>
#include <variant>

#include "solver/lp/simplex_tableau.hpp"

namespace percert::inline solver_module {

class TableauDualSimplex {
 public:
  explicit TableauDualSimplex(std::span<const Integer> costs) {
    std::vector<Integer> objective(costs.begin(), costs.end());
    objective.emplace_back(0);
    run_with_promotion([&](auto& tableau) {
      tableau.append_tableau_row(objective);
      tableau.nonbasic.assign_range(std::views::iota(0UZ, costs.size()));
    });
  }

  void add_row(std::span<const Integer> coefficients, const Integer& bound) {
    run_with_promotion([&](auto& tableau) { tableau.add_row(coefficients, bound); });
  }

  /// Returns whether the program is feasible.
  bool solve(const Control& control) {
    return run_with_promotion<bool>([&](auto& tableau) { return tableau.solve(control); });
  }

  /// After solve() returns true, an optimal x.
  std::vector<Rational> get_solution() const {
    return std::visit([](const auto& tableau) { return tableau.get_solution(); }, tableau_);
  }

  /// After solve() returns false, a nonnegative multiplier for each row, such that the weighted sum
  /// of the rows has no positive coefficient and a positive bound.
  std::vector<Integer> get_farkas_multipliers() const {
    return std::visit([](auto& tableau) { return tableau.get_farkas_multipliers(); }, tableau_);
  }

  bool uses_machine_words() const { return tableau_.index() == 0; }

 private:
  /// Runs `operation`, and repeats it in arbitrary precision if a word overflows.
  template <class Result = void>
  Result run_with_promotion(const auto& operation) {
    try {
      return std::visit(operation, tableau_);
    } catch (const WordOverflow&) {
      const auto& word_tableau = std::get<0>(tableau_);
      SimplexTableau<Integer> big_tableau;
      for (const auto& row : word_tableau.rows)
        big_tableau.rows.emplace_back(row.begin(), row.end());
      big_tableau.basic = word_tableau.basic;
      big_tableau.nonbasic = word_tableau.nonbasic;
      big_tableau.denominator = word_tableau.denominator;
      tableau_ = std::move(big_tableau);
      return std::visit(operation, tableau_);
    }
  }

  std::variant<SimplexTableau<std::int64_t>, SimplexTableau<Integer>> tableau_;
};

}  // namespace percert::inline solver_module
