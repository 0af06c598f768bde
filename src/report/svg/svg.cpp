#include "report/svg/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "report/text_format.hpp"
#include "support/utf8.hpp"

namespace percert::inline report_module {
namespace {

constexpr double text_inset = 16;

std::string escape_xml(std::string_view text) {
  const std::string printable_text = escape_unprintable(text);
  std::string xml;
  for (std::string_view remaining_text = printable_text; !remaining_text.empty();) {
    // U+FFFE and U+FFFF are valid UTF-8, but not valid XML.
    if (remaining_text.starts_with("\xEF\xBF\xBE") || remaining_text.starts_with("\xEF\xBF\xBF")) {
      xml += "\uFFFD";
      remaining_text.remove_prefix(3);
      continue;
    }
    const char byte = remaining_text.front();
    remaining_text.remove_prefix(1);
    xml += byte == '&' ? "&amp;" : byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : std::string{byte};
  }
  return xml;
}

/// Returns the width in em. The first byte of a UTF-8 character accounts for its full width.
double estimate_byte_width(char byte) {
  const auto byte_value = static_cast<unsigned char>(byte);
  if (byte_value >= 0xE3) return 1;
  if (byte_value >= 0x80) return byte_value >= 0xC0 ? 0.7 : 0;
  if (std::string_view(" .,:;'ijlft()").contains(byte)) return 0.33;
  if (std::string_view("mwMW@%").contains(byte)) return 0.9;
  return byte >= 'A' && byte <= 'Z' ? 0.72 : 0.57;
}

std::string format_svg_path(const PlotPoints& points) {
  std::string path;
  for (const PlotPoint& point : points) {
    path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : ' ', point.x, point.y);
  }
  return path;
}

std::string format_stroke_attributes(const StrokeStyle& stroke) {
  return fmt::format(R"(stroke="{}" stroke-width="{:.2g}")", stroke.color, stroke.width) +
         (stroke.dash_array.empty() ? ""
                                    : fmt::format(R"( stroke-dasharray="{}")", stroke.dash_array));
}

/// Returns the marker outline as a path relative to its center.
std::string format_marker_outline(std::size_t style_index, double radius) {
  if (style_index % plot_style_count == 0) {
    return fmt::format(
        "m-{0:.2g} 0a{0:.2g} {0:.2g} 0 0 0 {1:.2g} 0a{0:.2g} {0:.2g} 0 0 0-{1:.2g} 0", radius,
        2 * radius);
  }
  struct MarkerShape {
    int vertex_count;
    double rotation;
    double inner_radius;  ///< Relative radius of every second vertex; below 1 gives a star.
  };
  constexpr MarkerShape shapes[]{{3, 0, 1},     {4, 0.125, 1},   {4, 0, 1},   {3, 0.5, 1},
                                 {10, 0, 0.45}, {8, 0.125, 0.4}, {3, 0.25, 1}};
  const MarkerShape& shape = shapes[style_index % plot_style_count - 1];
  std::string path;
  PlotPoint last_vertex;
  for (int i = 0; i < shape.vertex_count; ++i) {
    const double angle = 2 * std::numbers::pi * (shape.rotation + 1.0 * i / shape.vertex_count);
    const double vertex_radius = 1.3 * radius * (i % 2 == 0 ? 1 : shape.inner_radius);
    const PlotPoint vertex{vertex_radius * std::sin(angle), -vertex_radius * std::cos(angle)};
    path += fmt::format("{}{:.1f} {:.1f}", i == 0 ? 'm' : ' ', vertex.x - last_vertex.x,
                        vertex.y - last_vertex.y);
    last_vertex = vertex;
  }
  return path + 'z';
}

}  // namespace

