#include "solver/nearest_point/nearest_point_solver.hpp"

#include <algorithm>
#include <cmath>

#include "solver/lp/tableau_dual_simplex.hpp"
#include "solver/nearest_point/extended_precision.hpp"
#include "solver/nearest_point/hildreth_solver.hpp"
#include "solver/nearest_point/trimmed_fit.hpp"
#include "test_support/catch.hpp"
#include "test_support/random.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

using Coordinates = std::vector<double>;

template <class Real>
void append_test_point(PointSet<Real>& points, const Coordinates& coordinates, bool is_sparse) {
  AlignedVector<Real> values(points.get_stride());
  std::vector<std::uint32_t> indices;
  for (std::uint32_t j = 0; j < coordinates.size(); ++j) {
    values[j] = coordinates[j];
    if (coordinates[j] != 0) indices.push_back(j);
  }
  is_sparse ? points.add_sparse_point(indices, values.data(), 1)
            : points.add_dense_point(values.data(), 1);
}

template <class Real = double>
PointSet<Real> make_test_points(const std::vector<Coordinates>& rows, bool is_sparse = false,
                                PointNormalization normalization = PointNormalization::unit_norm) {
  PointSet<Real> points(rows.front().size(), is_sparse, normalization);
  for (const Coordinates& row : rows) append_test_point(points, row, is_sparse);
  return points;
}

/// Returns nonzero points with integer coordinates in [-5, 5]. If `is_separable`, their first
/// coordinates are positive.
std::vector<Coordinates> draw_test_points(Random& random, std::size_t point_count,
                                          std::size_t dimension, bool is_separable) {
  std::vector<Coordinates> rows(point_count, Coordinates(dimension));
  for (Coordinates& row : rows) {
    for (double& value : row) value = static_cast<double>(random.draw_between(-5, 5));
    if (row[0] == 0) row[0] = 1;
    if (is_separable) row[0] = std::abs(row[0]);
  }
  return rows;
}

/// Decides exactly whether some v = x - y, with x, y >= 0, has row . v >= 1 for all integer `rows`.
bool lies_in_open_half_space(const std::vector<Coordinates>& rows) {
  TableauDualSimplex simplex(std::vector<Integer>(2 * rows.front().size()));
  for (const Coordinates& row : rows) {
    std::vector<Integer> coefficients;
    for (const double value : row) {
      coefficients.insert(coefficients.end(), {Integer(value), Integer(-value)});
    }
    simplex.add_row(coefficients, 1);
  }
  return simplex.solve({});
}

template <class Real>
std::size_t count_violated_points(const PointSet<Real>& points,
                                  const AlignedVector<Real>& direction) {
  std::size_t violation_count = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    violation_count += points.compute_dot_product(i, direction.data()) > 0 ? 0 : 1;
  }
  return violation_count;
}

}  // namespace

TEMPLATE_TEST_CASE("the nearest-point solver agrees with the exact simplex method", "", double,
                   Float56) {
  const bool is_sparse = GENERATE(false, true);
  Random random(8);
  std::size_t separable_count = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const std::size_t dimension = 2 + random.draw_below(8);
    const auto rows = draw_test_points(random, 2 * dimension, dimension, false);
    const PointSet<TestType> points = make_test_points<TestType>(rows, is_sparse);
    NearestPointSolver<TestType> solver(points);
    const FloatSolveStatus status = solver.solve({});
    if (lies_in_open_half_space(rows)) {
      ++separable_count;
      REQUIRE(status == FloatSolveStatus::half_space);
      REQUIRE(count_violated_points(points, solver.get_direction()) == 0);
    } else {
      REQUIRE(status == FloatSolveStatus::encloses_origin);
      std::vector<Coordinates> active_rows;
      for (const PointIndex index : solver.get_active_points()) active_rows.push_back(rows[index]);
      REQUIRE(active_rows.size() <= dimension + 1);
      REQUIRE_FALSE(lies_in_open_half_space(active_rows));
    }
  }
  CHECK(separable_count > 20);
  CHECK(separable_count < 80);
}

