/// @file
/// Multiclass separability: one-vs-one, or jointly by a linear machine.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "percert/model/network.hpp"
#include "percert/separability.hpp"

namespace percert::inline multiclass_module {

/// A view of a dataset, which must outlive it. Class k is the positive class of target k.
struct ClassPartition {
  /// Throws InputError unless the targets are the classes of one label column.
  explicit ClassPartition(const Dataset& dataset);

  const Dataset& data;                               ///< The underlying dataset.
  std::vector<std::size_t> row_classes;              ///< The class index of each row.
  std::vector<std::vector<std::size_t>> class_rows;  ///< The row indices of each class.
};

/// The separability of two classes.
struct ClassPair {
  std::size_t negative_class;  ///< Index of the class with label 0.
  std::size_t positive_class;  ///< Index of the class with label 1.
  Separability result;  ///< For the rows of both classes; row indices refer to the full dataset.
};

/// Decides the pairs (0, 1), (0, 2), ..., (1, 2), ...; the second class is the positive one.
std::vector<ClassPair> decide_pairs(const ClassPartition& classes,
                                    const SeparabilityOptions& options = {},
                                    const Control& control = {});

/// The constraint that the class of `row` scores higher than `competing_class`.
struct ClassConstraint {
  std::size_t row;              ///< Zero-based row index.
  std::size_t competing_class;  ///< Index of a class other than that of `row`.
  Integer multiplier;           ///< Positive Farkas multiplier.
};

/// The result of decide_jointly().
struct JointSeparability {
  Verdict verdict = Verdict::undecided;  ///< Whether a linear machine separates the classes.
  /// The admissible hyperplanes.
  HyperplaneConstraint constraint = HyperplaneConstraint::unconstrained;
  Network linear_machine;  ///< If separable: integer argmax network, strictly correct on each row.
  /// If not: constraints whose score differences, times coprime multipliers, always sum to 0.
  std::vector<ClassConstraint> conflict;
  std::optional<StopReason> stopped;  ///< The limit that was reached, if any.
};

/// Searches for a linear machine. Throws InputError if `options` select a maximum margin or ties.
JointSeparability decide_jointly(const ClassPartition& classes,
                                 const SeparabilityOptions& options = {},
                                 const Control& control = {});

}  // namespace percert::inline multiclass_module
