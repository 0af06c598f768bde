#include <algorithm>

#include "features/separability/report/plot.hpp"
#include "percert/report/separability.hpp"
#include "report/text_format.hpp"

namespace percert::inline separability_module {

std::string format_class_comparison(const RowGroups& groups) {
  return groups.names[1] + " vs " + groups.names[0];
}

SvgPanel draw_separator_panel(const PlotContext& context, const RowGroups& groups, const Unit& unit,
                              bool is_max_margin, const std::string& heading) {
  const Matrix& matrix = context.data.features;
  require_matching_results(unit.weights.size() == matrix.columns());
  const bool plots_scores = matrix.columns() > 2;
  const std::string axis_label = "weighted sum of the " + format_count(matrix.columns(), "feature");
  auto scatter =
      plots_scores
          ? ScatterPlot(context, groups, {axis_label, matrix, {unit.weights, 0}, {unit.threshold}})
          : ScatterPlot(context, groups);
  Chart& chart = scatter.chart;
  const HalfPlane half_plane = plots_scores ? HalfPlane{1, 0, unit.threshold} : to_half_plane(unit);
  Rational norm_squared;
  for (const Rational& weight : unit.weights) norm_squared += weight * weight;
  const Rational functional_margin =
      compute_min_functional_margin(matrix, groups.row_groups, unit, context.control);
  scatter.draw_rows();
  if (functional_margin > 0 && norm_squared > 0) {
    const HalfPlane lower_bound{half_plane.a, half_plane.b, half_plane.c - functional_margin};
    const HalfPlane upper_bound{half_plane.a, half_plane.b, half_plane.c + functional_margin};
    using Decimal = boost::multiprecision::mpf_float_50;
    const Decimal squared_margin(Rational(functional_margin * functional_margin / norm_squared));
    const std::string margin_label =
        (is_max_margin ? "maximum margin " : "margin ") + Decimal(sqrt(squared_margin)).str(4);
    const bool is_visible = chart.compute_pixel_offset(half_plane, functional_margin) >= 2;
    if (is_visible) {
      chart.fill_polygon(chart.intersect_half_planes({lower_bound, upper_bound.get_opposite()}),
                         muted_color, 0.18, margin_label);
      for (const HalfPlane& boundary : {lower_bound, upper_bound})
        chart.draw_boundary(boundary, {muted_color, 1, "4 3"});
    }
    chart.add_caption("The " + (is_visible ? "margin" : margin_label + ", too narrow to draw,") +
                      " is the distance to the nearest row, in feature units.");
  }
  const auto label = plots_scores ? "threshold " + format_plot_number(unit.threshold) : "separator";
  chart.draw_boundary(half_plane, {foreground_color, 2}, label);
  return chart.finish_panel(heading);
}

void add_verdict_panels(std::vector<SvgPanel>& panels, const PlotContext& context,
                        const RowGroups& groups, const Separability& result,
                        const std::string& subject) {
  const std::string suffix = (context.is_through_origin ? " through the origin: " : ": ") + subject;
  if (result.verdict == Verdict::undecided) {
    ScatterPlot scatter(context, groups);
    scatter.draw_rows();
    scatter.chart.add_caption("A limit was reached before the verdict.");
    panels.push_back(scatter.chart.finish_panel("Undecided: " + format_class_comparison(groups)));
  } else if (result.verdict == Verdict::separable) {
    const Unit unit{{result.weights.begin(), result.weights.end()}, result.threshold};
    panels.push_back(draw_separator_panel(context, groups, unit, result.margin.has_value(),
                                          "Separable" + suffix));
  } else {
    panels.append_range(
        draw_conflict_panels(context, groups, result.conflict, "Not separable" + suffix));
  }
}

std::string plot_separability(const Dataset& data, const std::vector<Separability>& results,
                              const Control& control) {
  require_matching_results(!results.empty() && results.size() == data.targets.size());
  const PlotContext context(data, results.size(),
                            results[0].constraint != HyperplaneConstraint::unconstrained, control);
  std::vector<SvgPanel> panels;
  for (std::size_t k = 0; k < context.panel_count; ++k) {
    require_matching_results(!data.targets[k].numeric_values);
    const RowGroups groups = make_row_groups(data.targets[k]);
    add_verdict_panels(
        panels, context, groups, results[k],
        results.size() > 1 ? format_target_name(data.targets[k]) : format_class_comparison(groups));
  }
  return render_svg_document(std::move(panels), results.size());
}

std::vector<Separability> map_results_to_rows(const Dataset& rows,
                                              std::vector<Separability> results) {
  const std::vector<std::size_t>& row_numbers = rows.row_numbers;
  if (row_numbers.empty()) return results;
  const auto remap_rows = [&](Conflict& conflict) {
    for (ConflictRow& entry : conflict)
      entry.row = std::ranges::lower_bound(row_numbers, entry.row + 1) - row_numbers.begin();
  };
  for (Separability& result : results) {
    remap_rows(result.conflict);
    if (result.margin) remap_rows(result.margin->support);
  }
  return results;
}

}  // namespace percert::inline separability_module
