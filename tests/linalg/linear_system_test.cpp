#include "linalg/linear_system.hpp"

#include "linalg/modular_lu.hpp"
#include "test_support/catch.hpp"
#include "test_support/reference_checks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

/// Compares `basis` with reference Gaussian elimination on each prefix of the columns.
void require_earliest_basis(const RationalRows& rows, const ColumnBasis& basis) {
  std::vector<std::size_t> expected;
  RationalRows prefix(rows.size());
  for (std::size_t j = 0; j < rows[0].size(); ++j) {
    for (std::size_t i = 0; i < rows.size(); ++i) prefix[i].push_back(rows[i][j]);
    if (compute_reference_rank(prefix) > expected.size()) expected.push_back(j);
  }
  REQUIRE(basis.pivot_columns == expected);
  REQUIRE(basis.get_rank() + basis.relations.size() == rows[0].size());
  for (const ColumnRelation& relation : basis.relations) {
    REQUIRE(relation.denominator > 0);
    for (const auto& row : rows) {
      Rational sum;
      for (const auto& term : relation.terms) sum += row[term.column] * term.factor;
      REQUIRE(sum == row[relation.column] * relation.denominator);
    }
  }
}

}  // namespace

TEST_CASE("a column basis keeps the earliest independent columns") {
  Random random(6);
  for (std::size_t trial = 0; trial < 150; ++trial) {
    const unsigned bit_width = trial % 3 == 0 ? 90 : 2;
    RationalRows rows(1 + random.draw_below(11));
    for (std::size_t j = 0, column_count = 1 + random.draw_below(11); j < column_count; ++j) {
      const bool is_dependent = j > 0 && random.draw_below(3) == 0;
      const Rational factor(random.draw_integer(bit_width), 7);
      for (auto& row : rows) {
        const Integer random_entry =
            random.draw_below(2) == 0 ? Integer() : random.draw_integer(bit_width);
        row.push_back(is_dependent ? row[0] + factor * row[j / 2] : Rational(random_entry, 10));
      }
    }
    const Matrix matrix(rows);
    require_earliest_basis(rows, compute_column_basis(matrix, false, {}));
    for (auto& row : rows) row.emplace(row.begin(), 1);
    require_earliest_basis(rows, compute_column_basis(matrix, true, {}));
  }
}

TEST_CASE("a column basis is correct when the first prime divides a determinant") {
  const std::int64_t prime = PrimeField(3, 0).get_prime();
  for (const RationalRows& rows :
       {RationalRows{{prime, 1, 1}}, RationalRows{{1, 2, 3}, {1, 2 + prime, 3}}}) {
    require_earliest_basis(rows, compute_column_basis(Matrix(rows), false, {}));
  }
}

TEST_CASE("a linear system is solved for each right-hand side, or reported as inconsistent") {
  const auto solutions = solve_linear_system({{2, 4, 0, 1, 0}, {2, 4, 3, 2, 0}}, 3, 2, {});
  REQUIRE(solutions);
  CHECK(solutions->at(0).numerators == std::vector<Integer>{3, 0, 2});
  CHECK(solutions->at(0).denominator == 6);
  CHECK(solutions->at(1).numerators == std::vector<Integer>{0, 0, 0});
  CHECK_FALSE(solve_linear_system({{1, 1, 1}, {2, 2, 3}}, 1, 2, {}));
}
