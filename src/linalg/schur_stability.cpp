// Computes the characteristic polynomial with Berkowitz's division-free algorithm, and applies the
// Schur-Cohn test. Polynomials are monic, with coefficients in descending degree.
#include "linalg/schur_stability.hpp"

#include "numeric/interval.hpp"

namespace percert::inline linalg_module {
namespace {

// Let the leading block of order r + 1 be [A s; t^T d]. Its polynomial is that of A times the
// series 1, -d, -t^T s, -t^T A s, ..., truncated to r + 2 terms.
template <class Number>
std::vector<Number> compute_characteristic_polynomial(
    const std::vector<std::vector<Number>>& matrix, const Number& zero, const Number& one,
    const Control& control) {
  std::vector<Number> polynomial{one};
  for (std::size_t r = 0; r < matrix.size(); ++r) {
    std::vector<Number> series{matrix[r][r]};
    std::vector<Number> column;
    column.reserve(r);
    for (std::size_t i = 0; i < r; ++i) column.push_back(matrix[i][r]);
    while (series.size() <= r) {
      control.throw_if_stopped(
          [&] { return "computing the characteristic polynomial, step " + std::to_string(r); });
      std::vector<Number> next_column(r + 1, zero);
      for (std::size_t i = 0; i <= r; ++i) {
        for (std::size_t j = 0; j < r; ++j) next_column[i] += matrix[i][j] * column[j];
      }
      series.push_back(next_column[r]);
      column.swap(next_column);
    }
    polynomial.push_back(zero);
    for (std::size_t i = r + 1; i > 0; --i) {
      for (std::size_t j = 0; j < i; ++j) polynomial[i] -= series[i - 1 - j] * polynomial[j];
    }
  }
  return polynomial;
}

// The roots of p, with constant term c, are all inside the unit circle if and only if |c| < 1 and
// the roots of (p - c * reversed p) / z are inside it.
template <class Number>
std::optional<bool> are_roots_in_unit_disk(std::vector<Number> polynomial,
                                           std::size_t unit_root_count, const Control& control) {
  for (; unit_root_count > 0; --unit_root_count) {  // Divides by z - 1.
    polynomial.pop_back();
    for (std::size_t i = 1; i < polynomial.size(); ++i) polynomial[i] += polynomial[i - 1];
  }
  while (polynomial.size() > 1) {
    const std::size_t degree = polynomial.size() - 1;
    const Number& constant_term = polynomial[degree];
    const Number leading_coefficient = polynomial[0] - constant_term * constant_term;
    const std::optional<int> sign = leading_coefficient.sign();
    if (!sign) return std::nullopt;
    if (*sign <= 0) return false;
    std::vector<Number> reduced_polynomial{polynomial[0]};
    for (std::size_t i = 1; i < degree; ++i) {
      control.throw_if_stopped();
      reduced_polynomial.push_back((polynomial[i] - constant_term * polynomial[degree - i]) /
                                   leading_coefficient);
    }
    polynomial.swap(reduced_polynomial);
  }
  return true;
}

}  // namespace

std::optional<bool> is_schur_stable(const IntegerRows& matrix, const Integer& denominator,
                                    std::size_t unit_eigenvalue_count, bool allow_exact_test,
                                    const Control& control) {
  for (const long precision_bits : {256, 1024, 4096}) {
    const Interval denominator_interval(denominator, precision_bits);
    std::vector<std::vector<Interval>> entries(matrix.size());
    for (std::size_t i = 0; i < matrix.size(); ++i) {
      for (const Integer& entry : matrix[i])
        entries[i].push_back(Interval(entry, precision_bits) / denominator_interval);
    }
    const auto polynomial = compute_characteristic_polynomial(entries, Interval(0, precision_bits),
                                                              Interval(1, precision_bits), control);
    const auto is_stable = are_roots_in_unit_disk(polynomial, unit_eigenvalue_count, control);
    if (is_stable) return is_stable;
    if (allow_exact_test) break;
  }
  if (!allow_exact_test) return std::nullopt;
  std::vector<Rational> polynomial;
  Integer power = 1;
  for (auto& coefficient : compute_characteristic_polynomial<Integer>(matrix, 0, 1, control)) {
    polynomial.emplace_back(coefficient, power);
    power *= denominator;
  }
  return are_roots_in_unit_disk(std::move(polynomial), unit_eigenvalue_count, control);
}

}  // namespace percert::inline linalg_module
