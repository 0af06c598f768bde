#include <algorithm>
#include <cmath>

#include "percert/report/backprop.hpp"
#include "report/svg/epoch_chart.hpp"
#include "report/svg/scatter_plot.hpp"
#include "support/format_count.hpp"

namespace percert::inline backprop_module {

ErrorObserver make_error_recorder(EpochCurve& curve, ErrorObserver next_observer) {
  return [&curve, chained_callback = std::move(next_observer)](std::uint64_t epoch, double error) {
    if (chained_callback) chained_callback(epoch, error);
    if (std::isfinite(error)) curve.add_value(epoch, Rational(error));
  };
}

std::string plot_backprop(const Backprop& run, const EpochCurve& errors) {
  EpochSamples curve = errors.get_values();
  require_matching_results(!curve.empty());
  const std::vector<Rational> values = collect_curve_values({curve}, {});
  const Rational& min_error = *std::ranges::min_element(values);
  const bool is_logarithmic = min_error > 0 && *std::ranges::max_element(values) > 100 * min_error;
  const auto to_axis_value = [&](const Rational& error) {
    return is_logarithmic ? Rational(compute_log10(error)) : error;
  };
  for (EpochCurve::EpochValue& sample : curve) sample.value = to_axis_value(sample.value);
  const Rational target_error(run.options.target_error);
  const bool shows_target = !is_logarithmic || target_error > 0;
  Chart chart(
      make_epoch_axis(curve.back().epoch),
      {is_logarithmic ? "error (logarithmic scale)" : "error",
       collect_curve_values({curve}, {shows_target ? to_axis_value(target_error) : curve[0].value}),
       is_logarithmic ? TickMode::logarithmic : TickMode::decimal});
  if (const auto& escape = run.escape) {
    shade_epochs(chart, escape->stall_epoch, escape->stall_epoch + escape->epochs,
                 escape->is_accepted ? "saturation escape" : "saturation escape (reverted)");
  }
  draw_epoch_curve(chart, curve, errors.get_bucket_width(), 0, "half the sum of squared errors");
  if (shows_target)
    chart.draw_boundary({0, 1, to_axis_value(target_error)}, {foreground_color, 1, "6 3"},
                        "target " + format_plot_number(target_error));
  add_stride_caption(chart, errors);
  return render_svg_document(
      {chart.finish_panel("Backpropagation: " + std::string(to_string(run.outcome)) + " after " +
                          format_count(run.epochs, "epoch"))});
}

}  // namespace percert::inline backprop_module
