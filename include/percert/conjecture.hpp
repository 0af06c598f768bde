/// @file
/// Counterexample search over Boolean functions; see docs/reference/refute.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "percert/integerize.hpp"
#include "percert/order.hpp"
#include "percert/search_verdict.hpp"
#include "percert/training.hpp"
#include "percert/two_layer.hpp"

namespace percert::inline conjecture_module {

/// A property exceeded its budget. Unless the predicate catches this, the function is undecided.
class UndecidedProperty : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class PropertyEvaluator;

/// The function passed to a predicate. Its properties are computed lazily.
class Candidate {
 public:
  /// Wraps `evaluator`, which must outlive the candidate.
  explicit Candidate(PropertyEvaluator& evaluator) : evaluator_(evaluator) {}

  /// Returns the function's truth table.
  const TruthTable& table() const;
  /// Evaluates a Boolean property, such as is("threshold") or is("asummable", 2). Throws InputError
  /// for an unknown `property`, UndecidedProperty, and Stopped.
  bool is(std::string_view property, std::uint64_t argument = 0) const;
  /// Evaluates a numeric property, such as number("order"); nullopt if undefined. Throws like is().
  std::optional<std::int64_t> number(std::string_view property) const;

  /// Returns the underlying evaluator, for parsed conjectures.
  PropertyEvaluator& get_evaluator() const { return evaluator_; }

 private:
  PropertyEvaluator& evaluator_;
};

/// A class of functions to which the search can be restricted.
enum class Trait : std::uint8_t {
  symmetric,      ///< Invariant under permutation of inputs.
  self_dual,      ///< f(NOT x) = NOT f(x).
  unate,          ///< Monotone after negating some inputs.
  monotone,       ///< Non-decreasing in every input.
  regular,        ///< Monotone, with inputs totally ordered by desirability.
  two_asummable,  ///< No two true points have the same sum as two false points.
  threshold       ///< Linearly separable.
};

/// The input transformations under which a predicate is invariant.
enum class Invariance : std::uint8_t {
  none,                     ///< No invariance.
  permutation,              ///< Permutation of inputs.
  permutation_and_negation  ///< Permutation and negation of inputs.
};

/// The statement that `holds` is true for every function that has all `traits`.
struct Conjecture {
  std::string text;                             ///< The statement as shown in reports.
  std::function<bool(const Candidate&)> holds;  ///< The predicate.
  std::vector<Trait> traits = {};  ///< `holds` is evaluated only on functions with these traits.
  /// Guaranteed by the caller; the search relies on it to skip equivalent functions.
  Invariance invariance = Invariance::none;
  /// Whether `holds` is thread-safe. If false, only the calling thread calls it.
  bool concurrent = false;
  bool uses_training = true;  ///< False if `holds` is known not to depend on the training options.
};

/// Parses `text` and infers its traits and invariance. Throws InputError with the position.
Conjecture parse_conjecture(std::string_view text);

/// Options of refute().
struct RefuteOptions {
  std::size_t inputs = 4;  ///< The maximum number of inputs; the search starts at 1.
  std::uint64_t max_functions = 100'000'000;  ///< A space with a larger size bound is sampled.
  std::uint64_t sample_count = 10'000;        ///< The number of random functions per sampled space.
  std::uint64_t seed = 0;                     ///< The seed for sampling.
  TieRule ties = TieRule::negative;    ///< For the properties `updates`, `epochs` and `period`.
  std::uint64_t max_epochs = 100'000;  ///< The epoch limit of each training run.
};

/// Search statistics for one number of inputs.
struct SearchedSpace {
  std::size_t input_count = 0;       ///< The number of inputs.
  bool is_enumerated = false;        ///< Whether the functions were enumerated rather than sampled.
  bool is_exhausted = false;         ///< Whether the conjecture was verified for the entire space.
  std::uint64_t function_count = 0;  ///< The number of functions evaluated.
  std::uint64_t undecided_count = 0;  ///< The number of those that were undecided.
};

/// The solver result that proves a property's value.
using PropertyProof =
    std::variant<Separability, OrderResult, TwoLayerNetwork, TrainingReport, Integerization>;

/// The value of one property of a counterexample.
struct PropertyValue {
  std::string name;                    ///< Such as "order" or "asummable(2)".
  bool is_boolean = false;             ///< Whether the property is Boolean rather than numeric.
  std::optional<std::int64_t> value;   ///< 0 or 1 if Boolean; absent if undefined or undecided.
  bool is_undecided = false;           ///< Whether the property exceeded its budget.
  std::string missing_reason;          ///< Why `value` is absent.
  std::optional<PropertyProof> proof;  ///< Absent for properties without a certificate kind.
};

/// A function for which the conjecture is false.
struct Counterexample {
  TruthTable table;                ///< The function.
  bool has_fewest_inputs = false;  ///< Whether the conjecture is known to hold for fewer inputs.
  std::vector<PropertyValue> properties;  ///< The properties that the predicate evaluated.
};

/// The result of refute().
struct Refutation {
  SearchVerdict verdict = SearchVerdict::undecided;  ///< The outcome.
  std::string conjecture;                            ///< Conjecture::text.
  RefuteOptions options;                             ///< The options of the search.
  std::string search_space;  ///< Such as "monotone threshold functions, up to permuting inputs".
  std::vector<SearchedSpace> searched_spaces = {};    ///< One entry for each number of inputs.
  std::optional<Counterexample> counterexample = {};  ///< Set if `verdict` is `refuted`.
  std::string first_undecided_reason = {};  ///< The first undecided function and why, or empty.
  /// The limit that interrupted the search or, with a counterexample, its shrinking or proofs.
  std::optional<StopReason> stopped = {};
};

/// Searches for a counterexample to `conjecture`. Throws InputError for out-of-range `options`, and
/// propagates exceptions from the predicate.
Refutation refute(const Conjecture& conjecture, const RefuteOptions& options = {},
                  const Control& control = {});

}  // namespace percert::inline conjecture_module