StrokeStyle get_stroke_style(std::size_t style_index) {
  constexpr std::array colors{"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                              "#E69F00", "#56B4E9", "#000000", "#888888"};
  constexpr std::array dash_arrays{"",    "7 3",  "2 2", "9 3 2 3",
                                   "4 4", "13 3", "1 4", "6 2 2 2 2 2"};
  return {colors.at(style_index % plot_style_count), 1.8,
          dash_arrays.at(style_index % plot_style_count)};
}

double estimate_text_width(std::string_view text, double font_size) {
  double width = 0;
  for (const char byte : text) width += font_size * estimate_byte_width(byte);
  return width;
}

std::string truncate_to_width(std::string_view text, double max_width, double font_size) {
  std::string printable_text = escape_unprintable(text);
  if (estimate_text_width(printable_text, font_size) <= max_width) return printable_text;
  std::size_t byte_count = 0;
  for (double used_width = font_size;
       (used_width += font_size * estimate_byte_width(printable_text[byte_count])) <= max_width;)
    ++byte_count;
  return printable_text.substr(0, byte_count) + "\u2026";
}

std::string format_plot_number(const Rational& value) {
  const bool is_short_integer = denominator(value) == 1 && abs(value) < 10'000'000;
  return is_short_integer ? to_string(value) : format_rounded_decimal(value, 4);
}

void SvgPanel::draw_text(PlotPoint position, std::string_view text, const TextStyle& style) {
  const auto [x, y] = position;
  if (style.has_background) {
    const double half_width = estimate_text_width(text, style.font_size) / 2 + 3;
    const double left = x - half_width, right = x + half_width;
    const double top = y - 0.85 * style.font_size, bottom = y + 0.15 * style.font_size;
    fill_polygon({{left, top}, {right, top}, {right, bottom}, {left, bottom}}, "white", 0.9);
  }
  constexpr std::array anchors{"start", "middle", "end"};
  elements += fmt::format(
      R"(<text {} font-size="{}" text-anchor="{}" fill="{}"{}>{}</text>)"
      "\n",
      style.is_vertical ? fmt::format("transform=\"translate({:.1f} {:.1f}) rotate(-90)\"", x, y)
                        : fmt::format(R"(x="{:.1f}" y="{:.1f}")", x, y),
      style.font_size, anchors.at(static_cast<std::size_t>(style.anchor)), style.color,
      style.is_bold ? R"( font-weight="bold")" : "", escape_xml(text));
}

void SvgPanel::draw_heading(std::string_view text) {
  title = truncate_to_width(text, width - 2 * text_inset, 15);
  draw_text({text_inset, 26}, title, {.font_size = 14, .is_bold = true});
}

void SvgPanel::draw_paragraph(std::string_view text) {
  while (!text.empty()) {
    std::size_t line_end = text.size();
    while (estimate_text_width(text.substr(0, line_end)) > width - 2 * text_inset) {
      const std::size_t space_index = text.rfind(' ', line_end - 1);
      if (space_index == std::string_view::npos) break;
      line_end = space_index;
    }
    height += 16;
    draw_text({text_inset, height}, text.substr(0, line_end), {.color = muted_color});
    text.remove_prefix(std::min(line_end + 1, text.size()));
  }
}

void SvgPanel::draw_line(const PlotPoints& points, const StrokeStyle& stroke) {
  if (points.size() < 2) return;
  elements += fmt::format("<path d=\"{}\" fill=\"none\" {}/>\n", format_svg_path(points),
                          format_stroke_attributes(stroke));
}

void SvgPanel::fill_polygon(const PlotPoints& vertices, std::string_view color, double opacity) {
  if (vertices.size() < 3) return;
  elements += fmt::format("<path d=\"{}z\" fill=\"{}\" fill-opacity=\"{}\"/>\n",
                          format_svg_path(vertices), color, opacity);
}

void SvgPanel::draw_markers(const PlotPoints& points, std::size_t style_index, double radius) {
  if (points.empty()) return;
  const std::string outline = format_marker_outline(style_index, radius);
  elements += fmt::format(R"(<path fill="{0}" fill-opacity="0.55" stroke="{0}" d=")",
                          get_stroke_style(style_index).color);
  for (const PlotPoint& point : points) elements += format_svg_path({point}) + outline;
  elements += "\"/>\n";
}

void SvgPanel::draw_circle(PlotPoint center, double radius, std::string_view fill_color,
                           const StrokeStyle& stroke) {
  elements += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\" fill=\"{}\" {}/>\n",
                          center.x, center.y, radius, fill_color, format_stroke_attributes(stroke));
}

std::string render_svg_document(std::vector<SvgPanel> panels, std::size_t result_count) {
  if (result_count > max_plot_panels) {
    panels.back().draw_paragraph(
        fmt::format("Only the first {} of {} results are drawn.", max_plot_panels, result_count));
  }
  std::string body;
  PlotPoint canvas_size, origin;
  for (std::size_t k = 0; k < panels.size(); ++k) {
    if (k % 2 == 0) origin = {0, canvas_size.y};
    body += fmt::format("<g transform=\"translate({:.0f} {:.0f})\">\n{}</g>\n", origin.x, origin.y,
                        panels[k].elements);
    origin.x += panels[k].width;
    canvas_size = {std::max(canvas_size.x, origin.x),
                   std::max(canvas_size.y, origin.y + panels[k].height + 14)};
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" )"
      R"(viewBox="0 0 {0:.0f} {1:.0f}" role="img" font-family="Helvetica, Arial, sans-serif" )"
      "stroke-linejoin=\"round\">\n<title>{2}</title>\n"
      "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{3}</svg>\n",
      canvas_size.x, canvas_size.y, escape_xml(panels.at(0).title), body);
}

}  // namespace percert::inline report_module
