// Finds the null space by row generation. Start from the full coefficient space and restrict it to
// the null space of a few independent rows. That subspace is usually small and sparse, so a pass
// over all rows is fast: it confirms the subspace or finds rows that restrict it further.
#include "features/diagnosis/design_matrix.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "features/separability/column_orthogonalization.hpp"
#include "linalg/modular_lu.hpp"
#include "matrix/select_rows.hpp"
#include "numeric/integers.hpp"
#include "support/message.hpp"

namespace percert::inline diagnosis_module {
namespace {

/// Selects vectors that are independent modulo a prime, and therefore over the rationals.
class IncrementalModularRank {
 public:
  /// Each `attempt` uses a different prime.
  IncrementalModularRank(std::size_t dimension, unsigned attempt)
      : field_(dimension, attempt), factorization_(field_, dimension), residues_(dimension) {}

  /// Returns whether `vector` increased the rank.
  bool add_vector(const SparseVector& vector) {
    std::ranges::fill(residues_, 0);
    const auto modulus = static_cast<unsigned long>(get_modulus());
    for (const auto& [index, value] : vector)
      residues_[index] = field_(static_cast<double>(mpz_fdiv_ui(get_mpz(value), modulus)));
    return factorization_.add_equation(residues_.data());
  }

  bool is_full_rank() const { return factorization_.get_rank() == residues_.size(); }
  std::int64_t get_modulus() const { return field_.get_prime(); }

 private:
  PrimeField field_;
  ModularLu factorization_;
  std::vector<double> residues_;
};

/// Once the rank equals the row count, all later columns are aliased.
std::size_t count_candidate_coefficients(const MatrixStorage& storage, const Control& control) {
  const std::size_t coefficient_count = storage.columns.size() + 1;
  const std::size_t max_count = std::min(coefficient_count, limits::diagnosis_coefficients);
  if (storage.row_count == 0)
    throw_input_error(ErrorCode::missing_value, "a diagnosis needs at least one row");
  if (storage.row_count < coefficient_count && storage.row_count <= max_count) {
    const RowProjection projection(storage, make_unit_vectors(make_row_range(max_count)));
    SparseVectors rows;
    for (std::size_t row = 0; row < storage.row_count; ++row) {
      control.throw_if_stopped();
      rows.push_back(projection(row).values);
    }
    IncrementalModularRank rank(storage.row_count, 0);
    const SparseVectors columns = transpose_vectors(rows, max_count);
    for (std::size_t prefix_length = 1; prefix_length <= max_count; ++prefix_length) {
      control.throw_if_stopped();
      if (rank.add_vector(columns[prefix_length - 1]) && rank.is_full_rank()) return prefix_length;
    }
  }
  if (coefficient_count == max_count) return coefficient_count;
  throw_input_error(ErrorCode::limit_exceeded,
                    "the model has {} coefficients; the limit is {}. Select columns with {} or {}",
                    fmt::group_digits(coefficient_count), fmt::group_digits(max_count),
                    OptionReference{"features"}, OptionReference{"ignore"});
}

}  // namespace

DesignMatrix::DesignMatrix(const MatrixStorage& matrix, const Control& control)
    : storage(matrix),
      estimable_indices(make_row_range(count_candidate_coefficients(matrix, control))) {
  aliases = make_unit_vectors(estimable_indices);
  for (unsigned iteration = 0; !aliases.empty(); ++iteration) {
    const std::size_t max_sample_size = iteration > 0 ? SIZE_MAX : 8 * estimable_indices.size();
    const std::size_t sample_size = std::min(storage.row_count, max_sample_size);
    const RowProjection projection(storage, aliases);
    IncrementalModularRank rank(aliases.size(), iteration);
    SparseVectors independent_rows;
    bool is_confirmed = sample_size == storage.row_count;
    for (std::size_t i = 0; i < sample_size && !rank.is_full_rank(); ++i) {
      if (i % 64 == 0) control.throw_if_stopped([] { return "looking for aliased columns"; });
      const std::size_t row = i * storage.row_count / sample_size;
      SparseVector values = projection(row).values;
      if (values.empty()) continue;
      is_confirmed = false;
      if (!rank.add_vector(values)) continue;
      independent_rows.push_back(std::move(values));
      spanning_rows.push_back(row);
    }
    if (is_confirmed) break;
    aliases =
        rank.is_full_rank() ? SparseBasis() : restrict_subspace(aliases, independent_rows, control);
  }
  for (const SparseVector& alias : aliases) std::erase(estimable_indices, alias.back().index);
}

SparseBasis DesignMatrix::make_centered_basis() const {
  SparseBasis basis = make_unit_vectors(estimable_indices);
  for (std::size_t i = 1; i < estimable_indices.size(); ++i) {
    const ColumnScale& column = storage.columns[estimable_indices[i] - 1];
    if (column.min_value <= 0 && column.max_value >= 0) continue;
    basis[i].insert(basis[i].begin(), {0, -std::midpoint(column.min_value, column.max_value)});
  }
  return basis;
}

std::optional<SparseBasis> DesignMatrix::make_orthogonalized_basis(const RowIndices& rows,
                                                                   const Control& control) const {
  const ColumnOrthogonalization orthogonalization(storage, rows, control);
  std::optional<SparseBasis> basis;
  for (const auto [i, column] : std::views::enumerate(orthogonalization.get_replaced_columns())) {
    SparseVector vector = orthogonalization.get_combination(i);
    std::erase_if(vector, [&](const SparseEntry& entry) {
      return !std::ranges::binary_search(estimable_indices, entry.index);
    });
    if (vector.empty() || vector.back().index != column + 1) continue;
    if (!basis) basis = make_centered_basis();
    divide_sparse_by_gcd(vector);
    const auto position = std::ranges::lower_bound(estimable_indices, column + 1);
    (*basis)[position - estimable_indices.begin()] = std::move(vector);
  }
  return basis;
}

// The checker uses the original units, so the prime must not divide any column step or row scale.
void DesignMatrix::prove_rank(const RowIndices& first_rows, DiagnosisProof& proof,
                              const Control& control) const {
  const RowProjection projection(storage, make_unit_vectors(estimable_indices));
  for (unsigned attempt = 0;; ++attempt) {
    IncrementalModularRank rank(estimable_indices.size(), attempt);
    const auto is_zero_mod_p = [&](const auto& value) { return value % rank.get_modulus() == 0; };
    const auto increases_rank = [&](std::size_t row) {
      control.throw_if_stopped();
      const ScaledRow scaled_row = projection(row);
      return !is_zero_mod_p(scaled_row.scale) && rank.add_vector(scaled_row.values);
    };
    if (is_zero_mod_p(storage.denominator) ||
        std::ranges::any_of(storage.columns, is_zero_mod_p, &ColumnScale::step) ||
        !std::ranges::all_of(first_rows, increases_rank)) {
      continue;
    }
    proof.modulus = rank.get_modulus();
    proof.independent_rows = first_rows;
    for (const std::size_t row : spanning_rows) {
      if (!rank.is_full_rank() && increases_rank(row)) proof.independent_rows.push_back(row);
    }
    if (rank.is_full_rank()) return;
  }
}

}  // namespace percert::inline diagnosis_module
