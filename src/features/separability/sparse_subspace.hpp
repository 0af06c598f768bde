// Sparse integer vectors and their subspaces, for facial reduction.
#pragma once

#include <vector>

#include "percert/core/control.hpp"
#include "percert/core/sparse_vector.hpp"

namespace percert::inline separability_module {

using SparseVectors = std::vector<SparseVector>;

using SparseBasis = SparseVectors;  ///< Vectors whose last non-zero indices are ascending.

Integer compute_sparse_dot(const SparseVector& left, const SparseVector& right);

void divide_sparse_by_gcd(SparseVector& vector);

SparseBasis make_unit_vectors(const std::vector<std::size_t>& indices);

/// Entry i of vector j becomes entry j of vector i, for i < `dimension`.
SparseVectors transpose_vectors(const SparseVectors& vectors, std::size_t dimension);

/// Returns the sum of coefficients[i] * vectors[i].
SparseVector combine_vectors(const SparseVectors& vectors, const SparseVector& coefficients);

/// For each vector that depends on earlier ones, returns the coprime factors of its dependence with
/// the independent earlier vectors. Its own factor is positive.
SparseBasis find_dependences(const std::vector<const SparseVector*>& vectors, std::size_t dimension,
                             const Control& control);
SparseBasis find_dependences(const SparseVectors& vectors, std::size_t dimension,
                             const Control& control);

/// Returns the subspace of `basis` orthogonal to `rows`, which are in basis coordinates.
SparseBasis restrict_subspace(const SparseBasis& basis, const SparseVectors& rows,
                              const Control& control);

}  // namespace percert::inline separability_module
