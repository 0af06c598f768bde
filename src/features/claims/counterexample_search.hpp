// The methods that establish a counterexample to a claim. No other code sets a claim's verdict.
#pragma once

#include "features/theorems/checks.hpp"
#include "percert/claims.hpp"

namespace percert::inline claims_module {

struct ClaimViolation {
  std::string description;
  std::vector<NamedNumber> numbers = {};
};

using Violation = std::optional<ClaimViolation>;  ///< nullopt if the claim holds or does not apply.

struct UndecidedCase : std::exception {};  ///< Thrown by an undecided ViolationPredicate.

struct CounterexampleSearch {
  static constexpr std::uint64_t max_epochs = 10'000;

  TextbookClaim& claim;
  std::uint64_t seed;
  const Control& control;

  /// Without a `violation` the claim stays undecided.
  void record_witness(WitnessKind kind, std::optional<SmallSample> sample, Violation violation);

  /// These throw Stopped or UndecidedCase instead of returning an undecided result.
  Training train_perceptron(const SmallSample& sample, TrainingOptions options = {}) const;
  std::optional<Unit> find_separator(const SmallSample& sample) const;

  Labels compute_outputs(const Unit& unit, const SmallSample& sample) const {
    return evaluate(network_of(unit), sample.features(), control).at(0);
  }
  std::size_t count_errors(const Unit& unit, const SmallSample& sample) const {
    return count_differences(sample.labels, compute_outputs(unit, sample));
  }
  ScoreStatistics get_statistics(const Unit& unit, const SmallSample& sample) const {
    return compute_statistics({sample.features(), sample.labels}, unit, control).value();
  }
};

using ViolationPredicate = Violation (*)(const CounterexampleSearch&, const SmallSample&);
using ClaimSearch = std::function<void(CounterexampleSearch&)>;

/// `conditions` is appended to the description of the space.
ClaimSearch make_sample_search(ViolationPredicate predicate, const SampleSpace& space,
                               const char* conditions = "", bool is_order_dependent = true);
/// Searches all truth tables of 1 to 3 inputs, ordered by input count and then by hex value.
ClaimSearch make_function_search(ViolationPredicate predicate, const char* conditions = "");

struct ClaimDefinition {
  const char* name;
  const char* statement;
  const char* correct_statement;
  ClaimSearch run_search;
};

std::vector<ClaimDefinition> get_unit_claims();
std::vector<ClaimDefinition> get_training_claims();
std::vector<ClaimDefinition> get_network_claims();
std::vector<ClaimDefinition> get_gradient_claims();

/// Requires that `run` has a cycle.
ClaimViolation describe_cycle(const TrainingTermination& run, const std::string& details);

/// Returns all binary inputs in truth-table order, labeled with the bits of `table`.
SmallSample make_truth_table_sample(std::size_t input_count, std::uint64_t table = 0);

}  // namespace percert::inline claims_module
