#include "report/svg/scatter_plot.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "report/text_format.hpp"
#include "support/message.hpp"

namespace percert::inline report_module {
namespace {

constexpr std::size_t max_plot_markers = 4000;  ///< The total over all groups and panels of a plot.

PlotAxis make_projection_axis(const AxisProjection& projection, const NormalizedScores& scores) {
  auto values = projection.included_values;
  values.insert(values.end(), {scores.min, scores.max});
  return {projection.title, values};
}

/// Keeps the first point in each square of `cell_size` pixels.
PlotPoints downsample_points(const PlotPoints& points, double cell_size) {
  const auto column_count = static_cast<std::size_t>(Chart::frame_width / cell_size) + 1;
  const auto row_count = static_cast<std::size_t>(Chart::frame_height / cell_size) + 1;
  std::vector<bool> is_occupied(column_count * row_count);
  PlotPoints sampled_points;
  for (const PlotPoint& point : points) {
    const auto row = static_cast<std::size_t>(point.y * Chart::frame_height / cell_size);
    const auto column = static_cast<std::size_t>(point.x * Chart::frame_width / cell_size);
    if (!is_occupied[row * column_count + column]) sampled_points.push_back(point);
    is_occupied[row * column_count + column] = true;
  }
  return sampled_points;
}

/// Returns one point per pixel that `group_index` covers.
PlotPoints collect_group_pixels(const ScatterPlot& plot, const Labels& groups,
                                std::size_t group_index) {
  PlotPoints points;
  for (std::size_t row = 0; row < groups.size(); ++row) {
    if (groups[row] == group_index) points.push_back(plot.get_row_position(row));
  }
  return downsample_points(points, 1);
}

}  // namespace

RowGroups make_row_groups(const Target& target) {
  return {{truncate_to_width(format_class_name(target, false)),
           truncate_to_width(format_class_name(target, true))},
          target.labels};
}

void require_matching_results(bool do_results_match) {
  if (!do_results_match)
    throw_input_error(ErrorCode::input_mismatch, "the results to plot do not match the data");
}

PlotContext::PlotContext(const Dataset& dataset, std::size_t result_count, bool has_no_bias,
                         const Control& run_control)
    : data(dataset),
      panel_count(std::min(result_count, max_plot_panels)),
      is_through_origin(has_no_bias),
      control(run_control) {
  require_matching_results(panel_count > 0 && data.feature_names.size() == data.features.columns());
  for (const Target& target : data.targets) {
    const auto label_count =
        target.numeric_values ? target.numeric_values->rows() : target.labels.size();
    require_matching_results(label_count == data.features.rows());
  }
}

AxisProjection PlotContext::project_feature(std::size_t column) const {
  AxisProjection projection{"(no feature)", data.features, {}};
  projection.unit.weights.resize(data.features.columns());
  if (column < data.features.columns()) {
    projection.title = truncate_to_width(data.feature_names[column], Chart::frame_height);
    projection.unit.weights[column] = 1;
  }
  if (is_through_origin) projection.included_values.emplace_back(0);
  return projection;
}

HalfPlane to_half_plane(const Unit& unit) {
  std::vector<Rational> weights = unit.weights;
  weights.resize(2);
  return {weights[0], weights[1], unit.threshold};
}

ScatterPlot::ScatterPlot(const PlotContext& context, const RowGroups& groups,
                         const AxisProjection& x_projection,
                         const std::optional<AxisProjection>& y_projection)
    : context_(context),
      groups_(groups),
      x_scores_(compute_normalized_scores(x_projection.rows, groups.row_groups, x_projection.unit,
                                          context.control)),
      y_scores_(y_projection.transform([&](const AxisProjection& projection) {
        return compute_normalized_scores(projection.rows, groups.row_groups, projection.unit,
                                         context.control);
      })),
      chart(make_projection_axis(x_projection, x_scores_),
            y_projection ? make_projection_axis(*y_projection, *y_scores_)
                         : PlotAxis("one band for each class", {Rational(0)}, TickMode::none)),
      min_position_{chart.x_axis.normalize_value(x_scores_.min),
                    y_scores_ ? chart.y_axis.normalize_value(y_scores_->min) : 0},
      max_position_{chart.x_axis.normalize_value(x_scores_.max),
                    y_scores_ ? chart.y_axis.normalize_value(y_scores_->max) : 1} {}

ScatterPlot::ScatterPlot(const PlotContext& context, const RowGroups& groups)
    : ScatterPlot(context, groups, context.project_feature(0),
                  context.data.features.columns() > 1 ? std::optional(context.project_feature(1))
                                                      : std::nullopt) {}

PlotPoint ScatterPlot::get_row_position(std::size_t row) const {
  const double x = min_position_.x + x_scores_.fractions[row] * (max_position_.x - min_position_.x);
  if (y_scores_)
    return {x, min_position_.y + y_scores_->fractions[row] * (max_position_.y - min_position_.y)};
  // Multiples of the golden ratio give a low-discrepancy jitter within the band.
  constexpr std::size_t max_unjittered_rows = 16;
  const double stride = groups_.row_groups.size() <= max_unjittered_rows ? 0 : std::numbers::phi;
  const double phase = 0.5 + static_cast<double>(row) * stride;
  const double band_offset = 0.2 + 0.6 * (phase - std::floor(phase));
  return {x, (groups_.row_groups[row] + band_offset) / static_cast<double>(groups_.names.size())};
}

void ScatterPlot::draw_rows() {
  const auto max_group_markers = max_plot_markers / context_.panel_count / groups_.names.size();
  bool is_downsampled = false;
  for (std::size_t group_index = 0; group_index < groups_.names.size(); ++group_index) {
    context_.control.throw_if_stopped();
    const PlotPoints pixels = collect_group_pixels(*this, groups_.row_groups, group_index);
    PlotPoints points = pixels;
    for (int cell_size = 3; points.size() > max_group_markers; cell_size += 1 + cell_size / 8) {
      points = downsample_points(pixels, cell_size);
      is_downsampled = true;
    }
    marker_count_ += points.size();
    const std::size_t row_count = std::ranges::count(groups_.row_groups, group_index);
    chart.draw_markers(points, groups_.style_indices[group_index],
                       groups_.row_groups.size() > 500 ? 2.5 : 4,
                       groups_.names[group_index] + " (" + format_count(row_count, "row") + ")");
  }
  if (is_downsampled) chart.add_caption("Each marker represents nearby rows of its class.");
}

void ScatterPlot::draw_hulls() {
  for (std::size_t group_index = 0; group_index < groups_.names.size(); ++group_index) {
    const auto hull =
        compute_convex_hull(collect_group_pixels(*this, groups_.row_groups, group_index));
    const StrokeStyle stroke = get_stroke_style(groups_.style_indices[group_index]);
    chart.fill_polygon(hull, stroke.color, 0.1);
    chart.draw_line(hull, {stroke.color, 0.8, stroke.dash_array});
  }
}

// Andrew's monotone chain: the lower half from left to right, then the upper half back.
PlotPoints compute_convex_hull(PlotPoints points) {
  std::ranges::sort(points, [](auto p, auto q) { return p.x != q.x ? p.x < q.x : p.y < q.y; });
  PlotPoints hull;
  for (int chain_index = 0; chain_index < 2; ++chain_index) {
    const std::size_t chain_start = hull.size();
    for (const PlotPoint& point : points) {
      for (; hull.size() >= chain_start + 2; hull.pop_back()) {
        const PlotPoint p = hull[hull.size() - 2], q = hull.back();
        if ((q.x - p.x) * (point.y - p.y) > (q.y - p.y) * (point.x - p.x)) break;
      }
      hull.push_back(point);
    }
    std::ranges::reverse(points);
  }
  return hull;
}

}  // namespace percert::inline report_module
