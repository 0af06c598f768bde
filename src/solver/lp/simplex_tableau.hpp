// The fraction-free simplex tableau, in machine words or arbitrary precision.
// tableau_dual_simplex.hpp describes the method.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "numeric/integers.hpp"
#include "percert/core/control.hpp"

namespace percert::inline solver_module {

/// A value overflowed a machine word. The tableau is unchanged by the call that threw.
struct WordOverflow {};

/// result = (a * b - c * d) / divisor, where the division is known to be exact.
inline void compute_bareiss_entry(std::int64_t& result, std::int64_t a, std::int64_t b,
                                  std::int64_t c, std::int64_t d, std::int64_t divisor) {
  const Int128 quotient = (Int128{a} * b - Int128{c} * d) / divisor;
  if (quotient > INT64_MAX || quotient < -INT64_MAX) throw WordOverflow{};
  result = static_cast<std::int64_t>(quotient);
}

inline void compute_bareiss_entry(Integer& result, const Integer& a, const Integer& b,
                                  const Integer& c, const Integer& d, const Integer& divisor) {
  mpz_mul(get_mpz(result), get_mpz(a), get_mpz(b));
  mpz_submul(get_mpz(result), get_mpz(c), get_mpz(d));
  mpz_divexact(get_mpz(result), get_mpz(result), get_mpz(divisor));
}

/// Variables 0 .. n-1 are x; variable n + i is the slack of constraint i. rows[0] is the objective,
/// and r = rows[i + 1] means: denominator * basic[i] = r[n] + sum of r[j] * nonbasic[j].
template <class Int>
struct SimplexTableau {
  using TableauRow = std::vector<Int>;

  std::vector<TableauRow> rows;
  std::vector<std::size_t> basic;
  std::vector<std::size_t> nonbasic;
  Int denominator = 1;
  std::size_t infeasible_row = 0;  ///< After solve() fails: its basic variable stays negative.

  std::size_t get_variable_count() const { return nonbasic.size(); }

  /// Appends coefficients . x - bound, expressed in the current nonbasic variables.
  void add_row(std::span<const Integer> coefficients, const Integer& bound) {
    const std::size_t n = get_variable_count();
    std::vector<Integer> entries(n + 1);
    add_product(entries.back(), -bound, denominator);
    for (std::size_t j = 0; j < n; ++j) {
      if (nonbasic[j] < n) add_product(entries[j], coefficients[nonbasic[j]], denominator);
    }
    for (std::size_t i = 0; i < basic.size(); ++i) {
      if (basic[i] >= n) continue;
      for (std::size_t j = 0; j < entries.size(); ++j) {
        add_product(entries[j], coefficients[basic[i]], rows[i + 1][j]);
      }
    }
    append_tableau_row(std::move(entries));
    basic.push_back(n + basic.size());
  }

  // NOLINTNEXTLINE(performance-unnecessary-value-param): one instantiation moves it.
  void append_tableau_row(std::vector<Integer> entries) {
    if constexpr (std::is_same_v<Int, Integer>) {
      rows.push_back(std::move(entries));
    } else {
      TableauRow word_entries;
      for (const Integer& entry : entries) {
        if (get_bit_length(entry) > 63) throw WordOverflow{};
        word_entries.push_back(entry.convert_to<Int>());
      }
      rows.push_back(std::move(word_entries));
    }
  }

  bool solve(const Control& control) {
    std::size_t degenerate_pivot_count = 0;
    for (std::size_t pivot_count = 0;; ++pivot_count) {
      control.throw_if_stopped([&] { return "simplex pivot " + std::to_string(pivot_count); });
      const auto row = select_leaving_row(degenerate_pivot_count > get_variable_count());
      if (!row) return true;
      const auto column = select_entering_column(rows[*row + 1]);
      if (!column) {
        infeasible_row = *row;
        return false;
      }
      degenerate_pivot_count = rows[0][*column] == 0 ? degenerate_pivot_count + 1 : 0;
      apply_pivot(*row, *column, control);
    }
  }

  /// Returns x at the current basis.
  std::vector<Rational> get_solution() const {
    std::vector<Rational> values(get_variable_count());
    for (std::size_t i = 0; i < basic.size(); ++i) {
      if (basic[i] >= values.size()) continue;
      values[basic[i]] = Rational(Integer(rows[i + 1].back()), Integer(denominator));
    }
    return values;
  }

  /// The infeasible row states that a nonnegative combination of variables is negative. The
  /// coefficients of the slacks are the multipliers.
  std::vector<Integer> get_farkas_multipliers() const {
    const std::size_t n = get_variable_count();
    std::vector<Integer> multipliers(basic.size());
    if (basic[infeasible_row] >= n) multipliers[basic[infeasible_row] - n] = denominator;
    for (std::size_t j = 0; j < n; ++j) {
      if (nonbasic[j] >= n) multipliers[nonbasic[j] - n] = -rows[infeasible_row + 1][j];
    }
    return multipliers;
  }

 private:
  /// Selects the most negative basic variable or, with Bland's rule, the first negative one.
  std::optional<std::size_t> select_leaving_row(bool use_bland_rule) const {
    std::optional<std::size_t> best_row;
    for (std::size_t i = 0; i < basic.size(); ++i) {
      const Int& value = rows[i + 1].back();
      if (value >= 0) continue;
      if (!best_row ||
          (use_bland_rule ? basic[i] < basic[*best_row] : value < rows[*best_row + 1].back()))
        best_row = i;
    }
    return best_row;
  }

  /// The dual ratio test. Ties go to the variable with the lowest index.
  std::optional<std::size_t> select_entering_column(const TableauRow& entries) const {
    using Product = std::conditional_t<std::is_same_v<Int, Integer>, Integer, Int128>;
    std::optional<std::size_t> best_column;
    for (std::size_t j = 0; j < get_variable_count(); ++j) {
      if (entries[j] <= 0) continue;
      if (best_column) {
        const Product difference = Product(rows[0][j]) * entries[*best_column] -
                                   Product(rows[0][*best_column]) * entries[j];
        if (difference > 0 || (difference == 0 && nonbasic[j] > nonbasic[*best_column])) continue;
      }
      best_column = j;
    }
    return best_column;
  }

  void apply_pivot(std::size_t row, std::size_t column, const Control& control) {
    const TableauRow& pivot_row = rows[row + 1];
    next_rows_.resize(rows.size(), TableauRow(pivot_row.size()));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if constexpr (std::is_same_v<Int, Integer>) control.throw_if_stopped();
      TableauRow& next_row = next_rows_[i];
      if (i == row + 1) {
        for (std::size_t j = 0; j < next_row.size(); ++j) next_row[j] = -pivot_row[j];
        next_row[column] = denominator;
        continue;
      }
      for (std::size_t j = 0; j < next_row.size(); ++j) {
        compute_bareiss_entry(next_row[j], rows[i][j], pivot_row[column], rows[i][column],
                              pivot_row[j], denominator);
      }
      next_row[column] = rows[i][column];
    }
    denominator = pivot_row[column];
    rows.swap(next_rows_);
    std::swap(basic[row], nonbasic[column]);
  }

  std::vector<TableauRow> next_rows_;  ///< Staged, so an overflow or timeout changes nothing.
};

}  // namespace percert::inline solver_module
