/// @file
/// Finds a small set of rows whose removal makes a sample separable.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "percert/separability.hpp"

namespace percert::inline repair_module {

/// A row that a repair removes.
struct RemovedRow {
  std::size_t row;         ///< Zero-based row index.
  Conflict conflict = {};  ///< A conflict of this row with retained rows; empty only after a limit.
};

/// The result of find_repair().
struct Repair {
  Verdict verdict = Verdict::undecided;  ///< For all rows. If undecided, other members are empty.
  /// The admissible hyperplanes.
  HyperplaneConstraint constraint = HyperplaneConstraint::unconstrained;
  std::vector<RemovedRow> removed_rows;  ///< The removed rows in ascending order.
  std::vector<Integer> weights;          ///< Weights of a separator of the retained rows.
  Integer threshold;                     ///< Threshold of that separator.
  /// Disjoint conflicts. Every repair removes a row of each, so their count is a lower bound.
  std::vector<Conflict> disjoint_conflicts;
  std::optional<StopReason> stopped;  ///< The limit that was reached, if any.

  /// Returns whether the repair is proven to have minimum size.
  bool is_minimum() const;
  /// Returns whether it is proven that no removed row can be restored.
  bool is_irredundant() const;
};

/// Computes a repair and a lower bound on its size; at a limit, the best found so far. Throws
/// InputError as decide_separability does, and if `options` select Z3, a maximum margin or ties.
Repair find_repair(const Matrix& features, const Labels& labels,
                   const SeparabilityOptions& options = {}, const Control& control = {});
/// Returns one result per target of `data`.
std::vector<Repair> find_repair(const Dataset& data, const SeparabilityOptions& options = {},
                                const Control& control = {});

}  // namespace percert::inline repair_module
