// Dixon's p-adic lifting (Numerische Mathematik 40, 1982). Set one free unknown to 1 and factor the
// remaining columns once modulo a prime p. Each step finds the next base-p digit of every unknown
// and divides the residual by p. With twice as many digits as the solution's fractions have,
// rational reconstruction recovers them. Hadamard's bound gives the step count at which it must
// succeed; earlier attempts, at checkpoints in 64ths of that count, find shorter solutions. Cost:
// k^3 L^2 for k unknowns and entries of L digits.
#include "linalg/dixon_solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/rational_reconstruction.hpp"
#include "numeric/integers.hpp"

namespace percert::inline linalg_module {
namespace {

/// Removes the lowest base-p digit of `value` and returns it, centred to within 2^11.
double extract_digit(std::int64_t& value, const PrimeField& prime) {
  const auto quotient = static_cast<std::int64_t>(prime.get_modulus().divide(double(value)));
  const Int128 digit = std::exchange(value, quotient) - Int128{quotient} * prime.get_prime();
  return static_cast<double>(static_cast<std::int64_t>(digit));
}

double extract_digit(Int128& value, const PrimeField& prime) {
  const bool fits_word = value == static_cast<std::int64_t>(value);
  const Int128 high = fits_word ? 0 : value / prime.get_prime();
  auto low = static_cast<std::int64_t>(value - high * prime.get_prime());
  const double digit = extract_digit(low, prime);
  value = high + low;
  return digit;
}

double extract_digit(Integer& value, const PrimeField& prime) {
  const auto base = static_cast<unsigned long>(prime.get_prime());
  const double digit = prime(double(mpz_fdiv_q_ui(get_mpz(value), get_mpz(value), base)));
  if (digit < 0) ++value;
  return digit;
}

}  // namespace

template <class Entry>
void DixonSolver::add_equation(std::vector<Entry>& equation) {
  double squared_norm = 0;  // Scaled by the highest digit so far.
  std::size_t digit_count = 0;
  const PrimeField prime = field_;
  const auto base = static_cast<double>(prime.get_prime());
  std::vector<double>& digits = products_;
  digits.resize(unknown_count_);
  while (std::ranges::any_of(equation, [](const Entry& entry) { return entry != 0; })) {
    squared_norm /= base * base;
    for (std::size_t j = 0; j < unknown_count_; ++j) {
      digits[j] = extract_digit(equation[j], prime);
      squared_norm += digits[j] * digits[j];
    }
    if (digit_count++ == 0 && !factorization_.add_equation(digits.data())) return;
    digit_rows_.insert(digit_rows_.end(), digits.begin(), digits.end());
  }
  if (digit_count == 0) return;
  // Lower digits add at most one unit to each entry of the highest row.
  const double norm = std::sqrt(squared_norm) + (digit_count > 1 ? std::sqrt(unknown_count_) : 0);
  hadamard_digits_ += static_cast<double>(digit_count - 1) + std::log(norm) / std::log(base);
  row_starts_.push_back(row_starts_.back() + digit_count);
}

template void DixonSolver::add_equation(std::vector<std::int64_t>&);
template void DixonSolver::add_equation(std::vector<Int128>&);
template void DixonSolver::add_equation(std::vector<Integer>&);

std::optional<std::vector<Integer>> DixonSolver::solve(std::size_t free_unknown,
                                                       const Control& control) {
  const std::size_t rank = get_rank();
  const std::size_t row_count = row_starts_.back();
  gather_pivot_columns();
  residual_.resize(row_count);
  for (std::size_t i = 0; i < row_count; ++i)
    residual_[i] = -digit_rows_[i * unknown_count_ + free_unknown];
  products_.assign(round_up(row_count, DigitMatrix::panel_rows) + 1, 0);
  pivot_values_.assign(round_up(rank, DigitMatrix::panel_rows), 0);
  digits_.clear();

  const auto max_steps = static_cast<std::size_t>(2 * hadamard_digits_) + 8;
  std::size_t completed_steps = 0;
  for (const std::size_t checkpoint : {0, 1, 4, 16, 32, 40, 48, 56, 64}) {
    const std::size_t step_count = std::max<std::size_t>(max_steps * checkpoint / 64, 4);
    const bool is_unprofitable = 64 * step_count * step_count >
                                 (max_steps - step_count) * (row_count + rank + 64) * (rank + 16);
    if (step_count == completed_steps || (step_count < max_steps && is_unprofitable)) continue;
    if (step_count >= rank && max_steps - completed_steps >= 3 * rank) compute_inverse(control);
    digits_.reserve(step_count * rank);
    for (; completed_steps < step_count; ++completed_steps) {
      control.throw_if_stopped(
          [&] { return "solving a linear system, digit " + std::to_string(completed_steps); });
      lift_digit();
    }
    auto fractions = reconstruct_fractions(digits_, rank, field_.get_prime(), control);
    if (!fractions) continue;
    std::vector<Integer> solution(unknown_count_);
    solution[free_unknown] = std::move(fractions->denominator);
    for (std::size_t pivot_index = 0; pivot_index < rank; ++pivot_index) {
      solution[get_permutation()[pivot_index]] = std::move(fractions->numerators[pivot_index]);
    }
    make_coprime(solution);
    return solution;
  }
  return std::nullopt;
}

void DixonSolver::gather_pivot_columns() {
  if (pivot_rows_.get_column_count() == get_rank()) return;
  pivot_rows_ = DigitMatrix(row_starts_.back(), get_rank());
  for (std::size_t i = 0; i < row_starts_.back(); ++i) {
    for (std::size_t pivot_index = 0; pivot_index < get_rank(); ++pivot_index) {
      pivot_rows_.at(i, pivot_index) =
          digit_rows_[i * unknown_count_ + get_permutation()[pivot_index]];
    }
  }
}

// A product with the inverse is several times faster than two inherently serial triangular solves.
void DixonSolver::compute_inverse(const Control& control) {
  const std::size_t rank = get_rank();
  if (inverse_.get_column_count() == rank) return;
  DigitMatrix inverse(rank, rank);
  for (std::size_t i = 0; i < rank; ++i) {
    control.throw_if_stopped();
    std::ranges::fill(pivot_values_, 0);
    pivot_values_[i] = 1;
    factorization_.solve(pivot_values_.data());
    for (std::size_t pivot_index = 0; pivot_index < rank; ++pivot_index) {
      inverse.at(pivot_index, i) = static_cast<float>(pivot_values_[pivot_index]);
    }
  }
  inverse_ = std::move(inverse);
  rhs_values_.resize(rank);
}

// To divide by p, each residual digit keeps its quotient and adds the remainder of the next digit.
// The lowest digit of an equation has remainder 0, so one loop covers all equations.
void DixonSolver::lift_digit() {
  const PrimeField prime = field_;
  const std::size_t rank = get_rank();
  const bool has_inverse = inverse_.get_column_count() == rank;
  double* const rhs_values = has_inverse ? rhs_values_.data() : pivot_values_.data();
  double* const unknowns = pivot_values_.data();
  for (std::size_t i = 0; i < rank; ++i) rhs_values[i] = prime(residual_[row_starts_[i]]);
  has_inverse ? inverse_.multiply_vector(rhs_values, unknowns) : factorization_.solve(unknowns);
  digits_.resize(digits_.size() + rank);
  const simd::Modulus modulus = prime.get_modulus();
  const auto& kernels = simd::get_kernels<simd::ModularKernels>();
  kernels.extract_digits(unknowns, rank, modulus, digits_.data() + digits_.size() - rank);
  pivot_rows_.multiply_vector(unknowns, products_.data());
  kernels.divide_residuals(residual_.data(), products_.data(), row_starts_.back(), modulus);
}

}  // namespace percert::inline linalg_module
