#include <algorithm>

#include "features/separability/report/plot.hpp"
#include "matrix/select_rows.hpp"
#include "percert/report/multiclass.hpp"
#include "report/text_format.hpp"

namespace percert::inline multiclass_module {
namespace {

/// One group per class index. A class keeps its style across panels if there are enough styles.
RowGroups make_class_groups(const ClassPartition& classes,
                            const std::vector<std::size_t>& class_indices) {
  RowGroups groups{{}, Labels(classes.row_classes.size(), hidden_group), {}};
  for (const std::size_t k : class_indices) {
    require_matching_results(k < classes.class_rows.size());
    const std::size_t group_index = groups.names.size();
    for (auto row : classes.class_rows[k])
      groups.row_groups[row] = static_cast<std::uint8_t>(group_index);
    groups.style_indices.push_back(classes.class_rows.size() <= plot_style_count ? k : group_index);
    groups.names.push_back(truncate_to_width(format_class_name(classes.data.targets[k], true)));
  }
  return groups;
}

/// Returns the unit that fires where `unit` scores higher than `other_unit`.
Unit subtract_unit(Unit unit, const Unit& other_unit) {
  for (std::size_t j = 0; j < unit.weights.size(); ++j) unit.weights[j] -= other_unit.weights[j];
  unit.threshold -= other_unit.threshold;
  return unit;
}

SvgPanel draw_decision_regions(const PlotContext& context, const ClassPartition& classes,
                               const Layer& machine) {
  const auto class_indices = make_row_range(machine.size());
  const RowGroups groups = make_class_groups(classes, class_indices);
  ScatterPlot scatter(context, groups);
  for (const std::size_t k : class_indices) {
    std::vector<HalfPlane> half_planes;

    for (const Unit& other_unit : machine)
      half_planes.push_back(to_half_plane(subtract_unit(machine[k], other_unit)));
    const PlotPoints region = scatter.chart.intersect_half_planes(half_planes);
    scatter.chart.fill_polygon(region, get_stroke_style(k).color, 0.12);
    scatter.chart.draw_line(compute_convex_hull(region), {foreground_color, 1});
  }
  scatter.draw_rows();
  scatter.chart.add_caption("Each decision region is colored by the class with the highest score.");
  return scatter.chart.finish_panel("One linear machine separates the classes");
}

SvgPanel draw_joint_conflict_panel(const ClassPartition& classes,
                                   const std::vector<ClassConstraint>& conflict) {
  require_matching_results(!conflict.empty());
  Integer multiplier_sum;
  for (const ClassConstraint& constraint : conflict) multiplier_sum += constraint.multiplier;
  std::vector<MultiplierBar> bars;
  std::vector<std::string> labels;
  for (const auto& [row, competing_class, multiplier] : conflict) {
    require_matching_results(row < classes.row_classes.size() &&
                             competing_class < classes.class_rows.size());
    const auto& targets = classes.data.targets;
    const std::string label = truncate_to_width(targets[classes.row_classes[row]].positive) +
                              " over " + truncate_to_width(targets[competing_class].positive);
    auto style_index = static_cast<std::size_t>(std::ranges::find(labels, label) - labels.begin());
    if (style_index == labels.size())
      labels.push_back(style_index + 1 < plot_style_count ? label : "other classes");
    labels.resize(std::min(labels.size(), plot_style_count));
    style_index = std::min(style_index, plot_style_count - 1);
    bars.push_back({"row " + std::to_string(classes.data.row_number(row)),
                    Rational(multiplier, multiplier_sum), style_index});
  }

  return draw_multiplier_bars(
      std::move(bars), {labels, {}, make_row_range(labels.size())},
      "No linear machine separates the classes",
      "Each row requires a positive score difference between its class and a competing class. With "
      "these coefficients the differences sum to 0 for all weights.");
}

}  // namespace

std::string plot_separability(const ClassPartition& classes, const std::vector<ClassPair>& pairs,
                              const Control& control) {
  require_matching_results(!pairs.empty());
  const bool is_through_origin = pairs[0].result.constraint != HyperplaneConstraint::unconstrained;
  const PlotContext context(classes.data, pairs.size(), is_through_origin, control);
  std::vector<SvgPanel> panels;
  for (std::size_t k = 0; k < context.panel_count; ++k) {
    const auto& [negative_class, positive_class, result] = pairs[k];
    const auto groups = make_class_groups(classes, {negative_class, positive_class});
    add_verdict_panels(panels, context, groups, result, format_class_comparison(groups));
  }
  return render_svg_document(std::move(panels), pairs.size());
}

std::string plot_separability(const ClassPartition& classes, const JointSeparability& result,
                              const Control& control) {
  if (result.verdict == Verdict::not_separable)
    return render_svg_document({draw_joint_conflict_panel(classes, result.conflict)});
  if (result.verdict == Verdict::undecided) {
    SvgPanel panel;
    panel.draw_heading("Undecided: a limit was reached");
    panel.height = 30;
    return render_svg_document({panel});
  }
  const std::size_t class_count = classes.class_rows.size();
  const std::size_t column_count = classes.data.features.columns();
  validate_network(result.linear_machine);
  require_matching_results(result.linear_machine.get_output_count() == class_count &&
                           result.linear_machine.input_count == column_count);
  const Layer& machine = result.linear_machine.layers.at(0);
  const bool is_one_panel = column_count <= 2 && class_count <= plot_style_count;
  const std::size_t pair_count = is_one_panel ? 1 : class_count * (class_count - 1) / 2;
  const PlotContext context(classes.data, pair_count,
                            result.constraint != HyperplaneConstraint::unconstrained, control);
  if (is_one_panel) return render_svg_document({draw_decision_regions(context, classes, machine)});
  std::vector<SvgPanel> panels;
  for (std::size_t i = 0; i < class_count; ++i) {
    for (std::size_t j = i + 1; j < class_count && panels.size() < context.panel_count; ++j) {
      const RowGroups groups = make_class_groups(classes, {i, j});
      const Unit unit = subtract_unit(machine[j], machine[i]);
      const std::string heading = "One linear machine: " + format_class_comparison(groups);
      panels.push_back(draw_separator_panel(context, groups, unit, false, heading));
    }
  }
  return render_svg_document(std::move(panels), pair_count);
}

}  // namespace percert::inline multiclass_module
