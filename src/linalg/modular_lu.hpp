// Gaussian elimination modulo a prime, one equation at a time.
//
// Residues are integers stored in doubles, centred on zero. The prime is small enough that a
// complete dot product of residues stays below 2^52, so the vector kernels compute it exactly and
// it is reduced once (Dumas, Giorgi and Pernet's delayed reduction).
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "linalg/unit_triangular_matrix.hpp"
#include "simd/modular.hpp"

namespace percert::inline linalg_module {

class PrimeField {
 public:
  /// Of the primes that are safe for dot products of `length`, skips the `prime_index` largest.
  PrimeField(std::size_t length, unsigned prime_index);

  std::int64_t get_prime() const { return static_cast<std::int64_t>(modulus_.prime); }
  simd::Modulus get_modulus() const { return modulus_; }

  double operator()(double number) const { return modulus_.reduce(number); }  ///< Centred on zero.
  double compute_inverse(double residue) const;

 private:
  simd::Modulus modulus_;
};

/// An incremental L D U factorization of independent equations, with column pivoting.
class ModularLu {
 public:
  ModularLu(const PrimeField& prime, std::size_t unknown_count);

  /// Takes one residue per unknown. Discards a dependent equation and returns false.
  bool add_equation(const double* residues);

  std::size_t get_rank() const { return rank_; }
  /// The unknown at each position. The first get_rank() are the pivots: the unknowns whose columns
  /// are not combinations of earlier columns.
  const std::vector<std::size_t>& get_permutation() const { return permutation_; }

  /// Replaces the zero-padded right-hand sides in `values` with the solution, in pivot order.
  void solve(double* values) const;

 private:
  PrimeField field_;
  std::size_t rank_ = 0;
  std::vector<std::size_t> permutation_;
  UnitTriangularMatrix<double> lower_transposed_;
  UnitTriangularMatrix<double> upper_;
  AlignedVector<double> inverse_pivots_;
  AlignedVector<double> equation_;
};

}  // namespace percert::inline linalg_module
