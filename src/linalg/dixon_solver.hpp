// Exact solutions of homogeneous linear equations in integers, by p-adic lifting.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "linalg/modular_lu.hpp"
#include "percert/core/control.hpp"
#include "percert/core/numbers.hpp"

namespace percert::inline linalg_module {

/// A matrix of integers below 2^24 in magnitude, laid out for exact matrix-vector products.
///
/// Floats represent these integers exactly in half the cache footprint of doubles. Rows are stored
/// in column-major panels, so a product keeps its sums in registers, without horizontal addition.
class DigitMatrix {
 public:
  static constexpr std::size_t panel_rows = simd::digit_panel_rows;

  DigitMatrix() = default;
  DigitMatrix(std::size_t row_count, std::size_t column_count)
      : column_count_(column_count),
        padded_row_count_(round_up(row_count, panel_rows)),
        cells_(padded_row_count_ * column_count) {}

  std::size_t get_column_count() const { return column_count_; }
  float& at(std::size_t row, std::size_t column) {
    return cells_[(row / panel_rows * column_count_ + column) * panel_rows + row % panel_rows];
  }

  /// Writes complete panels of `products`. The result is exact if every partial sum is below 2^53.
  void multiply_vector(const double* vector, double* products) const {
    simd::get_kernels<simd::ModularKernels>().multiply_digit_matrix(
        cells_.data(), padded_row_count_, column_count_, vector, products);
  }

 private:
  std::size_t column_count_ = 0;
  std::size_t padded_row_count_ = 0;
  AlignedVector<float> cells_;  ///< Initially zero.
};

class DixonSolver {
 public:
  DixonSolver(std::size_t unknown_count, const PrimeField& prime)
      : unknown_count_(unknown_count), field_(prime), factorization_(prime, unknown_count) {}

  /// Stores `equation` if it is independent of the previous ones modulo the prime, and overwrites
  /// its entries. Entry is std::int64_t, Int128 or Integer.
  template <class Entry>
  void add_equation(std::vector<Entry>& equation);

  std::size_t get_rank() const { return factorization_.get_rank(); }
  const auto& get_permutation() const { return factorization_.get_permutation(); }

  /// Returns coprime integers that solve the stored equations with high probability.
  /// `free_unknown`, which must not be a pivot, is positive; all other non-pivots are 0.
  std::optional<std::vector<Integer>> solve(std::size_t free_unknown, const Control& control);

 private:
  void gather_pivot_columns();
  void compute_inverse(const Control& control);
  void lift_digit();

  std::size_t unknown_count_;
  PrimeField field_;
  ModularLu factorization_;
  /// Each equation as one digit row per power of p, and those rows' pivot columns in pivot order.
  std::vector<float> digit_rows_;
  DigitMatrix pivot_rows_;
  DigitMatrix inverse_;  ///< Of the pivot columns modulo p; empty until its cost is amortized.
  std::vector<std::size_t> row_starts_{0};  ///< Equation i has digit rows [entry i, entry i + 1).
  double hadamard_digits_ = 0;
  std::vector<double> residual_;  ///< Each equation's residual in base p, one entry per digit row.
  std::vector<double> products_;
  AlignedVector<double> rhs_values_;
  AlignedVector<double> pivot_values_;
  std::vector<std::int32_t> digits_;  ///< Per lifting step, a digit per unknown in pivot order.
};

/// `entries` holds the equations in row-major order, each with `unknown_count` coefficients; Entry
/// is std::int64_t, Int128 or Integer. If the null space has dimension 1, returns coprime integers
/// that span it with high probability; if it is larger, returns nothing. Only unknown_count - 1
/// independent equations are solved and none is checked, so the caller must verify the result. A
/// prime that divides the determinant lowers the rank, so up to `max_primes` are tried.
template <class Entry>
std::optional<std::vector<Integer>> find_null_vector(const std::vector<Entry>& entries,
                                                     std::size_t unknown_count,
                                                     const Control& control,
                                                     unsigned max_primes = 2) {
  for (unsigned prime_index = 0; prime_index < max_primes; ++prime_index) {
    DixonSolver solver(unknown_count, PrimeField(unknown_count, prime_index));
    const auto has_nullity_one = [&] { return solver.get_rank() + 1 == unknown_count; };
    std::vector<Entry> equation;
    for (std::size_t i = 0; i < entries.size() && !has_nullity_one(); i += unknown_count) {
      control.throw_if_stopped();
      equation.assign(entries.data() + i, entries.data() + i + unknown_count);
      solver.add_equation(equation);
    }
    if (has_nullity_one()) return solver.solve(solver.get_permutation().back(), control);
  }
  return std::nullopt;
}

}  // namespace percert::inline linalg_module
