// Bareiss's elimination (Mathematics of Computation 22, 1968). After k steps each entry is a minor
// of order k + 1, so division by the previous pivot is exact, and the pivots are leading minors.
#include "linalg/linear_system.hpp"

#include <stdexcept>

#include "numeric/integers.hpp"

namespace percert::inline linalg_module {
namespace {

/// Eliminates pivot row `k` from `row`, starting at `first_column`.
void eliminate_row(std::vector<Integer>& row, const Integer& factor, std::size_t first_column,
                   const IntegerRows& rows, std::size_t k, const Control& control) {
  for (std::size_t j = first_column; j < row.size(); ++j) {
    control.throw_if_stopped();
    row[j] *= rows[k][k];
    mpz_submul(get_mpz(row[j]), get_mpz(factor), get_mpz(rows[k][j]));
    if (k > 0) mpz_divexact(get_mpz(row[j]), get_mpz(row[j]), get_mpz(rows[k - 1][k - 1]));
  }
}

}  // namespace

// Sylvester's criterion. By symmetry only the upper triangle is updated.
bool is_positive_definite(IntegerRows matrix, const Control& control) {
  for (std::size_t k = 0; k < matrix.size(); ++k) {
    if (matrix[k][k] <= 0) return false;
    for (std::size_t i = k + 1; i < matrix.size(); ++i) {
      eliminate_row(matrix[i], matrix[k][i], i, matrix, k, control);
    }
  }
  return true;
}

std::vector<FractionVector> solve_by_bareiss(IntegerRows rows, std::size_t unknown_count,
                                             std::size_t rhs_count, const Control& control) {
  for (std::size_t k = 0; k < unknown_count; ++k) {
    std::size_t pivot_row = k;
    while (pivot_row < rows.size() && rows[pivot_row][k].is_zero()) ++pivot_row;
    if (pivot_row == rows.size()) throw std::logic_error("a nonsingular system has no pivot");
    rows[k].swap(rows[pivot_row]);
    for (std::size_t i = k + 1; i < rows.size(); ++i) {
      eliminate_row(rows[i], rows[i][k], k + 1, rows, k, control);
    }
  }
  const auto determinant = unknown_count == 0 ? 1 : abs(rows[unknown_count - 1][unknown_count - 1]);
  std::vector solutions(rhs_count,
                        FractionVector{std::vector<Integer>(unknown_count), determinant});
  for (std::size_t rhs_index = 0; rhs_index < rhs_count; ++rhs_index) {
    std::vector<Integer>& values = solutions[rhs_index].numerators;
    for (std::size_t k = unknown_count; k-- > 0;) {
      control.throw_if_stopped();
      values[k] = determinant * rows[k][unknown_count + rhs_index];
      for (std::size_t j = k + 1; j < unknown_count; ++j) {
        mpz_submul(get_mpz(values[k]), get_mpz(rows[k][j]), get_mpz(values[j]));
      }
      mpz_divexact(get_mpz(values[k]), get_mpz(values[k]), get_mpz(rows[k][k]));
    }
  }
  return solutions;
}

}  // namespace percert::inline linalg_module
