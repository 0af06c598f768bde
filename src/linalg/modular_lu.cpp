#include "linalg/modular_lu.hpp"

#include <bit>
#include <ranges>
#include <utility>

namespace percert::inline linalg_module {
namespace {

bool is_odd_prime(std::uint32_t number) {
  for (std::uint32_t divisor = 3; divisor * divisor <= number; divisor += 2) {
    if (number % divisor == 0) return false;
  }
  return true;
}

std::uint32_t find_safe_prime(std::size_t length, unsigned prime_index) {
  const int length_bits = std::max(7, static_cast<int>(std::bit_width(length + pack_size)));
  for (std::uint32_t candidate = (1U << ((54 - length_bits) / 2)) - 1;; candidate -= 2) {
    if (is_odd_prime(candidate) && prime_index-- == 0) return candidate;
  }
}

}  // namespace

PrimeField::PrimeField(std::size_t length, unsigned prime_index) {
  const double prime = find_safe_prime(length, prime_index);
  modulus_ = {prime, 1 / prime};
}

double PrimeField::compute_inverse(double residue) const {
  auto dividend = static_cast<std::int32_t>(modulus_.prime);
  auto divisor = static_cast<std::int32_t>(residue < 0 ? residue + modulus_.prime : residue);
  std::int32_t previous_cofactor = 0;
  std::int32_t cofactor = 1;
  while (divisor > 1) {
    const std::int32_t quotient = dividend / divisor;
    dividend = std::exchange(divisor, dividend - quotient * divisor);
    previous_cofactor = std::exchange(cofactor, previous_cofactor - quotient * cofactor);
  }
  return (*this)(cofactor);
}

ModularLu::ModularLu(const PrimeField& prime, std::size_t unknown_count)
    : field_(prime),
      permutation_(std::from_range, std::views::iota(0UZ, unknown_count)),
      inverse_pivots_(round_up(unknown_count, pack_size)),
      equation_(inverse_pivots_.size()) {
  lower_transposed_.reserve(unknown_count);
  upper_.reserve(unknown_count);
}

bool ModularLu::add_equation(const double* residues) {
  const auto& kernels = simd::get_kernels<simd::ModularKernels>();
  const PrimeField prime = field_;
  const std::size_t unknown_count = permutation_.size();
  double* const remainder = equation_.data();
  for (std::size_t j = 0; j < unknown_count; ++j) remainder[j] = residues[permutation_[j]];
  kernels.solve_transposed(upper_.get_const_view(rank_), remainder, equation_.size(),
                           prime.get_modulus());

  std::size_t pivot_index = unknown_count;
  for (std::size_t index = rank_, min_unknown = unknown_count; index < unknown_count; ++index) {
    if (permutation_[index] > min_unknown || prime(remainder[index]) == 0) continue;
    min_unknown = permutation_[index];
    pivot_index = index;
  }
  if (pivot_index == unknown_count) return false;
  std::swap(permutation_[pivot_index], permutation_[rank_]);
  std::swap(remainder[pivot_index], remainder[rank_]);
  for (std::size_t i = 0; i < rank_; ++i) {
    if (pivot_index != rank_) std::swap(upper_.get_row(i)[pivot_index], upper_.get_row(i)[rank_]);
    lower_transposed_.get_row(i)[rank_] = prime(remainder[i] * inverse_pivots_[i]);
  }
  const double inverse = prime.compute_inverse(prime(remainder[rank_]));
  double* const row = upper_.get_row(rank_);
  for (std::size_t j = rank_; j < unknown_count; ++j) row[j] = prime(prime(remainder[j]) * inverse);
  inverse_pivots_[rank_++] = inverse;
  return true;
}

void ModularLu::solve(double* values) const {
  const auto& kernels = simd::get_kernels<simd::ModularKernels>();
  const simd::Modulus modulus = field_.get_modulus();
  kernels.solve_transposed(lower_transposed_.get_const_view(rank_), values,
                           round_up(rank_, pack_size), modulus);
  kernels.multiply_residues(values, inverse_pivots_.data(), rank_, modulus);
  kernels.solve(upper_.get_const_view(rank_), values, modulus);
}

}  // namespace percert::inline linalg_module
