#include <algorithm>

#include "features/conjecture/properties.hpp"
#include "support/message.hpp"

namespace percert::inline conjecture_module {
namespace {

const FunctionProperty& require_property(std::string_view name, bool is_boolean,
                                         std::uint64_t argument) {
  using enum ErrorCode;
  const FunctionProperty* const property = find_property(name);
  if (property == nullptr) throw InputError(unknown_name, format_unknown_property_error(name));
  if (property->is_boolean != is_boolean) {
    throw_input_error(invalid_value, "{} is not {}", name, is_boolean ? "Boolean" : "numeric");
  }
  if (property->takes_argument() != (argument > 0)) {
    throw_input_error(invalid_value, "{} takes {}", name,
                      argument > 0 ? "no argument" : "a positive argument");
  }
  return *property;
}

}  // namespace

PropertyResult PropertyEvaluator::evaluate_property(const FunctionProperty& property,
                                                    std::uint64_t argument) {
  auto entry = std::ranges::find_if(cache_, [&](const CacheEntry& cache_entry) {
    return cache_entry.property == &property && cache_entry.argument == argument;
  });
  if (entry == cache_.end()) {
    CacheEntry new_entry{&property, argument, {}, {}};
    try {
      new_entry.value = property.compute_value(*this, argument);
    } catch (const UndecidedProperty& error) {
      new_entry.undecided_error = error;
    }
    entry = cache_.insert(cache_.end(), std::move(new_entry));
  }
  if (entry->undecided_error) throw UndecidedProperty(*entry->undecided_error);
  return entry->value;
}

std::vector<PropertyValue> PropertyEvaluator::get_evaluated_properties(bool include_proofs) {
  std::vector<PropertyValue> values;
  for (const auto& [property, argument, value, error] : cache_) {
    PropertyValue& result = values.emplace_back(std::string(property->name), property->is_boolean,
                                                value, error.has_value());
    if (property->takes_argument()) result.name += fmt::format("({})", argument);
    if (!value) result.missing_reason = error ? error->what() : property->undefined_reason;
    if (include_proofs && property->prove_value != nullptr && !error)
      result.proof = property->prove_value(*this);
  }
  return values;
}

const Separability& PropertyEvaluator::get_separability() {
  if (separability_) return *separability_;
  return separability_.emplace(
      require_complete(decide_separability(make_function(), {}, control)[0]));
}

const TrainingReport& PropertyEvaluator::get_training() {
  if (training_) return *training_;
  TrainingReport report;
  report.options = {.ties = options_.ties, .max_epochs = options_.max_epochs};
  report.replay = true;  // Only a replay certificate proves the update and epoch counts.
  report.results = train(to_dataset(make_function(), control), report.options, control);
  const std::optional<TrainingLimit> limit = report.results[0].exhausted_limit;
  if (limit && *limit != TrainingLimit::max_epochs) {
    throw Stopped(*limit == TrainingLimit::cancelled ? StopReason::cancelled
                                                     : StopReason::time_limit);
  }
  return training_.emplace(std::move(report));
}

const TruthTable& Candidate::table() const {
  return evaluator_.table;
}

bool Candidate::is(std::string_view property, std::uint64_t argument) const {
  return evaluator_.evaluate_property(require_property(property, true, argument), argument) == 1;
}

std::optional<std::int64_t> Candidate::number(std::string_view property) const {
  return evaluator_.evaluate_property(require_property(property, false, 0));
}

}  // namespace percert::inline conjecture_module
