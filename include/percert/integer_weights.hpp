/// @file
/// Integer weights of a single threshold unit, with proofs of minimality.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "percert/model/truth_table.hpp"
#include "percert/separability.hpp"

namespace percert::inline integerize_module {

/// The norm of the weights to minimize. It excludes the threshold.
enum class Minimize : std::uint8_t {
  sum,  ///< The sum of absolute weights (L1 norm).
  max,  ///< The largest absolute weight (maximum norm).
};

/// The verdict of a search for integer weights.
enum class IntegerVerdict : std::uint8_t {
  found,          ///< The weights preserve every decision.
  not_separable,  ///< No real weights exist.
  too_few_bits,   ///< Integer weights exist, but none of the requested bit width.
  undecided,      ///< A limit was reached.
};

/// Returns the JSON value of `objective`.
std::string_view to_string(Minimize objective);
/// Returns the JSON value of `verdict`.
std::string_view to_string(IntegerVerdict verdict);

/// A constraint on the weights and the threshold, with its dual multiplier.
struct BoundTerm {
  /// The origin of the constraint.
  enum class Kind : std::uint8_t {
    row,    ///< Row `index` is classified correctly.
    split,  ///< The branching constraint at zero-based depth `index` on the path to this leaf.
    order,  ///< Input `index` weighs at least as much as the symmetric input `second_index`.
  };

  Kind kind;                 ///< The origin of the constraint.
  std::size_t index;         ///< A row index, a depth or an input index; see Kind.
  std::size_t second_index;  ///< The second input of an `order` constraint.
  Integer multiplier;        ///< The dual multiplier.
};

/// A node of a branch-and-bound tree. An inner node branches on whether the product of
/// `linear_form` with the weights and the threshold is at most `upper_bound`.
struct BoundNode {
  std::vector<std::int64_t> linear_form;  ///< The branching form; empty in a leaf.
  Integer upper_bound;                    ///< The right-hand side of the first branch.
  std::vector<BoundTerm> terms;  ///< In a leaf, constraints whose sum bounds the objective.
};

/// A proof that no integer weights have an objective below `bound`.
struct BoundProof {
  Integer bound;                ///< The proven lower bound.
  std::vector<BoundNode> tree;  ///< The nodes in preorder. Empty if `bound` is 0.
};

/// The intermediate values of the constructive proof of the integrality theorem.
struct IntegralitySteps {
  std::vector<std::string> source_parameters;  ///< The original weights, then the threshold.
  /// S0 (maximum score with output 0) and S1 (minimum with output 1); absent for an empty class.
  std::array<std::optional<Rational>, 2> extreme_scores;
  Rational error_bound;  ///< Of `extreme_scores` and `threshold`; 0 for rational weights.
  Rational threshold;    ///< The threshold that the construction uses.
  bool is_threshold_adjusted = false;  ///< Whether `threshold` differs from the original.
  /// The minimum distance of a score from the threshold; a lower bound on it with irrational
  /// weights. For a linear machine, half the minimum score margin.
  Rational tolerance;
  Rational max_input_norm;  ///< The maximum L1 norm of a row; for binary inputs, their number.
  Rational delta;           ///< The approximation radius: tolerance / (1 + max_input_norm).
  std::vector<Rational> approximations;  ///< Simplest fraction closer than `delta`, per parameter.
  Integer multiplier;                    ///< The least common denominator of `approximations`.
};

/// The result of a search for the integer weights of one unit.
struct IntegerWeights {
  IntegerVerdict verdict = IntegerVerdict::undecided;  ///< The verdict.
  /// Weights that preserve the decisions; wider than requested if the verdict is `too_few_bits`.
  std::vector<Integer> weights;
  Integer threshold;    ///< The threshold.
  Integer objective;    ///< The objective value of `weights`.
  Integer lower_bound;  ///< A lower bound on the objective of all valid integer weights.
  BoundProof proof;     ///< Proves `lower_bound`, or less if not requested or over its size limit.
  std::optional<IntegralitySteps> steps;  ///< Present for the method `proof`.

  /// The zero-based irrelevant inputs (dummy players), for a function on all binary inputs.
  std::vector<std::size_t> dummies;
  /// The classes of two or more relevant inputs that are symmetric after negating those with
  /// negative weights, for a function on all binary inputs.
  std::vector<std::vector<std::size_t>> types;

  Conflict conflict;  ///< The infeasibility certificate, with the verdict `not_separable`.
  std::optional<StopReason> stopped;  ///< The limit that left the verdict or minimality open.

  /// Returns whether the weights are proven minimal.
  bool is_optimal() const { return verdict == IntegerVerdict::found && lower_bound == objective; }
  /// Returns whether the absolute weights are equal within each of `types` and within `dummies`.
  bool preserves_types() const;
};

/// The options of least_weights().
struct MinimalWeightsOptions {
  Minimize minimize = Minimize::sum;  ///< The objective.
  bool preserve_types = false;        ///< Equalize the weights of symmetric inputs.
  /// Whether to fill in `proof` and `conflict`, which disables the fast path for up to ten inputs.
  bool record_proof = false;
};

/// Finds minimal integer weights of `function`, or decides that it is not a threshold function.
IntegerWeights least_weights(const TruthTable& function, const MinimalWeightsOptions& options = {},
                             const Control& control = {});

}  // namespace percert::inline integerize_module
