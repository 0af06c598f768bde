/// @file
/// Exact decision of linear separability.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "percert/core/control.hpp"
#include "percert/function.hpp"
#include "percert/model/dataset.hpp"

namespace percert::inline separability_module {

/// A row with its multiplier in a linear combination.
struct ConflictRow {
  std::size_t row;     ///< Zero-based row index; Dataset::row_number gives the input row number.
  Integer multiplier;  ///< The row's multiplier.

  bool operator==(const ConflictRow&) const = default;  ///< Compares both members.
};

/// An infeasibility (Farkas) certificate: rows, in ascending order, whose positive multipliers
/// define a common point of the convex hulls of both classes.
using Conflict = std::vector<ConflictRow>;

/// The answer to a separability question.
enum class Verdict : std::uint8_t {
  separable,      ///< A separating hyperplane exists.
  not_separable,  ///< A conflict exists.
  undecided       ///< A limit was reached.
};

/// The solver backend.
enum class Backend : std::uint8_t {
  native,  ///< Floating-point search with exact verification.
  z3       ///< The Z3 SMT solver.
};

/// The method that found the result. Every result is verified in exact arithmetic.
enum class SeparabilityMethod : std::uint8_t {
  one_class,   ///< All rows have the same label.
  doubles,     ///< The nearest-point method in double precision.
  digits_56,   ///< The nearest-point method with 56 decimal digits.
  digits_300,  ///< The nearest-point method with 300 decimal digits.
  simplex,     ///< The exact simplex method.
  z3,          ///< The Z3 SMT solver.
  unateness    ///< The Boolean function is not unate.
};

/// Returns the JSON value of `verdict`.
std::string_view to_string(Verdict verdict);
/// Returns the JSON value of `method`.
std::string_view to_string(SeparabilityMethod method);

/// The admissible hyperplanes. Except with `ties_negative`, no row may lie on the hyperplane.
enum class HyperplaneConstraint : std::uint8_t {
  unconstrained,   ///< Any threshold.
  through_origin,  ///< The threshold is 0.
  /// The threshold is 0, and rows of class 0 may lie on the hyperplane, as in training.
  ties_negative
};

/// Options of decide_separability().
struct SeparabilityOptions {
  Backend backend = Backend::native;  ///< The solver backend.
  bool max_margin = false;  ///< Find the maximum-margin hyperplane of two separable classes.
  /// The admissible hyperplanes.
  HyperplaneConstraint constraint = HyperplaneConstraint::unconstrained;
};

/// The maximum margin with its optimality certificate.
struct MaxMargin {
  Rational squared;  ///< Squared Euclidean distance from the hyperplane to its nearest rows.
  /// Support vectors in ascending order. The multipliers define a convex combination of each class,
  /// and these are two margins apart. Through the origin they define one convex combination of the
  /// signed rows y x, one margin from the origin.
  std::vector<ConflictRow> support;
};

/// The result of decide_separability().
struct Separability {
  Verdict verdict = Verdict::undecided;  ///< Whether the classes are linearly separable.
  SeparabilityMethod method = SeparabilityMethod::doubles;  ///< The method that found the result.
  /// The admissible hyperplanes. Through the origin, a conflict has at most d + 1 rows for d
  /// features, and the classes' weighted sums are equal, though their multiplier totals may differ.
  HyperplaneConstraint constraint = HyperplaneConstraint::unconstrained;

  /// If separable: weights . x is above `threshold` for positive rows, and below for the others.
  std::vector<Integer> weights;
  Integer threshold;                ///< The threshold of the separator.
  std::optional<MaxMargin> margin;  ///< Set if requested and found; `weights` then attain it.

  Conflict conflict;  ///< If not separable: irreducible, at most d + 2 rows, coprime multipliers.

  std::optional<StopReason> stopped;  ///< The limit that left the verdict or margin undecided.
  /// If undecided: the largest number of rows that one hyperplane was found to classify correctly.
  std::size_t separated_row_count = 0;
};

/// Decides whether a hyperplane separates the two classes. Throws InputError if `labels` lacks a 0
/// or 1 for each row, or if `options` combine a maximum margin with ties.
Separability decide_separability(const Matrix& features, const Labels& labels,
                                 const SeparabilityOptions& options = {},
                                 const Control& control = {});

/// Returns one result per target of `data`.
std::vector<Separability> decide_separability(const Dataset& data,
                                              const SeparabilityOptions& options = {},
                                              const Control& control = {});

/// Returns one result per output of a tabulated `function`, without materializing its rows. A row
/// index is the binary value of the input.
std::vector<Separability> decide_separability(const BooleanFunction& function,
                                              const SeparabilityOptions& options = {},
                                              const Control& control = {});

}  // namespace percert::inline separability_module
