#include <fmt/ranges.h>

#include <algorithm>

#include "features/claims/counterexample_search.hpp"

namespace percert::inline claims_module {
namespace {

/// Trains `run`, and returns the error count at the start and after each epoch.
std::vector<std::size_t> count_errors_by_epoch(const CounterexampleSearch& search,
                                               const SmallSample& sample, Training& run) {
  std::vector<std::size_t> error_counts;
  TrainingOptions options;
  options.observer.on_epoch = [&](const TrainingStep&, std::size_t error_count) {
    error_counts.push_back(error_count);
  };
  run = search.train_perceptron(sample, options);
  error_counts.insert(error_counts.begin(), search.count_errors(run.initial_unit, sample));
  return error_counts;
}

/// Returns the sign of a - b sqrt(n), for non-negative `a` and `b`.
int compute_surd_sign(std::int64_t a, std::int64_t b, std::int64_t n) {
  return a * a > n * b * b ? 1 : a * a < n * b * b ? -1 : 0;
}

// The rows are 1 -> 1 and sqrt(n) -> 0, so after a and b updates on them the weight is
// a - b sqrt(n). Equal weights at different (a, b) would make sqrt(n) rational, and n a square.
Violation find_aperiodic_run(std::int64_t n) {
  constexpr std::uint64_t epoch_count = 1000;
  const Integer root = sqrt(Integer(n));
  if (root * root == n) return {};
  std::int64_t a = 0;
  std::int64_t b = 0;
  for (std::uint64_t epoch = 0; epoch < epoch_count; ++epoch) {
    const std::int64_t previous_update_count = a + b;
    if (compute_surd_sign(a, b, n) <= 0) ++a;
    if (compute_surd_sign(a, b, n) > 0) ++b;
    if (a + b == previous_update_count) return {};
  }
  return ClaimViolation{
      format_finding(
          "Take the rows 1 -> 1 and sqrt({0}) -> 0, and no threshold. One needs w > 0 and "
          "the other w <= 0, so every epoch makes an update. The weight is a - b sqrt({0}) "
          "after a and b updates on them, and a repeat would make sqrt({0}) rational; but "
          "{0} lies strictly between the squares {1} and {2}. After {3} the exact "
          "weight is {4} - {5} sqrt({0}).",
          n, Integer(root * root), Integer((root + 1) * (root + 1)),
          format_count(epoch_count, "epoch"), a, b),
      {{"radicand", n}, {"epochs", epoch_count}, {"updates", static_cast<std::uint64_t>(a + b)}}};
}

// The library lacks this incorrect rule, so it is simulated: an update on row r changes score i by
// y (x_r . x_i - 1). Once an epoch moves no score toward the threshold, the outputs stay the same.
Violation check_same_direction(const CounterexampleSearch& search, const SmallSample& sample) {
  if (!search.find_separator(sample)) return {};
  const std::size_t row_count = sample.rows.size();
  std::vector<Rational> scores(row_count);
  for (std::uint64_t epoch = 1; epoch <= CounterexampleSearch::max_epochs; ++epoch) {
    const std::vector<Rational> previous_scores = scores;
    Labels outputs;
    for (std::size_t r = 0; r < row_count; ++r) {
      const int error = sample.labels[r] - outputs.emplace_back(scores[r] > 0 ? 1 : 0);
      for (std::size_t i = 0; i < row_count; ++i) {
        scores[i] += error * (sample.rows[r][0] * sample.rows[i][0] - 1);
      }
    }
    if (outputs == sample.labels) return {};
    bool is_stalled = true;
    for (std::size_t i = 0; i < row_count; ++i) {
      is_stalled = is_stalled && (outputs[i] != 0 ? scores[i] >= previous_scores[i]
                                                  : scores[i] <= previous_scores[i]);
    }
    if (!is_stalled) continue;
    const Training correct_run = search.train_perceptron(sample);
    const std::size_t error_count = count_differences(outputs, sample.labels);
    return ClaimViolation{
        format_finding("Epoch {} misclassifies {} and moves no score toward the threshold, so all "
                       "later epochs do the same. The correct rule converges after {}.",
                       epoch, format_count(error_count, "row"),
                       format_count(correct_run.updates, "update")),
        {{"epoch", epoch}, {"errors", error_count}}};
  }
  throw UndecidedCase();
}

Violation check_weights_only(const CounterexampleSearch& search, const SmallSample& sample) {
  const Training run = search.train_perceptron(sample, {.fixed_threshold = 0});
  if (!run.cycle) return {};
  const Training full_run = search.train_perceptron(sample);
  if (full_run.outcome != Outcome::converged) return {};
  return describe_cycle(run, format_finding("A trained threshold gives {}.", full_run.unit));
}

// A unit has a positive threshold if and only if it classifies the origin strictly as class 0.
Violation check_fixed_threshold(const CounterexampleSearch& search, const SmallSample& sample) {
  const Rational threshold(1, 2);
  const Training run = search.train_perceptron(sample, {.fixed_threshold = threshold});
  if (!run.cycle) return {};
  SmallSample augmented_sample = sample;
  augmented_sample.rows.emplace_back(sample.get_column_count());
  augmented_sample.labels.push_back(0);
  const std::optional<Unit> separator = search.find_separator(augmented_sample);
  if (!separator) return {};
  const Unit unit = multiply_unit(*separator, threshold / separator->threshold);
  if (search.compute_outputs(unit, sample) != sample.labels) throw UndecidedCase();
  return describe_cycle(run, format_finding("However, {} makes no errors.", unit));
}

Violation check_equal_weights(const CounterexampleSearch& search, const SmallSample& function) {
  const Training run = search.train_perceptron(function);
  if (!run.cycle || run.cycle->period != 1) return {};
  return describe_cycle(run, format_finding("Every epoch then ends at {}, which misclassifies {}.",
                                            run.unit, format_count(run.errors, "row")));
}

Violation check_termination(const CounterexampleSearch& search, const SmallSample& function) {
  Training run;
  const auto min_error_count = std::ranges::min(count_errors_by_epoch(search, function, run));
  if (!run.cycle || run.cycle->period == 1 || min_error_count == 0) return {};
  ClaimViolation violation = describe_cycle(
      run, format_finding("Every epoch changes the weights, and at least {} stay misclassified, so "
                          "no error bound up to {} stops it.",
                          format_count(min_error_count, "row"), min_error_count));
  violation.numbers.push_back({"fewest_errors", min_error_count});
  return violation;
}

Violation check_monotone_error(const CounterexampleSearch& search, const SmallSample& function) {
  Training run;
  const std::vector<std::size_t> error_counts = count_errors_by_epoch(search, function, run);
  const auto first_increase = std::ranges::adjacent_find(error_counts, std::less());
  if (run.outcome != Outcome::converged || first_increase == error_counts.end()) return {};
  return ClaimViolation{
      fmt::format("The error counts before each epoch are {}.",
                  fmt::join(error_counts.begin(), error_counts.end() - 1, ", ")),
      {{"epoch", static_cast<std::uint64_t>(first_increase - error_counts.begin() + 1)},
       {"errors_before", first_increase[0]},
       {"errors_after", first_increase[1]}}};
}

void refute_real_inputs(CounterexampleSearch& search) {
  search.record_witness(WitnessKind::argument, std::nullopt, find_aperiodic_run(2));
}

Violation check_irrelevant_rate(const CounterexampleSearch& search, const SmallSample& sample) {
  TrainingOptions options;
  options.initial_units = {{{-100}, 0}};
  const auto rate_1_updates = search.train_perceptron(sample, options).updates;
  options.rate = 10;
  const auto rate_10_updates = search.train_perceptron(sample, options).updates;
  if (rate_1_updates == rate_10_updates) return {};
  return ClaimViolation{format_finding("Training makes {} at rate 1, and {} at rate 10.",
                                       format_count(rate_1_updates, "update"), rate_10_updates),
                        {{"updates_at_1", rate_1_updates}, {"updates_at_10", rate_10_updates}}};
}

}  // namespace

std::vector<ClaimDefinition> get_training_claims() {
  return {
      {"same-direction", "Training moves the weights and the threshold in the same direction.",
       "The threshold moves the opposite way.",
       make_sample_search(check_same_direction, {.values = {1, 2}})},
      {"weights-alone", "Training only the weights suffices.", "The threshold must be trained too.",
       make_sample_search(check_weights_only, {.max_columns = 2, .both_classes = true},
                          ", with the threshold fixed at 0")},
      {"frozen-cycle", "With a fixed threshold, a cycle implies that no separating weights exist.",
       "A cycle proves that only if the threshold is trained.",
       make_sample_search(check_fixed_threshold, {.values = integer_grid(0, 4)},
                          ", with the threshold fixed at 1/2")},
      {"equal-weights", "Equal weights after two epochs imply convergence.",
       "Only an epoch without updates does.", make_function_search(check_equal_weights)},
      {"always-ends",
       "Training always terminates: the weights stop changing, or the error falls below a bound.",
       "On rational data it converges or cycles.", make_function_search(check_termination)},
      {"falling-error", "The training error never increases from one epoch to the next.",
       "On separable data the number of updates is bounded, but the error can increase.",
       make_function_search(check_monotone_error, " on which training converges")},
      {"real-inputs", "Training converges or cycles on any real inputs.",
       "It does for rational inputs.", refute_real_inputs},
      {"irrelevant-rate", "The learning rate never matters.",
       "From zero weights, a constant learning rate only scales the weights.",
       make_sample_search(check_irrelevant_rate, {}, ", from w = -100 and threshold 0")}};
}

}  // namespace percert::inline claims_module
