// Learning curves: errors and weights by epoch.
#include <algorithm>

#include "percert/report/training.hpp"
#include "report/svg/epoch_chart.hpp"
#include "report/svg/scatter_plot.hpp"
#include "report/text_format.hpp"

namespace percert::inline perceptron_module {
namespace {

using TargetHistory = TrainingHistory::TargetHistory;

constexpr std::size_t max_weight_curves = 6;
/// Calls visit(k, value) for the curves of TargetHistory::parameter_curves.
template <class Visit>
void for_each_plotted_weight(const Unit& unit, const Visit& visit) {
  visit(0, unit.threshold);
  if (unit.weights.size() > max_weight_curves) {
    visit(1, *std::ranges::max_element(unit.weights));
    visit(2, *std::ranges::min_element(unit.weights));
    return;
  }
  for (std::size_t j = 0; j < unit.weights.size(); ++j) visit(j + 1, unit.weights[j]);
}

Chart make_training_chart(const Training& result, const TargetHistory& run, PlotAxis y_axis) {
  Chart chart(make_epoch_axis(result.epochs), std::move(y_axis));
  if (const auto& cycle = result.cycle) {
    shade_epochs(chart, cycle->start_epoch - 1, cycle->start_epoch - 1 + cycle->period,
                 "cycle of " + format_count(cycle->period, "epoch") + ", from epoch " +
                     std::to_string(cycle->start_epoch));
  }
  add_stride_caption(chart, run.errors);
  if (run.observed_epoch_count < result.epochs)
    chart.add_caption("Subsampled to " + format_count(run.observed_epoch_count, "epoch") + ".");
  return chart;
}

SvgPanel draw_error_panel(const Target& target, const Training& result, const TargetHistory& run) {
  EpochSamples samples = run.errors.get_values();
  if (samples.empty()) samples.push_back({result.epochs, result.errors});
  Chart chart = make_training_chart(
      result, run, {"misclassified rows", collect_curve_values({samples}, {0}), TickMode::integer});
  draw_epoch_curve(chart, samples, run.errors.get_bucket_width(), 0, "errors after the epoch");
  return chart.finish_panel("Training for " + truncate_to_width(format_target_name(target), 200) +
                            ": " + std::string(to_string(result.outcome)) + " after " +
                            format_count(result.epochs, "epoch"));
}

SvgPanel draw_weight_panel(const Dataset& data, const Training& result, const TargetHistory& run) {
  require_matching_results(result.initial_unit.weights.size() == data.feature_names.size());
  std::vector<EpochSamples> curves;
  for_each_plotted_weight(result.initial_unit, [&](std::size_t k, const Rational& initial_value) {
    EpochSamples& curve = curves.emplace_back(
        k < run.parameter_curves.size() ? run.parameter_curves[k].get_values() : EpochSamples{});
    curve.insert(curve.begin(), {0, initial_value});
  });
  std::vector<std::string> names = data.feature_names;
  if (names.size() > max_weight_curves)
    names = {"maximum of " + format_count(names.size(), "weight"), "minimum weight"};
  Chart chart = make_training_chart(result, run, {"value", collect_curve_values(curves, {})});
  const auto bucket_width = run.errors.get_bucket_width();
  for (std::size_t k = 1; k < curves.size(); ++k)
    draw_epoch_curve(chart, curves[k], bucket_width, k - 1, truncate_to_width(names[k - 1]));
  draw_epoch_curve(chart, curves[0], bucket_width, max_weight_curves, "threshold");
  if (result.cycle) chart.add_caption("The weights at the start and end of the cycle are equal.");
  return chart.finish_panel("Weights and threshold");
}

}  // namespace

TrainingObserver TrainingHistory::observer(TrainingObserver next_observer) {
  // Samples every epoch below 4,096, and then about 1,400 per doubling. The stride varies, which
  // avoids aliasing with the period of a cycle.
  if (!next_observer.on_epoch)
    next_observer.is_epoch_requested = [](auto epoch) { return epoch % (epoch >> 11U | 1U) == 0; };
  next_observer.on_epoch = [this, next_callback = std::move(next_observer.on_epoch)](
                               const TrainingStep& step, std::size_t error_count) {
    if (next_callback) next_callback(step, error_count);
    if (step.target_index >= max_plot_panels) return;
    if (runs.size() <= step.target_index) runs.resize(step.target_index + 1);
    TargetHistory& run = runs[step.target_index];
    ++run.observed_epoch_count;
    run.errors.add_value(step.epoch, error_count);
    for_each_plotted_weight(step.unit, [&](std::size_t k, const Rational& value) {
      if (run.parameter_curves.size() <= k) run.parameter_curves.resize(k + 1);
      run.parameter_curves[k].add_value(step.epoch, value);
    });
  };
  return next_observer;
}

std::string plot_training(const Dataset& data, const std::vector<Training>& results,
                          const TrainingHistory& history) {
  require_matching_results(!results.empty() && results.size() == data.targets.size());
  const TargetHistory empty_run;
  std::vector<SvgPanel> panels;
  for (std::size_t k = 0; k < std::min(results.size(), max_plot_panels); ++k) {
    const TargetHistory& run = k < history.runs.size() ? history.runs[k] : empty_run;
    const EpochSamples samples = run.errors.get_values();
    require_matching_results((samples.empty() ? 0 : samples.back().epoch) == results[k].epochs);
    panels.push_back(draw_error_panel(data.targets[k], results[k], run));
    panels.push_back(draw_weight_panel(data, results[k], run));
  }
  return render_svg_document(std::move(panels), results.size());
}

TrainingHistory replay_training_history(const Dataset& data, const TrainingReport& report,
                                        const Control& control) {
  TrainingHistory history;
  const TrainingObserver recorder = history.observer();
  TrainingOptions options = report.options;
  options.bound = options.race = false;
  options.max_epochs = std::ranges::max_element(report.results, {}, &Training::epochs)->epochs;
  options.observer = {};
  options.observer.is_epoch_requested = [&](std::uint64_t epoch) {
    return recorder.is_epoch_requested(epoch) ||
           std::ranges::count(report.results, epoch, &Training::epochs) > 0;
  };
  options.observer.on_epoch = [&](const TrainingStep& step, std::size_t error_count) {
    if (step.epoch <= report.results[step.target_index].epochs)
      recorder.on_epoch(step, error_count);
  };
  for (const Training& run : train(data, options, control)) {
    if (run.exhausted_limit == TrainingLimit::time_limit) throw Stopped(StopReason::time_limit);
    if (run.exhausted_limit == TrainingLimit::cancelled) throw Stopped(StopReason::cancelled);
  }
  return history;
}

}  // namespace percert::inline perceptron_module
