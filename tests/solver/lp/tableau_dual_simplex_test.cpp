#include "solver/lp/tableau_dual_simplex.hpp"

#include "numeric/integers.hpp"
#include "solver/smt/formula.hpp"
#include "test_support/catch.hpp"
#include "test_support/random.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

using Integers = std::vector<Integer>;

Rational evaluate_linear_form(const Integers& coefficients, const std::vector<Rational>& point) {
  return compute_reference_dot({coefficients.begin(), coefficients.end()}, point);
}

struct ReferenceProgram {
  Integers costs;
  std::vector<Integers> rows;
  Integers bounds;

  /// Asks Z3 whether some feasible x >= 0 has a cost of at most `max_cost`.
  bool is_cost_attainable(const Rational& max_cost) const {
    LinearFormula formula(costs.size());
    Integers negated_costs;
    for (std::size_t j = 0; j < costs.size(); ++j) {
      Integers unit_vector(costs.size());
      unit_vector[j] = 1;
      formula.add_constraint(unit_vector, 0);
      negated_costs.push_back(-costs[j] * denominator(max_cost));
    }
    for (std::size_t i = 0; i < rows.size(); ++i) formula.add_constraint(rows[i], bounds[i]);
    formula.add_constraint(negated_costs, -numerator(max_cost));
    return formula.check_sat({});
  }

  void require_optimal_point(const std::vector<Rational>& point) const {
    for (const Rational& value : point) REQUIRE(value >= 0);
    for (std::size_t i = 0; i < rows.size(); ++i)
      REQUIRE(evaluate_linear_form(rows[i], point) >= bounds[i]);
    REQUIRE_FALSE(
        is_cost_attainable(evaluate_linear_form(costs, point) - Rational(1, Integer(1) << 600)));
  }

  void require_farkas_certificate(const Integers& multipliers) const {
    Integers sum(costs.size());
    Integer bound;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      REQUIRE(multipliers.at(i) >= 0);
      for (std::size_t j = 0; j < sum.size(); ++j) sum[j] += multipliers[i] * rows[i][j];
      bound += multipliers[i] * bounds[i];
    }
    for (const Integer& coefficient : sum) REQUIRE(coefficient <= 0);
    REQUIRE(bound > 0);
  }
};

}  // namespace

TEST_CASE("the dual simplex returns an optimum or a Farkas certificate at every integer width") {
  Random random(6);
  std::size_t promotion_count = 0;
  std::size_t infeasible_count = 0;
  for (int trial = 0; trial < 90; ++trial) {
    const unsigned bit_width = std::array{2U, 24U, 70U}.at(trial % 3);
    ReferenceProgram program;
    for (std::size_t j = 2 + random.draw_below(4); j > 0; --j)
      program.costs.emplace_back(random.draw_below(3));
    TableauDualSimplex simplex(program.costs);
    bool is_feasible = true;
    while (is_feasible && program.rows.size() < 6) {
      Integers& row = program.rows.emplace_back();
      while (row.size() < program.costs.size()) row.push_back(random.draw_integer(bit_width));
      simplex.add_row(row, program.bounds.emplace_back(random.draw_integer(bit_width)));
      const bool used_machine_words = simplex.uses_machine_words();
      is_feasible = simplex.solve({});
      if (used_machine_words && !simplex.uses_machine_words()) ++promotion_count;
    }
    if (is_feasible) {
      program.require_optimal_point(simplex.get_solution());
    } else {
      program.require_farkas_certificate(simplex.get_farkas_multipliers());
      ++infeasible_count;
    }
  }
  CHECK(promotion_count > 0);
  CHECK(infeasible_count > 10);
  CHECK(infeasible_count < 80);
}

TEST_CASE("the dual simplex resumes from its basis after a row is added") {
  TableauDualSimplex simplex(Integers{2, 3});
  simplex.add_row(Integers{1, 2}, 4);
  simplex.add_row(Integers{3, 1}, 5);
  REQUIRE(simplex.solve({}));
  CHECK(simplex.get_solution() == std::vector{Rational(6, 5), Rational(7, 5)});

  simplex.add_row(Integers{-1, 0}, -1);
  REQUIRE(simplex.solve({}));
  CHECK(simplex.get_solution() == std::vector<Rational>{1, 2});

  simplex.add_row(Integers{0, -1}, -1);
  CHECK_FALSE(simplex.solve({}));
}

TEST_CASE("the dual simplex can be resumed after a timeout") {
  TableauDualSimplex simplex(Integers{1});
  simplex.add_row(Integers{3}, 2);
  CHECK_THROWS_AS(simplex.solve(Control().within(0)), Stopped);
  REQUIRE(simplex.solve({}));
  CHECK(simplex.get_solution() == std::vector{Rational(2, 3)});
}
