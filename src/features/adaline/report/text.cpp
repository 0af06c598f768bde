#include <fmt/format.h>

#include <algorithm>

#include "percert/report/adaline.hpp"
#include "report/text_format.hpp"
#include "support/limits.hpp"
#include "support/utf8.hpp"

namespace percert::inline adaline_module {
namespace {

std::string format_adaline_options(const AdalineOptions& options) {
  return fmt::format("{} delta rule in {} arithmetic: {} initial weights, rate {}{}.\n",
                     options.batch ? "Batch" : "Online",
                     options.arithmetic == AdalineArithmetic::exact ? "exact" : "floating-point",
                     options.initial_units.empty() ? "zero" : "given",
                     format_fraction_or_decimal(options.rate.value(), 20),
                     options.bias ? "" : ", no bias");
}

std::string format_adaline_stability(const AdalineReport& report) {
  std::string text;
  if (report.stable) {
    text = *report.stable ? "The rate is stable: training converges from all initial weights.\n"
                          : "The rate is not stable: convergence is not guaranteed.\n";
  }
  const auto& bound = report.batch_bound;
  if (!bound) return text;
  text += "Batch stability bound: " + format_fraction_or_decimal(bound->lower, 12);
  if (bound->lower != bound->upper) text += " to " + format_fraction_or_decimal(bound->upper, 12);
  return text + ".\n";
}

std::string format_adaline_outcome(const AdalineReport& report, const AdalineResult& result) {
  const std::string epochs_text = format_count(result.epochs, "epoch");
  switch (result.outcome) {
    case AdalineOutcome::finished:
      return "Finished " + epochs_text + ".\n";
    case AdalineOutcome::settled:
      return "Reached a fixed point after " + epochs_text + ".\n";
    case AdalineOutcome::diverged:
      return "Diverged after " + epochs_text + ": the next epoch overflows.\n";
    case AdalineOutcome::number_size_limit:
      return fmt::format(
          "Undecided after {}: the next epoch exceeds the limit of {} digits per weight or {} in "
          "total.\n",
          epochs_text, fmt::group_digits(limits::delta_digits),
          fmt::group_digits(limits::weights_digits));
    case AdalineOutcome::stopped:
      break;
  }
  return fmt::format("Undecided after {}: {}.\n", epochs_text,
                     format_stop_reason(report.stopped.value_or(StopReason::cancelled)));
}

std::string format_excess_error(const Rational& error, const Rational& min_error) {
  if (error == min_error) return "minimal";
  if (min_error == 0) return format_fraction_or_decimal(error, 3) + " (the minimum is 0)";
  const Rational ratio = error / min_error;
  if (ratio >= 2) return format_rounded_decimal(ratio, 3) + " times the minimum";
  return format_rounded_decimal(100 * (ratio - 1), 3) + "% above the minimum";
}

std::string format_optimality_gap(const AdalineResult& result, bool has_bias) {
  if (!result.optimum) return "";
  const LinearFit& optimum = *result.optimum;
  const auto format_line = [&](const std::string& label, const LinearFit& fit) {
    return label + format_excess_error(fit.squared_error, optimum.squared_error) + ".\n";
  };
  std::string text = format_line("Final squared error: ", result.final_fit);
  if (result.limit) text += format_line("Limiting squared error: ", *result.limit);
  if (result.separable == true) {
    text += fmt::format("The optimum misclassifies {}, although the rows are separable.\n",
                        format_count(optimum.error_count.value_or(0), "row"));
  } else if (result.separable == false) {
    text += fmt::format("The rows are not separable{}.\n", has_bias ? "" : " without a bias");
  }
  return text;
}

std::string format_fit_table(const Dataset& data, const AdalineResult& result) {
  constexpr std::size_t max_displayed_weights = 40;
  const std::size_t displayed_count = std::min(data.feature_names.size(), max_displayed_weights);
  std::vector<std::vector<std::string>> lines{{""}, {"squared error"}};
  if (result.final_fit.error_count) lines.push_back({"misclassified"});
  for (std::size_t j = 0; j < displayed_count; ++j)
    lines.push_back({escape_unprintable(data.feature_names[j])});
  lines.push_back({"threshold"});
  const auto add_column = [&](std::string_view heading, const LinearFit& fit) {
    auto line = lines.begin();
    const auto append_cell = [&](const std::string& cell) {
      line++->push_back(cell.starts_with('-') ? cell : " " + cell);
    };
    append_cell(std::string(heading));
    append_cell(format_fraction_or_decimal(fit.squared_error));
    if (fit.error_count) append_cell(std::to_string(*fit.error_count));
    for (std::size_t j = 0; j < displayed_count; ++j)
      append_cell(format_fraction_or_decimal(fit.unit.weights[j]));
    append_cell(format_fraction_or_decimal(fit.unit.threshold));
  };
  add_column("final", result.final_fit);
  if (result.limit) add_column("limit", *result.limit);
  if (result.optimum) add_column("optimum", *result.optimum);
  const std::size_t omitted_count = data.feature_names.size() - displayed_count;
  return format_table(lines) +
         (omitted_count == 0 ? "" : format_omitted_count(omitted_count, "more weight"));
}

std::string format_adaline_output_table(const Dataset& data, const AdalineReport& report) {
  std::vector<std::vector<std::string>> lines{
      {"output", "outcome", "epochs", "final error", "limiting error", "minimum error"}};
  const auto format_fit_cell = [](const std::optional<LinearFit>& fit) {
    if (!fit) return std::string("-");
    const std::string error = format_fraction_or_decimal(fit->squared_error);
    return error + (fit->error_count ? fmt::format(" ({} misclassified)", *fit->error_count) : "");
  };
  std::string first_failure;
  constexpr std::size_t max_displayed_outputs = 40;
  const std::size_t displayed_count = std::min(report.results.size(), max_displayed_outputs);
  for (std::size_t t = 0; t < displayed_count; ++t) {
    const AdalineResult& result = report.results[t];
    const Target& target = data.targets.at(t);
    lines.push_back(
        {target.numeric_values ? escape_unprintable(target.column) : format_target_name(target),
         std::string(to_string(result.outcome)), fmt::to_string(fmt::group_digits(result.epochs)),
         format_fit_cell(result.final_fit), format_fit_cell(result.limit),
         format_fit_cell(result.optimum)});
    if (result.separable == true) lines.back().emplace_back("although separable");
    if (first_failure.empty() && result.outcome >= AdalineOutcome::diverged)
      first_failure = lines.back()[0] + ": " + format_adaline_outcome(report, result);
  }
  const std::size_t omitted_count = report.results.size() - displayed_count;
  return format_table(lines) +
         (omitted_count == 0 ? "" : format_omitted_count(omitted_count, "more output")) +
         first_failure;
}

}  // namespace

std::string explain(const Dataset& data, const AdalineReport& report) {
  std::string text;
  if (report.results.size() == 1) {
    const AdalineResult& result = report.results[0];
    text = format_adaline_outcome(report, result) + format_adaline_stability(report) +
           format_optimality_gap(result, report.options.bias) + format_fit_table(data, result);
  } else {
    const auto is_finished = [](const auto& run) { return run.outcome < AdalineOutcome::diverged; };
    text =
        fmt::format("Finished on {} of {}.\n", std::ranges::count_if(report.results, is_finished),
                    format_count(report.results.size(), "output")) +
        format_adaline_stability(report) + format_adaline_output_table(data, report);
  }
  for (const auto& [key, reason] : report.omitted_results)
    text += fmt::format("Omitted \"{}\": {}.\n", to_string(key), reason);
  if (report.stopped && !report.options.run_only)
    text += fmt::format("Results may be incomplete: {}.\n", format_stop_reason(*report.stopped));
  return text + format_adaline_options(report.options) +
         "Decimals are rounded; the JSON answer has the exact values.\n";
}

}  // namespace percert::inline adaline_module
