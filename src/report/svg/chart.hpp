// A panel with two axes, a legend and a caption. Points are normalized to [0, 1] on each axis.
#pragma once

#include <string>
#include <string_view>

#include "report/svg/axis.hpp"
#include "report/svg/svg.hpp"

namespace percert::inline report_module {

/// The points with a x + b y >= c, in data coordinates.
struct HalfPlane {
  Rational a, b, c;

  HalfPlane get_opposite() const { return {-a, -b, -c}; }
};

/// An element with a non-empty `legend_text` gets a legend entry.
class Chart {
 public:
  static constexpr double frame_width = 532, frame_height = 320;

  Chart(PlotAxis horizontal_axis, PlotAxis vertical_axis);

  void draw_line(const PlotPoints& points, const StrokeStyle& stroke,
                 std::string_view legend_text = {});
  void fill_polygon(const PlotPoints& vertices, std::string_view color, double opacity,
                    std::string_view legend_text = {});
  void draw_markers(const PlotPoints& points, std::size_t style_index, double radius,
                    std::string_view legend_text = {});
  void draw_circles(const PlotPoints& points, double radius, std::string_view fill_color,
                    std::string_view legend_text);
  /// Draws `text` above or below `position`, overriding `prefer_above` near the frame.
  void draw_label(PlotPoint position, std::string_view text, bool prefer_above);

  /// Returns the intersection of the frame with all `regions`.
  PlotPoints intersect_half_planes(const std::vector<HalfPlane>& regions) const;
  /// Draws the boundary line. The legend notes when it lies outside the frame.
  void draw_boundary(const HalfPlane& region, const StrokeStyle& stroke,
                     const std::string& legend_text = {});

  /// Returns how many pixels the boundary moves if c grows by `step`. Requires (a, b) != 0.
  double compute_pixel_offset(const HalfPlane& region, const Rational& step) const;

  void add_caption(std::string_view sentence);
  SvgPanel finish_panel(std::string_view heading);

  const PlotAxis x_axis, y_axis;

 private:
  /// Writes `text` in the legend and returns the center of its swatch.
  PlotPoint add_legend_entry(std::string_view text);
  /// Clips a convex polygon to `region` and appends the new vertices to `intersections`.
  PlotPoints clip_polygon(const PlotPoints& polygon, const HalfPlane& region,
                          PlotPoints& intersections) const;

  SvgPanel panel_;
  PlotPoint legend_cursor_;
  std::string caption_;
};

}  // namespace percert::inline report_module
