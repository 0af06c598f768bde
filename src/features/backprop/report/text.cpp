#include <fmt/format.h>
#include <fmt/ranges.h>

#include "features/prediction/report/prediction_report.hpp"
#include "percert/report/backprop.hpp"
#include "report/text_format.hpp"

namespace percert::inline backprop_module {
namespace {

std::string format_backprop_options(const Backprop& run) {
  const BackpropOptions& options = run.options;
  std::vector<std::size_t> widths{run.network.input_count};
  for (const Layer& layer : run.network.layers) widths.push_back(layer.size());
  return fmt::format(
      "{} sigmoid network in floating point: rate {:g}, momentum {:g}, batch size {}.\n",
      fmt::join(widths, "-"), options.rate.value(), options.momentum, options.batch_size);
}

std::string format_saturation_escape(const Backprop& run) {
  if (!run.escape) return {};
  const SaturationEscape& escape = *run.escape;
  return fmt::format(
      "A saturated output stalled training at epoch {}, with total error {:.4g}.\n"
      "Training continued for {} with 0.1 added to the output derivatives{}.\n",
      fmt::group_digits(escape.stall_epoch), escape.stall_error,
      format_count(escape.epochs, "epoch"),
      escape.is_accepted ? "" : ", and was reverted for lack of improvement");
}

std::string format_backprop_outcome(const Backprop& run) {
  std::string_view verdict = "Undecided";
  std::string cause = run.stopped ? format_stop_reason(*run.stopped) : "epoch limit reached";
  if (run.outcome == BackpropOutcome::converged) {
    verdict = "Converged";
    cause = "target error reached";
  } else if (run.outcome == BackpropOutcome::stalled) {
    verdict = "Stalled";
    cause = "no progress in " + format_count(run.options.max_stalled_epochs, "epoch");
  } else if (run.outcome == BackpropOutcome::diverged) {
    verdict = "Diverged";
    cause = run.overflowed ? "a weight exceeds 1e100 in the next epoch" : "the error increased";
  }
  return fmt::format("{} after {}: {}.\nTotal error: {:.4g} (initial {:.4g}, target {:g}).\n",
                     verdict, format_count(run.epochs, "epoch"), cause, run.error,
                     run.initial_error, run.options.target_error);
}

std::string format_network_evaluation(const Dataset& data, const Backprop& run) {
  if (run.hardening) {
    const auto error_text = explain_errors(data, run.hardening->step_prediction, Activation::step);
    return "Threshold network: " + error_text + explain_changes(data, *run.hardening);
  }
  auto text = run.prediction ? explain_errors(data, *run.prediction, Activation::sigmoid) : "";
  if (run.prediction && !run.options.harden) return text;
  return text + fmt::format("{}: {}.\n", run.prediction ? "Not hardened" : "Errors not counted",
                            format_stop_reason(run.stopped.value()));
}

}  // namespace

std::string explain(const Dataset& data, const Backprop& run) {
  return format_backprop_outcome(run) + format_network_evaluation(data, run) +
         format_saturation_escape(run) + format_backprop_options(run);
}

}  // namespace percert::inline backprop_module
