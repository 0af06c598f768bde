#include "features/separability/report/plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "support/format_count.hpp"

namespace percert::inline separability_module {
namespace {

/// The rows of one class in a conflict.
struct ClassConvexCombination {
  std::size_t row_count = 0;
  Integer multiplier_sum;
  std::vector<Rational> point;  ///< The weighted mean of the rows; empty if there are none.
};

struct HullIntersection {
  std::array<ClassConvexCombination, 2> classes;
  std::vector<std::size_t> columns;  ///< The plotted columns, preferably varying in the conflict.
};

HullIntersection find_hull_intersection(const PlotContext& context, const RowGroups& groups,
                                        const Conflict& conflict) {
  const Matrix& matrix = context.data.features;
  require_matching_results(!conflict.empty());
  for (const auto& [row, multiplier] : conflict)
    require_matching_results(row < matrix.rows() && groups.row_groups[row] < 2 && multiplier > 0);
  HullIntersection intersection;
  const std::vector<Rational> first_row = matrix.get_row(conflict[0].row);
  std::vector<bool> is_varying(first_row.size());
  for (const ConflictRow& entry : conflict) {
    context.control.throw_if_stopped();
    const std::vector<Rational> row = matrix.get_row(entry.row);
    for (std::size_t j = 0; j < row.size(); ++j)
      is_varying[j] = is_varying[j] || row[j] != first_row[j];
    intersection.classes.at(groups.row_groups[entry.row]).multiplier_sum += entry.multiplier;
    ++intersection.classes.at(groups.row_groups[entry.row]).row_count;
  }
  for (const bool selects_varying : {true, false}) {
    for (std::size_t j = 0; j < is_varying.size() && intersection.columns.size() < 2; ++j) {
      if (is_varying[j] == selects_varying) intersection.columns.push_back(j);
    }
  }
  std::ranges::sort(intersection.columns);
  for (const ConflictRow& entry : conflict) {
    context.control.throw_if_stopped();
    const std::vector<Rational> row = matrix.get_row(entry.row);
    auto& combination = intersection.classes.at(groups.row_groups[entry.row]);
    combination.point.resize(2);
    for (std::size_t k = 0; k < intersection.columns.size(); ++k) {
      combination.point[k] +=
          row[intersection.columns[k]] * Rational(entry.multiplier, combination.multiplier_sum);
    }
  }
  return intersection;
}

std::string format_row_label(const PlotContext& context, const ConflictRow& entry) {
  return "row " + std::to_string(context.data.row_number(entry.row));
}

/// Labels the rows, merging labels that would overlap. Labels point away from the mean height.
void label_rows(ScatterPlot& scatter, const PlotContext& context, Conflict pending_rows) {
  double mean_y = 0;
  for (const ConflictRow& entry : pending_rows)
    mean_y += scatter.get_row_position(entry.row).y / static_cast<double>(pending_rows.size());
  while (!pending_rows.empty()) {
    const PlotPoint position = scatter.get_row_position(pending_rows[0].row);
    std::string label;
    Conflict distant_rows;
    for (const ConflictRow& entry : pending_rows) {
      const PlotPoint neighbor = scatter.get_row_position(entry.row);
      if (std::abs(neighbor.x - position.x) > 0.1 || std::abs(neighbor.y - position.y) > 0.05) {
        distant_rows.push_back(entry);
      } else {
        label += (label.empty() ? "" : ", ") + format_row_label(context, entry);
      }
    }
    scatter.chart.draw_label(position, label, position.y >= mean_y);
    pending_rows = std::move(distant_rows);
  }
}

void draw_convex_combinations(Chart& chart, const PlotContext& context,
                              const HullIntersection& intersection) {
  const bool is_1d = intersection.columns.size() < 2;
  const auto to_chart_point = [&](const std::vector<Rational>& point) {
    return PlotPoint{chart.x_axis.normalize_value(point[0]),
                     is_1d ? 0.5 : chart.y_axis.normalize_value(point[1])};
  };
  PlotPoints positions;
  for (const auto& combination : intersection.classes) {
    if (!combination.point.empty()) positions.push_back(to_chart_point(combination.point));
  }
  for (const PlotPoint& position : positions) {
    if (is_1d) chart.draw_line({{position.x, 0}, {position.x, 1}}, {foreground_color, 1, "2 3"});
  }
  if (!context.is_through_origin) {
    const auto& [negative, positive] = intersection.classes;
    require_matching_results(positions.size() == 2);
    const std::string x = format_plot_number(negative.point[0]);
    const auto point_text =
        is_1d ? x : "(" + x + ", " + format_plot_number(negative.point[1]) + ")";
    // If a class has one row, the point coincides with it and must not hide its marker.
    const double radius = negative.row_count == 1 || positive.row_count == 1 ? 2 : 4;
    chart.draw_circles({positions[0]}, radius, foreground_color, "common point: " + point_text);
    chart.add_caption(negative.row_count + positive.row_count == 2
                          ? "The two circled rows have equal features but different classes."
                          : "The convex hulls of the circled rows of both classes intersect.");
    return;
  }
  const PlotPoint origin = to_chart_point(std::vector<Rational>(2));
  for (const PlotPoint& position : positions) chart.draw_line({origin, position}, {});
  chart.draw_circles({origin}, 5, "white", "origin");
  chart.draw_circles(positions, 3, foreground_color, "convex combination");
  chart.add_caption(positions.size() == 2
                        ? "Convex combinations of the circled rows of both classes lie on one ray "
                          "from the origin, so no hyperplane through the origin separates them."
                        : "The origin is a convex combination of the circled rows, so no "
                          "hyperplane through the origin gives them all a positive margin.");
}

SvgPanel draw_hulls_panel(const PlotContext& context, const RowGroups& groups,
                          const Conflict& conflict, const HullIntersection& intersection,
                          const std::string& heading) {
  constexpr std::size_t max_circles = 200;
  constexpr std::size_t max_listed_rows = 8;
  const bool is_1d = intersection.columns.size() < 2;
  ScatterPlot scatter =
      is_1d ? ScatterPlot(context, groups)
            : ScatterPlot(context, groups, context.project_feature(intersection.columns[0]),
                          context.project_feature(intersection.columns[1]));
  Chart& chart = scatter.chart;
  if (!is_1d) scatter.draw_hulls();
  scatter.draw_rows();
  // A translucent overlay keeps a dense scatter plot from hiding the conflict.
  if (scatter.is_crowded()) chart.fill_polygon(chart.intersect_half_planes({}), "white", 0.6);
  std::array<PlotPoints, 2> vertices;
  PlotPoints circled_points;
  for (const ConflictRow& entry : conflict) {
    const PlotPoint position = scatter.get_row_position(entry.row);
    vertices.at(groups.row_groups[entry.row]).push_back(position);
    if (circled_points.size() < max_circles) circled_points.push_back(position);
  }
  for (std::size_t group_index = 0; group_index < 2 && !is_1d; ++group_index) {
    chart.draw_line(compute_convex_hull(vertices.at(group_index)),
                    {get_stroke_style(groups.style_indices[group_index]).color, 2.5});
  }
  const std::string label =
      circled_points.size() < conflict.size() ? "infeasible subset, first " : "infeasible subset, ";
  chart.draw_circles(circled_points, 8, "none", label + format_count(circled_points.size(), "row"));
  if (context.data.features.columns() <= 2 && !scatter.is_crowded()) {
    label_rows(scatter, context, conflict);
  } else if (conflict.size() <= max_listed_rows) {
    std::string row_list;
    for (const ConflictRow& entry : conflict)
      row_list += (row_list.empty() ? "" : ", ") + format_row_label(context, entry);
    chart.add_caption("Circled: " + row_list + ".");
  }
  draw_convex_combinations(chart, context, intersection);
  for (std::size_t group = 0; group < 2; ++group) {
    vertices.at(group).resize(std::min(vertices.at(group).size(), max_circles));
    chart.draw_markers(vertices.at(group), groups.style_indices[group], 4);
  }
  if (const std::size_t feature_count = context.data.features.columns(); feature_count > 2) {
    chart.add_caption("This holds in all " + format_count(feature_count, "feature") +
                      ". Only two are drawn, and an overlap in those alone would prove nothing.");
  } else if (!is_1d) {
    chart.add_caption("The thin outlines are the classes' convex hulls.");
  }
  return chart.finish_panel(heading);
}

}  // namespace

std::vector<SvgPanel> draw_conflict_panels(const PlotContext& context, const RowGroups& groups,
                                           const Conflict& conflict, const std::string& heading) {
  const HullIntersection intersection = find_hull_intersection(context, groups, conflict);
  std::vector<SvgPanel> panels{draw_hulls_panel(context, groups, conflict, intersection, heading)};
  if (context.data.features.columns() <= 2 || context.panel_count > 1 || conflict.size() <= 2)
    return panels;
  std::vector<MultiplierBar> bars;
  for (const ConflictRow& entry : conflict) {
    const std::size_t group_index = groups.row_groups[entry.row];
    const Rational fraction(entry.multiplier, intersection.classes.at(group_index).multiplier_sum);
    bars.push_back({format_row_label(context, entry), fraction, group_index});
  }
  panels.push_back(
      draw_multiplier_bars(std::move(bars), groups, "Convex coefficients",
                           "The coefficient of each row in the convex combination of its class."));
  return panels;
}

SvgPanel draw_multiplier_bars(std::vector<MultiplierBar> bars, const RowGroups& groups,
                              const std::string& heading, const std::string& caption) {
  constexpr std::size_t max_bars = 24;
  const std::size_t bar_count = bars.size();
  std::ranges::stable_sort(bars, std::greater(), &MultiplierBar::fraction);
  bars.resize(std::min(bar_count, max_bars));
  const Rational max_percent = 100 * bars.at(0).fraction;
  std::ranges::stable_sort(bars, std::less(), &MultiplierBar::group);
  const auto get_bar_y = [&](std::size_t k) {
    return 1 - (static_cast<double>(k) + 0.5) / static_cast<double>(bars.size());
  };
  PlotAxis label_axis("", {Rational(0)}, TickMode::none);
  for (std::size_t k = 0; k < bars.size(); ++k)
    label_axis.ticks.push_back({get_bar_y(k), bars[k].name});
  Chart chart({"coefficient (%)", {Rational(0), max_percent}}, std::move(label_axis));
  std::vector<PlotPoints> endpoints(groups.names.size());
  for (std::size_t k = 0; k < bars.size(); ++k) {
    const PlotPoint endpoint{chart.x_axis.normalize_value(100 * bars[k].fraction), get_bar_y(k)};
    chart.draw_line({{chart.x_axis.normalize_value(0), endpoint.y}, endpoint},
                    {get_stroke_style(groups.style_indices.at(bars[k].group)).color, 2});
    endpoints.at(bars[k].group).push_back(endpoint);
  }
  for (std::size_t group = 0; group < endpoints.size(); ++group) {
    if (!endpoints[group].empty())
      chart.draw_markers(endpoints[group], groups.style_indices[group], 4, groups.names[group]);
  }
  chart.add_caption(caption);
  if (bar_count > bars.size()) {
    chart.add_caption("These are the " + std::to_string(bars.size()) + " largest of " +
                      format_count(bar_count, "coefficient") + ".");
  }
  return chart.finish_panel(heading);
}

}  // namespace percert::inline separability_module