TEST_CASE("with a margin fraction near 1, the direction points at the nearest point of the hull") {
  // The nearest point is (0.4, 0.2), on the segment between the first two points.
  const auto points = make_test_points({{0.5, 0}, {0.125, 0.75}, {0.75, 0.25}, {0.5, 0.5}}, false,
                                       PointNormalization::none);
  NearestPointSolver<double> solver(points, 1 - 1e-9);
  REQUIRE(solver.solve({}) == FloatSolveStatus::half_space);
  CHECK(std::ranges::is_permutation(solver.get_active_points(), std::array{0U, 1U}));
  const auto& direction = solver.get_direction();
  CHECK(std::abs(direction[0] / direction[1] - 2) < 1e-12);
  CHECK(std::abs(solver.get_margin() / std::hypot(direction[0], direction[1]) - std::sqrt(0.2)) <
        1e-12);
}

TEST_CASE("the nearest-point solver resumes after points are added, deactivated and reactivated") {
  auto points = make_test_points({{1, 0}, {0, 1}});
  NearestPointSolver<double> solver(points);
  REQUIRE(solver.solve({}) == FloatSolveStatus::half_space);
  append_test_point(points, {-1, -1}, false);
  REQUIRE(solver.solve({}) == FloatSolveStatus::encloses_origin);

  solver.deactivate_point(0);
  REQUIRE(solver.solve({}) == FloatSolveStatus::half_space);
  CHECK(points.compute_dot_product(0, solver.get_direction().data()) < 0);
  CHECK(count_violated_points(points, solver.get_direction()) == 1);

  solver.reactivate_point(0);
  CHECK(solver.solve({}) == FloatSolveStatus::encloses_origin);
}

TEST_CASE("extended precision finds a margin that doubles cannot resolve") {
  const std::vector<Coordinates> rows{{1, 1e-25}, {-1, 1e-25}};
  const auto double_points = make_test_points(rows);
  CHECK(NearestPointSolver<double>(double_points).solve({}) != FloatSolveStatus::half_space);
  const auto extended_points = make_test_points<Float300>(rows);
  NearestPointSolver<Float300> solver(extended_points);
  REQUIRE(solver.solve({}) == FloatSolveStatus::half_space);
  CHECK(count_violated_points(extended_points, solver.get_direction()) == 0);
}

TEST_CASE("the nearest-point solver throws Stopped on timeout") {
  const auto points = make_test_points({{1, 0}, {0, 1}});
  CHECK_THROWS_AS(NearestPointSolver<double>(points).solve(Control().within(0)), Stopped);
}

TEST_CASE("Hildreth's method separates wide data, and its weights are a warm start") {
  Random random(9);
  auto rows = draw_test_points(random, 300, 400, false);
  auto points = make_test_points(rows);
  HildrethSolver hildreth_solver(points);
  REQUIRE(hildreth_solver.solve({}));
  CHECK(count_violated_points(points, hildreth_solver.get_direction()) == 0);

  NearestPointSolver<double> solver(points);
  solver.warm_start(hildreth_solver.get_points_by_weight(), {});
  CHECK(solver.get_active_points().size() > 100);
  REQUIRE(solver.solve({}) == FloatSolveStatus::half_space);
  CHECK(count_violated_points(points, solver.get_direction()) == 0);

  for (double& value : rows[0]) value = -value;
  append_test_point(points, rows[0], false);
  CHECK_FALSE(hildreth_solver.solve({}));
}

TEST_CASE("the trimmed fit violates only as many points as there are outliers") {
  constexpr std::size_t outlier_count = 5;
  Random random(10);
  auto rows = draw_test_points(random, 300, 6, true);
  // A point and its negation cannot both be satisfied, so `outlier_count` is the minimum.
  for (std::size_t i = 0; i < outlier_count; ++i) {
    Coordinates outlier = rows[i];
    for (double& value : outlier) value = -value;
    rows.push_back(outlier);
  }
  const auto points = make_test_points(rows);
  CHECK(count_violated_points(points, fit_max_feasible_subset(points, {})) == outlier_count);
}
