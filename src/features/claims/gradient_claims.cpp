// Counterexamples to claims about ADALINE, backpropagation and generalization.
#include <algorithm>

#include "features/claims/counterexample_search.hpp"
#include "percert/backprop.hpp"
#include "support/splitmix.hpp"

namespace percert::inline claims_module {
namespace {

/// Maps the labels to the targets -1 and +1.
AdalineReport run_delta_rule(const SmallSample& sample, const AdalineOptions& options,
                             const Control& control) {
  std::vector<Rational> targets;
  for (const std::uint8_t label : sample.labels) targets.emplace_back(2 * label - 1);
  AdalineReport report = adaline(sample.features(), targets, options, control);
  control.throw_if_stopped();
  if (!report.stable || !report.results.at(0).optimum) throw UndecidedCase();
  return report;
}

AdalineOptions make_no_bias_options(const Rational& rate) {
  return {.rate = rate, .bias = false, .max_epochs = 10, .arithmetic = AdalineArithmetic::exact};
}

// Any network gives the same output y to p rows of class 1 and q rows of class 0 at one point, and
// (p (1 - y)^2 + q y^2) / 2 is minimal at y = p / (p + q).
Rational compute_network_error_lower_bound(const SmallSample& sample) {
  Rational lower_bound;
  for (std::size_t i = 0; i < sample.rows.size(); ++i) {
    Rational positive_count;
    for (std::size_t k = 0; k < sample.rows.size(); ++k) {
      if (sample.rows[k] == sample.rows[i]) positive_count += sample.labels[k];
    }
    const Rational residual =
        positive_count / std::ranges::count(sample.rows, sample.rows[i]) - sample.labels[i];
    lower_bound += residual * residual / 2;
  }
  return lower_bound;
}

SmallSample draw_binary_sample(std::size_t row_count, std::size_t column_count, SplitMix& random) {
  SmallSample sample{{row_count, std::vector<Rational>(column_count)}, {}};
  for (std::vector<Rational>& row : sample.rows) {
    for (Rational& cell : row) cell = random.draw_below(2);
    sample.labels.push_back(static_cast<std::uint8_t>(random.draw_below(2)));
  }
  return sample;
}

Violation check_delta_any_rate(const CounterexampleSearch& search, const SmallSample& sample) {
  const AdalineReport report = run_delta_rule(sample, make_no_bias_options({3, 4}), search.control);
  const auto epoch_count = report.results[0].epochs;
  const Rational& error = report.results[0].final_fit.squared_error;
  const Rational initial_error(sample.rows.size(), 2);
  if (*report.stable || error <= initial_error) return {};
  return ClaimViolation{
      format_finding("The epoch map is unstable. In {} the error grows from {} to {}.",
                     format_count(epoch_count, "epoch"), initial_error, error),
      {{"epochs", epoch_count}, {"error", error}}};
}

Violation check_delta_min_error(const CounterexampleSearch& search, const SmallSample& sample) {
  const AdalineReport report = run_delta_rule(sample, make_no_bias_options({1, 2}), search.control);
  if (!*report.stable) return {};
  const auto& limit = report.results[0].limit;
  const auto& optimum = report.results[0].optimum;
  if (!limit) throw UndecidedCase();
  if (limit->squared_error == optimum->squared_error) return {};
  return ClaimViolation{
      format_finding("The limit is w = {}, with error {}. The minimum is {}, at w = {}.",
                     limit->unit.weights, limit->squared_error, optimum->squared_error,
                     optimum->unit.weights),
      {{"limit_error", limit->squared_error}, {"least_error", optimum->squared_error}}};
}

Violation check_adaline_separates(const CounterexampleSearch& search, const SmallSample& sample) {
  const std::optional<Unit> separator = search.find_separator(sample);
  if (!separator) return {};
  const AdalineOptions options{.batch = true, .max_epochs = 0};
  const Unit unit = run_delta_rule(sample, options, search.control).results[0].optimum->unit;
  const ScoreStatistics statistics = search.get_statistics(unit, sample);
  if (statistics.min_margin >= 0) return {};
  return ClaimViolation{
      format_finding("The least-squares fit {} misclassifies {}, but {} is a separator.", unit,
                     format_count(statistics.error_count, "row"), *separator),
      {{"errors", statistics.error_count}}};
}

// The exact lower bound refutes the claim. The floating-point run only illustrates it.
void refute_backprop_any_error(CounterexampleSearch& search) {
  const SmallSample sample{{{1}, {1}}, {0, 1}};
  const Rational error_lower_bound = compute_network_error_lower_bound(sample);
  if (error_lower_bound == 0) return;
  const BackpropOptions options{.max_epochs = search.max_epochs, .seed = search.seed};
  const Backprop run = backprop(sample.features(), {sample.labels}, options, search.control);
  search.control.throw_if_stopped();
  search.record_witness(
      WitnessKind::argument, sample,
      ClaimViolation{
          format_finding("Identical rows get the same output, so the error is at least {}. "
                         "A run with target error {} is at {:.4f} after {}.",
                         error_lower_bound, options.target_error, run.error,
                         format_count(run.epochs, "epoch")),
          {{"least_error", error_lower_bound}, {"epochs", run.epochs}}});
}

void refute_generalization(CounterexampleSearch& search) {
  constexpr std::size_t dimension = 300;
  SplitMix random{search.seed};
  const SmallSample training_sample = draw_binary_sample(dimension, dimension, random);
  const SmallSample test_sample = draw_binary_sample(dimension, dimension, random);
  const std::optional<Unit> unit = search.find_separator(training_sample);
  if (!unit) return;
  const std::size_t training_error_count = search.count_errors(*unit, training_sample);
  const std::size_t test_error_count = search.count_errors(*unit, test_sample);
  if (training_error_count != 0 || test_error_count < dimension / 4) return;
  search.record_witness(
      WitnessKind::replay, std::nullopt,
      ClaimViolation{
          format_finding("On {0} rows of {0} random bits with random labels (seed {1}), a unit has "
                         "{2} training errors, and {3} errors on {0} test rows.",
                         dimension, search.seed, training_error_count, test_error_count),
          {{"rows", dimension},
           {"features", dimension},
           {"errors", training_error_count},
           {"new_errors", test_error_count}}});
}

}  // namespace

std::vector<ClaimDefinition> get_gradient_claims() {
  return {{"delta-any-rate", "The delta rule converges at any rate.",
           "It does below a bound that depends on the rows.",
           make_sample_search(check_delta_any_rate, {.values = integer_grid(0, 2)},
                              ", with targets -1 and +1, rate 3/4 and no threshold")},
          {"delta-least-error", "The online delta rule reaches the minimum squared error.",
           "At a constant rate it converges to a nearby limit cycle.",
           make_sample_search(check_delta_min_error, {},
                              ", with targets -1 and +1, rate 1/2 and no threshold")},
          {"adaline-separates", "ADALINE separates any separable data.",
           "Least squares does not minimize the number of misclassifications.",
           make_sample_search(check_adaline_separates,
                              {.values = integer_grid(0, 10), .both_classes = true},
                              ", with targets -1 and +1, and ties counted as correct",
                              /*is_order_dependent=*/false)},
          {"backprop-any-error", "Backpropagation reaches any error level.",
           "It can stall, and needs a budget.", refute_backprop_any_error},
          {"fit-means-learned", "Fitting a few hundred training examples implies generalization.",
           "It depends on the dimension: any labels on d + 1 affinely independent points are "
           "separable.",
           refute_generalization}};
}

}  // namespace percert::inline claims_module
