// The named properties of a Boolean function. Each is one entry of the table in properties.cpp.
#pragma once

#include "percert/conjecture.hpp"

namespace percert::inline conjecture_module {

/// A function with the facts that its enumeration has already established.
struct EnumeratedFunction {
  TruthTable table;
  std::optional<bool> is_threshold = {};
  bool is_known_two_asummable = false;
};

using PropertyResult = std::optional<std::int64_t>;  ///< 0 or 1 if Boolean; nullopt if undefined.

struct FunctionProperty {
  std::string_view name;
  bool is_boolean;
  Invariance invariance;
  /// Throws UndecidedProperty or Stopped.
  PropertyResult (*compute_value)(PropertyEvaluator& evaluator, std::uint64_t argument);
  /// The trait that a function has if the property is true or, if numeric, defined.
  std::optional<Trait> implied_trait = {};
  PropertyProof (*prove_value)(PropertyEvaluator& evaluator) = nullptr;
  std::string_view undefined_reason = {};
  std::uint64_t min_implying_argument = 0;  ///< For `implied_trait`; 0 if it takes no argument.

  bool takes_argument() const { return min_implying_argument > 0; }
  bool uses_training() const;
};

/// Returns `result`, or throws Stopped if a limit interrupted it.
template <class Result>
Result require_complete(Result result) {
  if (result.stopped) throw Stopped(*result.stopped);
  return result;
}

const FunctionProperty* find_property(std::string_view name);
std::string format_unknown_property_error(std::string_view name);

class PropertyEvaluator {
 public:
  PropertyEvaluator(const EnumeratedFunction& candidate, const RefuteOptions& options,
                    const Control& run_control)
      : function(candidate), control(run_control), options_(options) {}

  const EnumeratedFunction& function;
  const TruthTable& table = function.table;
  const Control& control;

  BooleanFunction make_function() const { return function_of({table}); }
  /// Computes the value on first use and caches it.
  PropertyResult evaluate_property(const FunctionProperty& property, std::uint64_t argument = 0);
  bool has_trait(Trait trait);

  std::vector<PropertyValue> get_evaluated_properties(bool include_proofs);

  /// Cached results that several properties share.
  const Separability& get_separability();
  const TrainingReport& get_training();

 private:
  struct CacheEntry {
    const FunctionProperty* property;
    std::uint64_t argument;
    PropertyResult value;
    std::optional<UndecidedProperty> undecided_error;
  };

  const RefuteOptions& options_;
  std::vector<CacheEntry> cache_;
  std::optional<Separability> separability_;
  std::optional<TrainingReport> training_;
};

}  // namespace percert::inline conjecture_module
