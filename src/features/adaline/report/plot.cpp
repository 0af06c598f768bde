#include "percert/report/adaline.hpp"
#include "percert/separability.hpp"
#include "report/svg/scatter_plot.hpp"
#include "report/text_format.hpp"

namespace percert::inline adaline_module {
namespace {

constexpr StrokeStyle adaline_stroke{"#009E73", 2.5, "8 4"};
constexpr StrokeStyle optimum_stroke{"#CC79A7", 2, "2 3"};

std::string format_fit_legend(const std::string& name, const LinearFit& fit) {
  return name + ": " +
         (fit.error_count ? format_count(*fit.error_count, "row") + " misclassified"
                          : "error " + format_plot_number(fit.squared_error));
}

std::string format_run_legend(const AdalineResult& result) {
  const bool has_diverged = result.outcome == AdalineOutcome::diverged;
  return format_fit_legend((has_diverged ? "ADALINE, diverged after " : "ADALINE after ") +
                               format_count(result.epochs, "epoch"),
                           result.final_fit);
}

AxisProjection make_adaline_projection(const PlotContext& context, const AdalineResult& result) {
  return {"ADALINE's output", context.data.features, result.final_fit.unit};
}

SvgPanel draw_regression_panel(const PlotContext& context, const Target& target,
                               const AdalineResult& result) {
  const RowGroups groups{{"data"}, Labels(context.data.features.rows())};
  const bool is_univariate = context.data.features.columns() == 1;
  ScatterPlot scatter(
      context, groups,
      is_univariate ? context.project_feature(0) : make_adaline_projection(context, result),
      AxisProjection{truncate_to_width(target.column, Chart::frame_height),
                     *target.numeric_values,
                     {{Rational(1)}, 0}});
  scatter.draw_rows();
  const auto to_line = [](const Unit& unit) {
    return HalfPlane{unit.weights[0], -1, unit.threshold};
  };
  scatter.chart.draw_boundary(is_univariate ? to_line(result.final_fit.unit) : HalfPlane{1, -1, 0},
                              adaline_stroke, format_run_legend(result));
  if (!is_univariate) {
    scatter.chart.add_caption("A row on the line is fitted exactly.");
  } else if (result.optimum) {
    scatter.chart.draw_boundary(to_line(result.optimum->unit), optimum_stroke,
                                format_fit_legend("least squares", *result.optimum));
  }
  return scatter.chart.finish_panel("ADALINE's fit of " + truncate_to_width(target.column));
}

SvgPanel draw_separator_panel(const PlotContext& context, const Target& target,
                              const AdalineResult& result) {
  const Matrix& rows = context.data.features;
  const bool is_projected = rows.columns() > 2;
  Separability solution;
  if (result.separable != false) {
    SeparabilityOptions options{.max_margin = !is_projected && !context.is_through_origin};
    if (context.is_through_origin) options.constraint = HyperplaneConstraint::ties_negative;
    solution = decide_separability(rows, target.labels, options, context.control);
    if (solution.stopped) throw Stopped(*solution.stopped);
  }
  const bool is_separable = solution.verdict == Verdict::separable;
  const Unit separator{{solution.weights.begin(), solution.weights.end()}, solution.threshold};

  AxisProjection x_projection = make_adaline_projection(context, result);
  x_projection.included_values.emplace_back(0);
  std::optional<AxisProjection> y_projection;
  if (is_separable)
    y_projection = AxisProjection{"exact separator's score \u2212 threshold", rows, separator, {0}};
  const RowGroups groups = make_row_groups(target);
  ScatterPlot scatter = is_projected ? ScatterPlot(context, groups, x_projection, y_projection)
                                     : ScatterPlot(context, groups);
  Chart& chart = scatter.chart;
  scatter.draw_rows();
  if (is_separable) {
    chart.draw_boundary(is_projected ? HalfPlane{0, 1, 0} : to_half_plane(separator),
                        {foreground_color, 2}, "exact separator: 0 rows misclassified");
  } else {
    chart.add_caption(context.is_through_origin
                          ? "No hyperplane through the origin separates these classes."
                          : "No hyperplane separates these classes.");
  }
  chart.draw_boundary(is_projected ? HalfPlane{1, 0, 0} : to_half_plane(result.final_fit.unit),
                      adaline_stroke, format_run_legend(result));
  if (!is_projected && result.optimum) {
    chart.draw_boundary(to_half_plane(result.optimum->unit), optimum_stroke,
                        format_fit_legend("least squares", *result.optimum));
  }
  return chart.finish_panel((is_separable ? "ADALINE and an exact separator: " : "ADALINE: ") +
                            format_target_name(target));
}

}  // namespace

std::string plot_adaline(const Dataset& data, const AdalineReport& report, const Control& control) {
  require_matching_results(report.results.size() == data.targets.size());
  const PlotContext context(data, report.results.size(), !report.options.bias, control);
  std::vector<SvgPanel> panels;
  for (std::size_t k = 0; k < context.panel_count; ++k) {
    control.throw_if_stopped();
    const Target& target = data.targets[k];
    const AdalineResult& result = report.results[k];
    require_matching_results(result.final_fit.unit.weights.size() == data.features.columns());
    panels.push_back(target.numeric_values ? draw_regression_panel(context, target, result)
                                           : draw_separator_panel(context, target, result));
  }
  return render_svg_document(std::move(panels), report.results.size());
}

}  // namespace percert::inline adaline_module
