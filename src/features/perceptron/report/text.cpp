#include <fmt/format.h>

#include <algorithm>

#include "features/separability/report/text.hpp"
#include "percert/report/training.hpp"
#include "report/text_format.hpp"

namespace percert::inline perceptron_module {
namespace {

std::string format_training_options(const TrainingOptions& options) {
  std::string text = fmt::format(
      "rate {}, ties {}", abbreviate_number(options.rate),
      options.ties == TieRule::negative ? "classified as negative" : "counted as mistakes");
  if (options.fixed_threshold) {
    text += ", fixed threshold";
  } else if (options.bias_input != 1) {
    text += ", bias input " + abbreviate_number(options.bias_input);
  }
  if (options.shuffle) text += fmt::format(", shuffled with seed {}", options.seed);
  return text;
}

std::string format_training_limit(TrainingLimit limit) {
  if (limit == TrainingLimit::max_epochs) return "epoch limit reached";
  if (limit == TrainingLimit::default_time) return "default time limit reached";
  return format_stop_reason(limit == TrainingLimit::cancelled ? StopReason::cancelled
                                                              : StopReason::time_limit);
}

std::string format_termination(const TrainingTermination& result, const TrainingOptions& options) {
  const std::string counts_text =
      format_count(result.epochs, "epoch") + " and " + format_count(result.updates, "update");
  if (const auto& cycle = result.cycle) {
    return fmt::format(
        "Cycled after {}: training never converges.\nThe cycle starts at epoch {}, has a period of "
        "{}, and updates on {}.\n",
        counts_text, fmt::group_digits(cycle->start_epoch), format_count(cycle->period, "epoch"),
        format_count(cycle->row_updates.size(), "row"));
  }
  if (const auto& limit = result.exhausted_limit)
    return fmt::format("Undecided after {}: {}.\n", counts_text, format_training_limit(*limit));
  if (result.outcome == Outcome::stopped) {
    return fmt::format("Stopped after {}: the error count fell below {}.\n", counts_text,
                       fmt::group_digits(options.stop_error));
  }
  return fmt::format("Converged after {}.\n", counts_text);
}

std::string format_update_bound(const Integer& bound) {
  if (bound > INT64_MAX) return abbreviate_number(bound) + " updates";
  return format_count(bound.convert_to<std::size_t>(), "update");
}

std::string format_forecast(const Training& result, const ConvergenceForecast& forecast) {
  if (forecast.verdict == Verdict::undecided) return "No forecast: separability is undecided.\n";
  if (forecast.verdict == Verdict::not_separable) {
    if (result.cycle) return "Novikoff's bound does not apply to inseparable rows.\n";
    return fmt::format("Forecast: never converges; a subset of {} is not separable.\n",
                       format_count(forecast.conflict.size(), "row"));
  }
  std::string text =
      result.outcome == Outcome::converged ? "" : "Forecast: converges; the rows are separable.\n";
  if (!forecast.bound) return text;
  const UpdateBound& bound = *forecast.bound;
  return text + "Novikoff's bound: " + format_update_bound(bound.updates) + ", from " +
         (bound.is_max_margin ? "the maximum margin" : "a margin that may not be maximal") + ".\n";
}

std::string format_comparison_table(const Training& result, std::size_t row_count) {
  const SolverComparison& comparison = *result.comparison;
  const auto format_seconds = [](double value) { return fmt::format("{:.6f}", value); };
  const auto format_work = [](auto step_count, std::string_view noun, auto test_count) {
    return format_count(step_count, noun) + ", " + format_count(test_count, "row test");
  };
  const bool is_inseparable = comparison.separability.verdict == Verdict::not_separable;
  std::string enumeration_text = comparison.min_norm_unit ? "separator of" : "undecided at";
  enumeration_text += " L1 norm " + std::to_string(comparison.l1_norm_reached);
  return format_table(
      {{"method", "result", "work", "seconds"},
       {"training", std::string(to_string(result.outcome)),
        format_work(result.updates, "update", result.epochs * row_count),
        format_seconds(comparison.training_seconds)},
       {"integer enumeration", is_inseparable ? "skipped (not separable)" : enumeration_text,
        format_work(comparison.vectors_tried, "vector", comparison.rows_tested),
        format_seconds(comparison.enumeration_seconds)},
       {"separability solver",
        is_inseparable ? "not separable" : std::string(to_string(comparison.separability.verdict)),
        "by " + std::string(to_string(comparison.separability.method)),
        format_seconds(comparison.separability_seconds)}});
}

std::string format_training_errors(std::size_t error_count, const Dataset& data) {
  return fmt::format("Training errors: {} of {}.\n", fmt::group_digits(error_count),
                     format_count(data.features.rows(), "row"));
}

std::string format_training_run(const Dataset& data, const TrainingReport& report) {
  const TrainingOptions& options = report.options;
  const Training& result = report.results.front();
  std::string text = format_termination(result, options);
  if (result.cycle && !options.trains_threshold()) {
    text += "The threshold was not trained, so the rows may still be separable.\n";
  } else if (result.cycle) {
    text += report.frozen_layers ? "The outputs of the frozen layers" : "The rows";
    text += " are not linearly separable.\n";
    text += result.conflict.empty()
                ? "A limit was reached before the certificate was computed.\n"
                : "Evidence: " + explain_conflict(data, data.targets.at(0), result.conflict);
  }
  if (result.forecast) {
    text += format_forecast(result, *result.forecast);
  } else if (result.exhausted_limit) {
    text += "No forecast: the threshold was not trained.\n";
  }
  text += format_training_errors(result.errors, data) +
          format_unit_table(data, result.unit.weights, result.unit.threshold);
  if (!result.comparison) return text;
  return text + "Solver comparison:\n" + format_comparison_table(result, data.features.rows());
}

std::string format_training_note(const Training& result) {
  std::string text = result.exhausted_limit ? format_training_limit(*result.exhausted_limit) : "";
  if (const auto& cycle = result.cycle) {
    return fmt::format("from epoch {} with period {}{}", fmt::group_digits(cycle->start_epoch),
                       fmt::group_digits(cycle->period),
                       result.conflict.empty() ? "" : "; not separable");
  }
  if (!result.forecast || result.forecast->verdict == Verdict::undecided) return text;
  if (!text.empty()) text += "; ";
  if (result.forecast->verdict == Verdict::not_separable) return text + "never converges";
  const auto& bound = result.forecast->bound;
  return text + (bound ? "converges within " + format_update_bound(bound->updates) : "converges");
}

}  // namespace

std::string explain(const Dataset& data, const TrainingReport& report) {
  const TrainingOptions& options = report.options;
  std::string initialization = options.initial_units.empty() ? "zero" : "given";
  if (options.random_start) initialization = fmt::format("random (seed {})", options.seed);
  const auto settings_text =
      fmt::format("Perceptron rule in exact arithmetic: {} initial weights, {}.\n", initialization,
                  format_training_options(options));
  if (report.results.size() == 1) return format_training_run(data, report) + settings_text;

  constexpr std::size_t max_displayed_outputs = 40;
  std::vector<std::vector<std::string>> lines{{"output", "outcome", "epochs", "updates", "errors"}};
  std::string comparison_text;
  const auto format_integer = [](auto count) { return fmt::to_string(fmt::group_digits(count)); };
  const std::size_t displayed_count = std::min(report.results.size(), max_displayed_outputs);
  for (std::size_t i = 0; i < displayed_count; ++i) {
    const Training& result = report.results[i];
    lines.push_back({format_target_name(data.targets.at(i)), std::string(to_string(result.outcome)),
                     format_integer(result.epochs), format_integer(result.updates),
                     format_integer(result.errors)});
    if (const auto note = format_training_note(result); !note.empty()) lines.back().push_back(note);
    if (!result.comparison) continue;
    comparison_text += fmt::format("Solver comparison for {}:\n{}", lines.back()[0],
                                   format_comparison_table(result, data.features.rows()));
  }
  const std::size_t omitted_count = report.results.size() - displayed_count;
  return fmt::format("Converged on {} of {}.\n",
                     std::ranges::count(report.results, Outcome::converged, &Training::outcome),
                     format_count(report.results.size(), "output")) +
         format_table(lines) +
         (omitted_count == 0 ? "" : format_omitted_count(omitted_count, "more output")) +
         comparison_text + settings_text;
}

std::string explain(const Dataset& data, const NetworkTrainingReport& report) {
  const NetworkTraining& result = report.result;
  std::string text = format_termination(result, report.options);
  if (result.stalled) text += "Stalled: no misclassified row triggers a weight update.\n";
  if (result.outcome != Outcome::converged) {
    text +=
        "Training hidden layers has no convergence guarantee, so other weights may classify all "
        "rows.\n";
  }
  return text + format_training_errors(result.errors, data) +
         fmt::format("Perceptron rule on {} in exact arithmetic: {}.\n",
                     format_count(result.network.layers.size(), "layer"),
                     format_training_options(report.options));
}

}  // namespace percert::inline perceptron_module
