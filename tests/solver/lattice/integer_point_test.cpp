#include "solver/lattice/integer_point.hpp"

#include <cmath>
#include <numeric>

#include "solver/lattice/lattice_slice.hpp"
#include "test_support/catch.hpp"
#include "test_support/random.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

/// Adds the constraints lower < form . x < upper.
void add_slab(std::vector<OpenHalfSpace>& polytope, std::vector<double> linear_form,
              double lower_bound, double upper_bound) {
  polytope.push_back({linear_form, -lower_bound});
  for (double& coefficient : linear_form) coefficient = -coefficient;
  polytope.push_back({linear_form, upper_bound});
}

/// Returns the rows of a random integer matrix with determinant 1.
std::vector<std::vector<double>> draw_unimodular_matrix(Random& random, std::size_t dimension) {
  std::vector<std::vector<double>> rows(dimension, std::vector<double>(dimension));
  for (std::size_t i = 0; i < dimension; ++i) rows[i][i] = 1;
  for (std::size_t step = 0; step < 3 * dimension; ++step) {
    const std::size_t target_row = step % dimension;
    const std::size_t source_row = (target_row + 1 + random.draw_below(dimension - 1)) % dimension;
    const auto factor = static_cast<double>(random.draw_between(-2, 2));
    for (std::size_t j = 0; j < dimension; ++j) rows[target_row][j] += factor * rows[source_row][j];
  }
  return rows;
}

}  // namespace

TEST_CASE("the lattice search finds the only integer point of a skewed parallelepiped") {
  Random random(11);
  for (int trial = 0; trial < 100; ++trial) {
    const std::size_t dimension = 2 + random.draw_below(6);
    std::vector<double> expected(dimension);
    for (double& value : expected) value = static_cast<double>(random.draw_between(-50, 50));
    // Each slab contains one integer value of its form, and the forms are a lattice basis.
    std::vector<OpenHalfSpace> polytope;
    for (const std::vector<double>& linear_form : draw_unimodular_matrix(random, dimension)) {
      const double value =
          std::inner_product(linear_form.begin(), linear_form.end(), expected.begin(), 0.0);
      add_slab(polytope, linear_form, value - 0.1, value + 0.9);
    }
    std::vector<double> initial_point = expected;
    for (double& value : initial_point) value += 0.7;
    CAPTURE(trial);
    REQUIRE(search_integer_point(polytope, initial_point, {}).point == expected);
  }
}

TEST_CASE("the lattice search reports the flat direction of a polytope without integer points") {
  std::vector<OpenHalfSpace> polytope;
  add_slab(polytope, {7, -5}, 0.2, 0.8);
  add_slab(polytope, {1, 0}, -100, 100);
  const IntegerPointCandidate candidate = search_integer_point(polytope, {0.05, 0}, {});
  CHECK(candidate.point.empty());
  const std::vector<std::int64_t>& linear_form = candidate.flat_directions.at(0);
  CHECK((linear_form == std::vector<std::int64_t>{7, -5} ||
         linear_form == std::vector<std::int64_t>{-7, 5}));
}

TEST_CASE("a lattice slice moves into its polytope, and detects an empty slice") {
  std::vector<OpenHalfSpace> polytope;
  add_slab(polytope, {1, 0}, 2.6, 3.4);
  add_slab(polytope, {0, 1}, -8.4, -7.6);
  LatticeSlice slice(polytope, {0, 0});
  REQUIRE(slice.move_to_analytic_centre({}));
  CHECK(slice.get_rounded_point() == std::vector<double>{3, -8});
  CHECK(std::abs(slice.get_last_coordinate() + 8) < 0.4);

  LatticeSlice empty_slice = slice;
  empty_slice.fix_last_coordinate(-7);
  CHECK_FALSE(empty_slice.move_to_analytic_centre({}));
  slice.fix_last_coordinate(-8);
  CHECK(slice.get_dimension() == 1);
  CHECK(slice.move_to_analytic_centre({}));
}

TEST_CASE("the lattice search throws Stopped on timeout") {
  std::vector<OpenHalfSpace> polytope;
  add_slab(polytope, {1}, 0.5, 1.5);
  CHECK_THROWS_AS(search_integer_point(polytope, {1}, Control().within(0)), Stopped);
}
