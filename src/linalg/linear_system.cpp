// Columns that are independent modulo a prime are independent over the rationals. For each other
// column, Dixon lifting yields a candidate relation to the earlier columns, which is verified on
// every row. If that fails, the prime divides a determinant, and the next prime is tried.
#include "linalg/linear_system.hpp"

#include <algorithm>

#include "linalg/dixon_solver.hpp"
#include "matrix/storage.hpp"
#include "numeric/integers.hpp"

namespace percert::inline linalg_module {
namespace {

std::optional<ColumnBasis> compute_candidate_basis(DixonSolver& solver, const Control& control) {
  const std::vector<std::size_t>& permutation = solver.get_permutation();
  ColumnBasis basis;
  basis.pivot_columns.assign(permutation.data(), permutation.data() + solver.get_rank());
  std::ranges::sort(basis.pivot_columns);
  for (std::size_t column = 0; column < permutation.size(); ++column) {
    if (std::ranges::binary_search(basis.pivot_columns, column)) continue;
    const std::optional<std::vector<Integer>> solution = solver.solve(column, control);
    if (!solution) return std::nullopt;
    ColumnRelation relation{column, (*solution)[column], {}};
    for (const std::size_t basis_column : basis.pivot_columns) {
      if ((*solution)[basis_column] == 0) continue;
      if (basis_column > column) return std::nullopt;
      relation.terms.push_back({basis_column, -(*solution)[basis_column]});
    }
    basis.relations.push_back(std::move(relation));
  }
  return basis;
}

}  // namespace

ColumnBasis compute_column_basis(std::size_t row_count, std::size_t column_count,
                                 const MatrixRowLoader& fill_row, const Control& control) {
  std::vector<Integer> row(column_count);
  Integer sum;
  for (unsigned prime_index = 0;; ++prime_index) {
    DixonSolver solver(column_count, PrimeField(column_count, prime_index));
    for (std::size_t i = 0; i < row_count && solver.get_rank() < column_count; ++i) {
      control.throw_if_stopped();
      fill_row(i, row);
      solver.add_equation(row);
    }
    std::optional<ColumnBasis> basis = compute_candidate_basis(solver, control);
    for (std::size_t i = 0; i < row_count && basis && !basis->relations.empty(); ++i) {
      control.throw_if_stopped();
      fill_row(i, row);
      const auto is_satisfied = [&](const ColumnRelation& relation) {
        sum = 0;
        for (const auto& term : relation.terms) add_product(sum, term.factor, row[term.column]);
        mpz_submul(get_mpz(sum), get_mpz(relation.denominator), get_mpz(row[relation.column]));
        return sum.is_zero();
      };
      if (!std::ranges::all_of(basis->relations, is_satisfied)) basis.reset();
    }
    if (basis) return std::move(*basis);
  }
}

ColumnBasis compute_column_basis(const IntegerRows& rows, std::size_t column_count,
                                 const Control& control) {
  const auto fill_row = [&](std::size_t i, std::vector<Integer>& row) {
    std::copy_n(rows[i].begin(), column_count, row.begin());
    make_coprime(row);
  };
  return compute_column_basis(rows.size(), column_count, fill_row, control);
}

ColumnBasis compute_column_basis(const Matrix& matrix, bool has_intercept, const Control& control) {
  const MatrixStorage& storage = matrix.get_storage();
  const std::size_t first_column = has_intercept ? 1 : 0;
  const auto fill_row = [&](std::size_t i, std::vector<Integer>& row) {
    if (!storage.get_rounded_cells(i).empty()) {
      std::vector<Rational> values = matrix.get_row(i);
      if (has_intercept) values.emplace(values.begin(), 1);
      row = scale_to_integers(values, compute_common_denominator(values));
      return;
    }
    if (storage.is_sparse()) std::ranges::fill(row, Integer());
    if (has_intercept) row[0] = storage.denominator;
    storage.for_each_word(i, [&](std::size_t j, std::int64_t word) {
      mpz_mul_si(get_mpz(row[first_column + j]), get_mpz(storage.columns[j].step), word);
    });
  };
  return compute_column_basis(matrix.rows(), first_column + matrix.columns(), fill_row, control);
}

std::optional<std::vector<FractionVector>> solve_linear_system(const IntegerRows& rows,
                                                               std::size_t unknown_count,
                                                               std::size_t rhs_count,
                                                               const Control& control) {
  ColumnBasis basis = compute_column_basis(rows, unknown_count + rhs_count, control);
  if (basis.get_rank() > 0 && basis.pivot_columns.back() >= unknown_count) return std::nullopt;
  std::vector<FractionVector> solutions;
  for (ColumnRelation& relation : basis.relations) {
    if (relation.column < unknown_count) continue;
    solutions.push_back({std::vector<Integer>(unknown_count), std::move(relation.denominator)});
    for (ColumnRelation::Term& term : relation.terms) {
      solutions.back().numerators[term.column] = std::move(term.factor);
    }
  }
  return solutions;
}

}  // namespace percert::inline linalg_module
