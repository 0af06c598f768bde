#include "report/svg/chart.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace percert::inline report_module {
namespace {

constexpr double frame_left = 88, frame_bottom = 42 + Chart::frame_height;
constexpr double legend_left = 16;

PlotPoint to_pixel(PlotPoint point) {
  return {frame_left + point.x * Chart::frame_width, frame_bottom - point.y * Chart::frame_height};
}

PlotPoints to_pixels(PlotPoints positions) {
  for (PlotPoint& position : positions) position = to_pixel(position);
  return positions;
}

PlotPoints make_unit_square() {
  return {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
}

}  // namespace

Chart::Chart(PlotAxis horizontal_axis, PlotAxis vertical_axis)
    : x_axis(std::move(horizontal_axis)),
      y_axis(std::move(vertical_axis)),
      legend_cursor_{legend_left, frame_bottom + 58} {
  const StrokeStyle grid_stroke{"#E6E6E6", 1};
  for (const AxisTick& tick : x_axis.ticks) {
    draw_line({{tick.position, 0}, {tick.position, 1}}, grid_stroke);
    panel_.draw_text({to_pixel({tick.position, 0}).x, frame_bottom + 16}, tick.label,
                     {TextAnchor::middle, 11});
  }
  double max_width = 0;
  for (const AxisTick& tick : y_axis.ticks) {
    draw_line({{0, tick.position}, {1, tick.position}}, grid_stroke);
    panel_.draw_text({frame_left - 6, to_pixel({0, tick.position}).y + 4}, tick.label,
                     {TextAnchor::end, 11});
    max_width = std::max(max_width, estimate_text_width(tick.label, 11));
  }
  draw_line({{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}, {muted_color, 1});
  panel_.draw_text({frame_left + frame_width / 2, frame_bottom + 35}, x_axis.title,
                   {TextAnchor::middle});
  panel_.draw_text({std::max(frame_left - max_width - 18, 12.0), frame_bottom - frame_height / 2},
                   y_axis.title, {.anchor = TextAnchor::middle, .is_vertical = true});
}

PlotPoint Chart::add_legend_entry(std::string_view text) {
  constexpr double swatch_width = 32;
  const double width = swatch_width + estimate_text_width(text);
  if (legend_cursor_.x > legend_left && legend_cursor_.x + width > panel_width - legend_left) {
    legend_cursor_ = {legend_left, legend_cursor_.y + 19};
  }
  const auto [x, y] = legend_cursor_;
  panel_.draw_text({x + swatch_width, y}, text);
  legend_cursor_.x += width + 14;
  return {x + 13, y - 4};
}

void Chart::draw_line(const PlotPoints& points, const StrokeStyle& stroke,
                      std::string_view legend_text) {
  panel_.draw_line(to_pixels(points), stroke);
  if (legend_text.empty()) return;
  const PlotPoint center = add_legend_entry(legend_text);
  panel_.draw_line({{center.x - 13, center.y}, {center.x + 13, center.y}}, stroke);
}

void Chart::fill_polygon(const PlotPoints& vertices, std::string_view color, double opacity,
                         std::string_view legend_text) {
  panel_.fill_polygon(to_pixels(vertices), color, opacity);
  if (legend_text.empty()) return;
  const PlotPoint center = add_legend_entry(legend_text);
  PlotPoints swatch = make_unit_square();
  for (auto& point : swatch) point = {center.x - 11 + 22 * point.x, center.y - 6 + 12 * point.y};
  panel_.fill_polygon(swatch, color, opacity);
}

void Chart::draw_markers(const PlotPoints& points, std::size_t style_index, double radius,
                         std::string_view legend_text) {
  panel_.draw_markers(to_pixels(points), style_index, radius);
  if (!legend_text.empty()) panel_.draw_markers({add_legend_entry(legend_text)}, style_index);
}

void Chart::draw_circles(const PlotPoints& points, double radius, std::string_view fill_color,
                         std::string_view legend_text) {
  for (const PlotPoint& point : points) panel_.draw_circle(to_pixel(point), radius, fill_color);
  if (!legend_text.empty()) panel_.draw_circle(add_legend_entry(legend_text), radius, fill_color);
}

void Chart::draw_label(PlotPoint position, std::string_view text, bool prefer_above) {
  const PlotPoint pixel = to_pixel(position);
  const double max_x = panel_width - estimate_text_width(text, 11) / 2 - 4;
  panel_.draw_text(
      {std::min(pixel.x, max_x), pixel.y + (position.y < (prefer_above ? 0.9 : 0.1) ? -13 : 22)},
      text, {.anchor = TextAnchor::middle, .font_size = 11, .has_background = true});
}

// The exact transformation to frame coordinates keeps the rounding error below a pixel.
PlotPoints Chart::clip_polygon(const PlotPoints& polygon, const HalfPlane& region,
                               PlotPoints& intersections) const {
  const Rational a = region.a * x_axis.span, b = region.b * y_axis.span;
  const Rational c = region.c - region.a * x_axis.min_value - region.b * y_axis.min_value;
  const Rational norm = abs(a) + abs(b);
  if (norm == 0) return c <= 0 ? polygon : PlotPoints{};
  const PlotPoint normal{to_clamped_double(a / norm), to_clamped_double(b / norm)};
  const double offset = to_clamped_double(c / norm);
  PlotPoints clipped_polygon;
  for (std::size_t k = 0; k < polygon.size(); ++k) {
    const PlotPoint start = polygon[k], end = polygon[(k + 1) % polygon.size()];
    const double start_distance = normal.x * start.x + normal.y * start.y - offset;
    const double end_distance = normal.x * end.x + normal.y * end.y - offset;
    if (start_distance >= 0) clipped_polygon.push_back(start);
    if ((start_distance >= 0) == (end_distance >= 0)) continue;
    const double fraction = start_distance / (start_distance - end_distance);
    clipped_polygon.push_back(
        {start.x + fraction * (end.x - start.x), start.y + fraction * (end.y - start.y)});
    intersections.push_back(clipped_polygon.back());
  }
  return clipped_polygon;
}

PlotPoints Chart::intersect_half_planes(const std::vector<HalfPlane>& regions) const {
  PlotPoints polygon = make_unit_square(), intersections;
  for (const auto& region : regions) polygon = clip_polygon(polygon, region, intersections);
  return polygon;
}

void Chart::draw_boundary(const HalfPlane& region, const StrokeStyle& stroke,
                          const std::string& legend_text) {
  PlotPoints endpoints;
  clip_polygon(make_unit_square(), region, endpoints);
  const auto* suffix = region.a == 0 && region.b == 0 ? " (zero weights)" : " (outside the plot)";
  draw_line(endpoints, stroke,
            endpoints.empty() && !legend_text.empty() ? legend_text + suffix : legend_text);
}

double Chart::compute_pixel_offset(const HalfPlane& region, const Rational& step) const {
  const Rational a = region.a * x_axis.span, b = region.b * y_axis.span;
  const Rational norm = abs(a) + abs(b);
  return to_clamped_double(step / norm) / std::hypot(to_clamped_double(a / norm) / frame_width,
                                                     to_clamped_double(b / norm) / frame_height);
}

void Chart::add_caption(std::string_view sentence) {
  caption_.append(caption_.empty() ? "" : " ").append(sentence);
}

SvgPanel Chart::finish_panel(std::string_view heading) {
  panel_.draw_heading(heading);
  panel_.height = legend_cursor_.y + 5;
  panel_.draw_paragraph(caption_);
  return std::move(panel_);
}

}  // namespace percert::inline report_module
