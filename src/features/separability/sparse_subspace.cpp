#include "features/separability/sparse_subspace.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "linalg/linear_system.hpp"
#include "numeric/integers.hpp"

namespace percert::inline separability_module {
namespace {

/// Returns the column basis of the matrix whose columns are the vectors at `selected_indices`.
ColumnBasis compute_block_column_basis(const std::vector<const SparseVector*>& vectors,
                                       const std::vector<std::size_t>& selected_indices,
                                       std::size_t dimension, const Control& control) {
  std::vector<std::vector<std::pair<std::size_t, const Integer*>>> rows(dimension);
  for (std::size_t j = 0; j < selected_indices.size(); ++j) {
    for (const auto& [i, value] : *vectors[selected_indices[j]]) rows[i].emplace_back(j, &value);
  }
  std::erase_if(rows, [](const auto& row) { return row.empty(); });
  const auto fill_row = [&](std::size_t i, std::vector<Integer>& row) {
    for (Integer& value : row) value = 0;
    for (const auto& [j, value] : rows[i]) row[j] = *value;
    make_coprime(row);
  };
  return compute_column_basis(rows.size(), selected_indices.size(), fill_row, control);
}

}  // namespace

Integer compute_sparse_dot(const SparseVector& left, const SparseVector& right) {
  Integer sum;
  auto right_entry = right.begin();
  for (const SparseEntry& entry : left) {
    while (right_entry != right.end() && right_entry->index < entry.index) ++right_entry;
    if (right_entry == right.end()) break;
    if (right_entry->index == entry.index) add_product(sum, entry.value, right_entry->value);
  }
  return sum;
}

void divide_sparse_by_gcd(SparseVector& vector) {
  Integer divisor;
  for (const SparseEntry& entry : vector) {
    mpz_gcd(get_mpz(divisor), get_mpz(divisor), get_mpz(entry.value));
    if (divisor == 1) return;
  }
  for (auto& [j, value] : vector) mpz_divexact(get_mpz(value), get_mpz(value), get_mpz(divisor));
}

SparseBasis make_unit_vectors(const std::vector<std::size_t>& indices) {
  SparseBasis basis;
  for (const std::size_t index : indices) basis.push_back({{index, 1}});
  return basis;
}

SparseVectors transpose_vectors(const SparseVectors& vectors, std::size_t dimension) {
  SparseVectors result(dimension);
  for (std::size_t j = 0; j < vectors.size(); ++j) {
    for (const SparseEntry& entry : vectors[j]) result[entry.index].push_back({j, entry.value});
  }
  return result;
}

SparseVector combine_vectors(const SparseVectors& vectors, const SparseVector& coefficients) {
  std::map<std::size_t, Integer> sums;
  for (const auto& [i, factor] : coefficients) {
    for (const auto& [j, value] : vectors[i]) add_product(sums[j], factor, value);
  }
  SparseVector sum;
  for (auto& [index, value] : sums) {
    if (!value.is_zero()) sum.push_back({index, std::move(value)});
  }
  return sum;
}

// The solver's memory is quadratic in its column count, so many short vectors are processed in
// blocks, each preceded by the independent vectors found so far.
SparseBasis find_dependences(const std::vector<const SparseVector*>& vectors, std::size_t dimension,
                             const Control& control) {
  SparseBasis dependences;
  std::vector<std::size_t> block;
  for (std::size_t index = 0; index < vectors.size();) {
    for (; index < vectors.size() && block.size() < 2 * dimension + 32; ++index) {
      vectors[index]->empty() ? dependences.push_back({{index, 1}}) : block.push_back(index);
    }
    if (block.empty()) break;
    ColumnBasis columns = compute_block_column_basis(vectors, block, dimension, control);
    for (ColumnRelation& relation : columns.relations) {
      SparseVector& coefficients = dependences.emplace_back();
      coefficients.reserve(relation.terms.size() + 1);
      for (ColumnRelation::Term& term : relation.terms) {
        term.factor.backend().negate();
        coefficients.push_back({block[term.column], std::move(term.factor)});
      }
      coefficients.push_back({block[relation.column], std::move(relation.denominator)});
    }
    for (std::size_t& column : columns.pivot_columns) column = block[column];
    block = std::move(columns.pivot_columns);
  }
  std::ranges::sort(dependences, {},
                    [](const auto& coefficients) { return coefficients.back().index; });
  return dependences;
}

SparseBasis find_dependences(const SparseVectors& vectors, std::size_t dimension,
                             const Control& control) {
  std::vector<const SparseVector*> pointers;
  pointers.reserve(vectors.size());
  for (const SparseVector& vector : vectors) pointers.push_back(&vector);
  return find_dependences(pointers, dimension, control);
}

SparseBasis restrict_subspace(const SparseBasis& basis, const SparseVectors& rows,
                              const Control& control) {
  auto subspace = find_dependences(transpose_vectors(rows, basis.size()), rows.size(), control);
  for (SparseVector& vector : subspace) {
    control.throw_if_stopped();
    vector = combine_vectors(basis, vector);
    divide_sparse_by_gcd(vector);
  }
  return subspace;
}

}  // namespace percert::inline separability_module
