// Computation and exact verification of conflicts.
#pragma once

#include <optional>
#include <ranges>

#include "matrix/scorer.hpp"
#include "model/labeled_matrix_view.hpp"
#include "percert/separability.hpp"

namespace percert::inline separability_module {

/// If the signed `rows` have exactly one linear dependence, returns its non-zero multipliers as an
/// irreducible candidate for is_conflict().
std::optional<Conflict> solve_conflict_multipliers(const LabeledMatrixView& sample, RowIndices rows,
                                                   const Control& control);

inline RowIndices get_conflict_rows(const Conflict& conflict) {
  return conflict | std::views::transform(&ConflictRow::row) | std::ranges::to<RowIndices>();
}

/// Returns one hash per row; rows with equal features have equal hashes.
std::vector<std::int64_t> hash_points(const LabeledMatrixView& sample, const Control& control);

/// Returns two rows with equal hashes and opposite labels, as a candidate for is_conflict().
std::optional<Conflict> find_duplicate_conflict(const LabeledMatrixView& sample,
                                                const Control& control);

/// Returns the sum of multiplier * y * x over `rows`.
std::vector<Rational> compute_signed_sum(const LabeledMatrixView& sample, const Conflict& rows);

/// Returns whether the multipliers are positive and the weighted signed rows sum to exactly zero.
bool is_conflict(const LabeledMatrixView& sample, const Conflict& conflict);

}  // namespace percert::inline separability_module
