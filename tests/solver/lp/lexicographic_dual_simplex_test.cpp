#include "solver/lp/lexicographic_dual_simplex.hpp"

#include <algorithm>
#include <ranges>

#include "solver/lp/tableau_dual_simplex.hpp"
#include "test_support/catch.hpp"
#include "test_support/random.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

/// Minimizes costs . x over x >= 0. The tag of an inequality is its index in `inequalities`.
template <class Int>
struct LexicographicProgram {
  explicit LexicographicProgram(const std::vector<Int>& costs)
      : solver(costs.size(),
               std::views::iota(0UZ, costs.size()) | std::ranges::to<std::vector<std::size_t>>()) {
    for (std::size_t j = 0; j < costs.size(); ++j) {
      solver.get_cost(j) = costs[j];
      solver.get_coefficient(j, j) = 1;
      inequalities.push_back({{{j, 1}}, 0, j});
    }
  }

  void add_inequality(const std::vector<Int>& coefficients, const Int& bound) {
    inequalities.push_back({{}, bound, inequalities.size()});
    for (std::size_t j = 0; j < coefficients.size(); ++j) {
      inequalities.back().terms.emplace_back(j, coefficients[j]);
    }
  }

  /// Returns whether the program is feasible, and verifies the Farkas certificate if it is not.
  bool solve_program() {
    const auto is_violated = [&](const auto& row) { return solver.compute_slack(row) < 0; };
    for (std::vector<Int> slack_row;;) {
      const auto violated_row = std::ranges::find_if(inequalities, is_violated);
      if (violated_row == inequalities.end()) return true;
      solver.compute_slack_row(*violated_row, slack_row);
      if (solver.pivot_on_violated_row(slack_row, violated_row->tag)) continue;
      require_farkas_certificate(violated_row->tag, slack_row);
      return false;
    }
  }

  void require_farkas_certificate(std::size_t violated_index,
                                  const std::vector<Int>& slack_row) const {
    std::vector<Integer> coefficients(solver.get_column_count());
    Integer bound;
    const auto add_multiple = [&](std::size_t index, const Integer& multiplier) {
      REQUIRE(multiplier >= 0);
      for (const auto& [j, value] : inequalities[index].terms)
        coefficients[j] += multiplier * value;
      bound += multiplier * inequalities[index].bound;
    };
    add_multiple(violated_index, solver.get_denominator());
    for (std::size_t j = 0; j < coefficients.size(); ++j) {
      add_multiple(solver.get_tight_tag(j), -slack_row[j]);
    }
    REQUIRE(coefficients == std::vector<Integer>(coefficients.size()));
    REQUIRE(bound > 0);
  }

  Rational to_rational(const Int& numerator) const {
    return {Integer(numerator), Integer(solver.get_denominator())};
  }

  LexicographicDualSimplex<Int, std::size_t> solver;
  std::vector<TaggedInequality<Int, std::size_t>> inequalities;
};

}  // namespace

TEMPLATE_TEST_CASE("the lexicographic dual simplex agrees with the tableau method", "",
                   std::int64_t, Integer) {
  Random random(7);
  std::size_t infeasible_count = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const std::size_t variable_count = 2 + random.draw_below(4);
    const auto draw_vector = [&](std::int64_t min_value, std::int64_t max_value) {
      std::vector<TestType> values(variable_count);
      for (TestType& value : values) value = random.draw_between(min_value, max_value);
      return values;
    };
    const std::vector<TestType> costs = draw_vector(0, 3);
    LexicographicProgram<TestType> program(costs);
    TableauDualSimplex reference_solver(std::vector<Integer>(costs.begin(), costs.end()));
    for (int row = 0; row < 5; ++row) {
      const std::vector<TestType> coefficients = draw_vector(-4, 4);
      const TestType bound = random.draw_between(-3, 3);
      program.add_inequality(coefficients, bound);
      reference_solver.add_row(std::vector<Integer>(coefficients.begin(), coefficients.end()),
                               bound);
    }
    const bool is_feasible = program.solve_program();
    REQUIRE(is_feasible == reference_solver.solve({}));
    if (!is_feasible) {
      ++infeasible_count;
      continue;
    }
    const std::vector<Rational> solution = reference_solver.get_solution();
    Rational expected;
    for (std::size_t j = 0; j < variable_count; ++j) expected += solution[j] * costs[j];
    REQUIRE(program.to_rational(program.solver.get_objective()) == expected);
  }
  CHECK(infeasible_count > 20);
  CHECK(infeasible_count < 180);
}

TEST_CASE("among optimal vertices, the lexicographic dual simplex minimizes the last variable") {
  LexicographicProgram<std::int64_t> program({1, 1, 1});
  program.add_inequality({2, 2, 2}, 7);
  program.add_inequality({-1, 0, 0}, -1);
  REQUIRE(program.solve_program());
  CHECK(program.to_rational(program.solver.get_value(0)) == 1);
  CHECK(program.to_rational(program.solver.get_value(1)) == Rational(5, 2));
  CHECK(program.to_rational(program.solver.get_value(2)) == 0);
}

TEST_CASE("a determinant beyond the word limit throws WordOverflow, and is exact in Integer") {
  static constexpr std::int64_t coefficient = (std::int64_t{1} << 30) + 1;
  const auto solve_diagonal_program = []<class Int>(const Int& bound) {
    LexicographicProgram<Int> program({1, 1, 1});
    program.add_inequality({coefficient, 0, 0}, bound);
    program.add_inequality({0, coefficient, 0}, bound);
    program.add_inequality({0, 0, coefficient}, bound);
    const bool is_feasible = program.solve_program();  // REQUIRE would catch the exception.
    REQUIRE(is_feasible);
    return program.to_rational(program.solver.get_objective());
  };
  CHECK_THROWS_AS(solve_diagonal_program(std::int64_t{1}), WordOverflow);
  CHECK(solve_diagonal_program(Integer(1)) == Rational(3, coefficient));
}
