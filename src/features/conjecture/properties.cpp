#include "features/conjecture/properties.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "features/conjecture/structural_properties.hpp"
#include "features/two_layer/moebius_transform.hpp"
#include "support/utf8.hpp"

namespace percert::inline conjecture_module {
namespace {

template <bool (*Predicate)(const TruthTable&)>
PropertyResult evaluate_predicate(PropertyEvaluator& evaluator, std::uint64_t /*argument*/) {
  return Predicate(evaluator.table);
}

bool is_self_dual(const TruthTable& table) {
  return table == compute_dual(table);
}

PropertyResult evaluate_input_count(PropertyEvaluator& evaluator, std::uint64_t /*argument*/) {
  return evaluator.table.get_input_count();
}

PropertyResult evaluate_threshold(PropertyEvaluator& evaluator, std::uint64_t /*argument*/) {
  if (const auto known_value = evaluator.function.is_threshold) return *known_value;
  return is_unate(evaluator.table) && evaluator.get_separability().verdict == Verdict::separable;
}

// A threshold function has no trade. A Farkas certificate is one, of half its multipliers' sum.
PropertyResult evaluate_asummable(PropertyEvaluator& evaluator, std::uint64_t max_size) {
  if (max_size == 1 || (max_size == 2 && evaluator.function.is_known_two_asummable)) return true;
  if (!is_unate(evaluator.table)) return false;
  if (evaluate_threshold(evaluator, 0) == 1) return true;
  Integer multiplier_sum;
  for (const auto& row : evaluator.get_separability().conflict) multiplier_sum += row.multiplier;
  if (multiplier_sum / 2 <= max_size) return false;
  for (std::size_t trade_size = 2; trade_size <= max_size; ++trade_size) {
    if (has_trade(evaluator.table, trade_size, evaluator.control)) return false;
  }
  return true;
}

PropertyProof prove_threshold(PropertyEvaluator& evaluator) {
  return evaluator.get_separability();
}

PropertyProof prove_order(PropertyEvaluator& evaluator) {
  return require_complete(find_order(evaluator.make_function(), evaluator.control)[0]);
}

PropertyResult evaluate_order(PropertyEvaluator& evaluator, std::uint64_t /*argument*/) {
  return std::get<OrderResult>(prove_order(evaluator)).order;
}

PropertyProof prove_terms(PropertyEvaluator& evaluator) {
  return build_two_layer(evaluator.make_function(), TwoLayerForm::polynomial, evaluator.control);
}

PropertyResult evaluate_term_count(PropertyEvaluator& evaluator, std::uint64_t /*argument*/) {
  const auto coefficients = compute_moebius_transform(evaluator.table, evaluator.control);
  return std::count_if(coefficients.data() + 1, coefficients.data() + evaluator.table.size(),
                       [](std::int32_t coefficient) { return coefficient != 0; });
}

template <Minimize Objective>
PropertyResult evaluate_objective(PropertyEvaluator& evaluator, std::uint64_t /*argument*/) {
  const IntegerWeights result =
      require_complete(least_weights(evaluator.table, {.minimize = Objective}, evaluator.control));
  if (result.verdict == IntegerVerdict::not_separable) return std::nullopt;
  if (!result.is_optimal()) throw UndecidedProperty("the weights were not proved minimal");
  return result.objective.convert_to<std::int64_t>();
}

template <Minimize Objective>
PropertyProof prove_objective(PropertyEvaluator& evaluator) {
  if (evaluator.get_separability().verdict != Verdict::separable) return prove_threshold(evaluator);
  const Decisions decisions = decisions_of(evaluator.make_function(), evaluator.control);
  return require_complete(integerize(decisions, {.minimize = Objective}, evaluator.control));
}

PropertyProof prove_training(PropertyEvaluator& evaluator) {
  return evaluator.get_training();
}

const Training& get_terminated_run(PropertyEvaluator& evaluator) {
  const Training& run = evaluator.get_training().results[0];
  if (run.outcome != Outcome::undecided) return run;
  throw UndecidedProperty("training reached the epoch limit");
}

template <std::uint64_t TrainingTermination::* Count>
PropertyResult evaluate_training_count(PropertyEvaluator& evaluator, std::uint64_t /*argument*/) {
  return get_terminated_run(evaluator).*Count;
}

PropertyResult evaluate_period(PropertyEvaluator& evaluator, std::uint64_t /*argument*/) {
  const std::optional<Cycle>& cycle = get_terminated_run(evaluator).cycle;
  return cycle ? PropertyResult(cycle->period) : std::nullopt;
}

constexpr bool boolean = true;
constexpr bool numeric = false;
constexpr Invariance fully_invariant = Invariance::permutation_and_negation;
constexpr Invariance permutation_invariant = Invariance::permutation;
constexpr std::string_view not_threshold_reason = "not a threshold function";

// clang-format off
constexpr auto function_properties = std::to_array<FunctionProperty>({
  {"n",          numeric, fully_invariant, evaluate_input_count},
  {"threshold",  boolean, fully_invariant, evaluate_threshold, Trait::threshold, prove_threshold},
  {"unate",      boolean, fully_invariant, evaluate_predicate<is_unate>, Trait::unate},
  {"monotone",   boolean, permutation_invariant, evaluate_predicate<is_monotone>, Trait::monotone},
  {"regular",    boolean, permutation_invariant, evaluate_predicate<is_regular>, Trait::regular},
  {"self_dual",  boolean, fully_invariant, evaluate_predicate<is_self_dual>, Trait::self_dual},
  {"symmetric",  boolean, permutation_invariant, evaluate_predicate<is_symmetric>, Trait::symmetric},
  {"asummable",  boolean, fully_invariant, evaluate_asummable, Trait::two_asummable, {}, {}, 2},
  {"order",      numeric, fully_invariant, evaluate_order, {}, prove_order},
  {"terms",      numeric, permutation_invariant, evaluate_term_count, {}, prove_terms},
  {"max_weight", numeric, fully_invariant, evaluate_objective<Minimize::max>, Trait::threshold,
                 prove_objective<Minimize::max>, not_threshold_reason},
  {"weight_sum", numeric, fully_invariant, evaluate_objective<Minimize::sum>, Trait::threshold,
                 prove_objective<Minimize::sum>, not_threshold_reason},
  {"updates",    numeric, Invariance::none, evaluate_training_count<&Training::updates>, {},
                 prove_training},
  {"epochs",     numeric, Invariance::none, evaluate_training_count<&Training::epochs>, {},
                 prove_training},
  {"period",     numeric, Invariance::none, evaluate_period, {}, prove_training,
                 "training converges"},
});
// clang-format on

}  // namespace

const FunctionProperty* find_property(std::string_view name) {
  const auto match = std::ranges::find(function_properties, name, &FunctionProperty::name);
  return match == function_properties.end() ? nullptr : &*match;
}

std::string format_unknown_property_error(std::string_view name) {
  std::string text = quote_text(name) + " is not a property; the properties are";
  for (const FunctionProperty& property : function_properties) {
    text += fmt::format(" {}{},", property.name, property.takes_argument() ? "(k)" : "");
  }
  text.pop_back();
  return text;
}

bool FunctionProperty::uses_training() const {
  return prove_value == prove_training;
}

bool PropertyEvaluator::has_trait(Trait trait) {
  const auto property = std::ranges::find_if(function_properties, [&](const auto& candidate) {
    return candidate.is_boolean && candidate.implied_trait == trait;
  });
  return evaluate_property(*property, property->min_implying_argument) == 1;
}

}  // namespace percert::inline conjecture_module
