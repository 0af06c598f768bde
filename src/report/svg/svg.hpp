// SVG shapes and text. Coordinates are pixels, with y increasing downward.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "percert/core/numbers.hpp"

namespace percert::inline report_module {

inline constexpr double panel_width = 640;
inline constexpr std::size_t max_plot_panels = 12;  ///< Targets or class pairs in one plot.
inline constexpr std::size_t plot_style_count = 8;  ///< Each has its own color, marker and dashes.
inline constexpr std::string_view foreground_color = "#222222";
inline constexpr std::string_view muted_color = "#666666";

struct PlotPoint {
  double x = 0, y = 0;
};
using PlotPoints = std::vector<PlotPoint>;

struct StrokeStyle {
  std::string_view color = foreground_color;
  double width = 1.5;
  std::string_view dash_array = {};
};

/// The colorblind-safe palette of Okabe and Ito, with gray instead of yellow.
StrokeStyle get_stroke_style(std::size_t style_index);

enum class TextAnchor : std::uint8_t { start, middle, end };

struct TextStyle {
  TextAnchor anchor = TextAnchor::start;
  double font_size = 12;
  std::string_view color = foreground_color;
  bool is_bold = false;
  bool is_vertical = false;
  bool has_background = false;  ///< Whether the text is drawn on a white rectangle.
};

/// Overestimates the width, because the viewer chooses the font.
double estimate_text_width(std::string_view text, double font_size = 12);
/// Returns printable text, truncated with an ellipsis to `max_width`.
std::string truncate_to_width(std::string_view text, double max_width = 200, double font_size = 12);
/// Formats a short integer exactly, and any other number to four significant digits.
std::string format_plot_number(const Rational& value);

struct SvgPanel {
  /// `text` may contain any bytes; it is escaped.
  void draw_text(PlotPoint position, std::string_view text, const TextStyle& style = {});
  void draw_heading(std::string_view text);
  /// Appends wrapped caption text below `height` and increases `height`.
  void draw_paragraph(std::string_view text);
  void draw_line(const PlotPoints& points, const StrokeStyle& stroke);
  void fill_polygon(const PlotPoints& vertices, std::string_view color, double opacity);
  void draw_markers(const PlotPoints& points, std::size_t style_index, double radius = 4);
  void draw_circle(PlotPoint center, double radius, std::string_view fill_color,
                   const StrokeStyle& stroke = {});

  double width = panel_width;
  double height = 0;

  std::string elements, title;
};

/// Returns the SVG file, with two panels per row. `result_count` includes results without a panel.
std::string render_svg_document(std::vector<SvgPanel> panels, std::size_t result_count = 1);

}  // namespace percert::inline report_module
