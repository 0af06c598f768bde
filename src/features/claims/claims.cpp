#include "percert/claims.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "features/claims/counterexample_search.hpp"
#include "features/sample_search/sample_space.hpp"
#include "support/message.hpp"
#include "support/stop.hpp"
#include "support/utf8.hpp"

namespace percert::inline claims_module {
namespace {

/// Calls `run_search` on the conjecture that `predicate` finds no violation, and records it.
void record_search(CounterexampleSearch& search, ViolationPredicate predicate,
                   const std::string& space_description, const auto& run_search) {
  Violation violation;
  const SampleRefutation result = run_search([&](const SmallSample& sample) -> std::optional<bool> {
    try {
      violation = predicate(search, sample);
      return !violation;
    } catch (const UndecidedCase&) {
      return std::nullopt;
    }
  });
  search.claim.search_space = space_description;
  search.claim.case_count = result.sample_count;
  search.claim.stopped = result.stopped;
  search.claim.verdict = result.verdict;
  if (result.verdict != SearchVerdict::refuted) return;
  const auto kind = result.smallest ? WitnessKind::smallest : WitnessKind::replay;
  search.record_witness(kind, result.counterexample, violation);
}

SampleRefutation refute_on_functions(const SampleConjecture& conjecture, const Control& control) {
  SampleRefutation result;
  for (const std::size_t input_count : {1U, 2U, 3U}) {
    for (std::uint64_t table = 0; table >> (1U << input_count) == 0; ++table) {
      const SmallSample sample = make_truth_table_sample(input_count, table);
      if (!record_sample_evaluation(conjecture, sample, result, control)) continue;
      result.smallest = result.undecided_samples == 0;
      return result;
    }
  }
  if (result.undecided_samples == 0) result.verdict = SearchVerdict::holds;
  return result;
}

std::vector<ClaimDefinition> get_claim_definitions() {
  std::vector<ClaimDefinition> definitions = get_unit_claims();
  for (const auto get_claims : {get_training_claims, get_network_claims, get_gradient_claims})
    definitions.append_range(get_claims());
  return definitions;
}

}  // namespace

ClaimSearch make_sample_search(ViolationPredicate predicate, const SampleSpace& space,
                               const char* conditions, bool is_order_dependent) {
  const SampleSearchOptions options{.random_samples = 0, .row_order_matters = is_order_dependent};
  return [=](CounterexampleSearch& search) {
    record_search(search, predicate, to_string(space) + conditions, [&](const auto& conjecture) {
      return refute_on_samples(conjecture, space, options, search.control);
    });
  };
}

ClaimSearch make_function_search(ViolationPredicate predicate, const char* conditions) {
  return [=](CounterexampleSearch& search) {
    record_search(
        search, predicate, std::string("functions of 1 to 3 inputs") + conditions,
        [&](const auto& conjecture) { return refute_on_functions(conjecture, search.control); });
  };
}

void CounterexampleSearch::record_witness(WitnessKind kind, std::optional<SmallSample> sample,
                                          Violation violation) {
  if (!violation) return;
  claim.verdict = SearchVerdict::refuted;
  claim.witness = {kind, std::move(sample), violation->description, violation->numbers};
}

Training CounterexampleSearch::train_perceptron(const SmallSample& sample,
                                                TrainingOptions options) const {
  options.max_epochs = max_epochs;
  Training run = train(sample.features(), sample.labels, options, control);
  control.throw_if_stopped();
  if (run.outcome == Outcome::undecided) throw UndecidedCase();
  return run;
}

std::optional<Unit> CounterexampleSearch::find_separator(const SmallSample& sample) const {
  const Separability result = decide_separability(sample.features(), sample.labels, {}, control);
  if (result.stopped) throw Stopped(*result.stopped);
  if (result.verdict != Verdict::separable) return std::nullopt;
  return make_integer_unit(result);
}

ClaimViolation describe_cycle(const TrainingTermination& run, const std::string& details) {
  const auto start_epoch = run.cycle.value().start_epoch;
  const auto period = run.cycle->period;
  return {fmt::format("Training cycles from epoch {}, with period {}. {}", start_epoch, period,
                      details),
          {{"start_epoch", start_epoch}, {"period", period}, {"errors", run.errors}}};
}

SmallSample make_truth_table_sample(std::size_t input_count, std::uint64_t table) {
  SmallSample sample;
  for (std::size_t x = 0; x >> input_count == 0; ++x) {
    std::vector<Rational>& row = sample.rows.emplace_back();
    for (std::size_t j = 0; j < input_count; ++j) row.emplace_back((x >> j) & 1U);
    sample.labels.push_back(static_cast<std::uint8_t>((table >> x) & 1U));
  }
  return sample;
}

std::string_view to_string(WitnessKind kind) {
  return std::array{"smallest", "replay", "argument"}.at(static_cast<std::size_t>(kind));
}

std::vector<std::string> get_claim_names() {
  return {std::from_range, get_claim_definitions() | std::views::transform(&ClaimDefinition::name)};
}

TextbookClaim examine_claim(std::string_view name, std::uint64_t seed, const Control& control) {
  const auto definitions = get_claim_definitions();
  const auto entry = std::ranges::find(definitions, name, &ClaimDefinition::name);
  if (entry == definitions.end()) {
    throw_input_error(ErrorCode::unknown_name, "unknown claim {}; the claims are {}",
                      quote_text(name), fmt::join(get_claim_names(), ", "));
  }
  TextbookClaim claim{entry->name, entry->statement, entry->correct_statement};
  CounterexampleSearch search{claim, seed, control};
  const auto stop_reason = run_until_stopped([&] {
    control.throw_if_stopped([&] { return claim.name; });
    entry->run_search(search);
  });
  if (stop_reason) claim.stopped = stop_reason;
  return claim;
}

}  // namespace percert::inline claims_module
