#include "report/svg/epoch_chart.hpp"

#include <algorithm>
#include <array>

#include "support/format_count.hpp"

namespace percert::inline report_module {
namespace {

/// Above this stride, samples have been dropped, so a min-max band is drawn.
constexpr std::uint64_t max_stride_without_band = 2;

/// Returns the minimum and maximum y of each bucket of `stride` epochs, at the bucket's center. The
/// first and last samples keep their x coordinates.
std::array<PlotPoints, 2> compute_curve_envelope(const Chart& chart, const EpochSamples& curve,
                                                 std::uint64_t stride) {
  std::array<PlotPoints, 2> envelope;
  for (std::size_t begin = 0, end = 1; begin < curve.size(); begin = end++) {
    const std::uint64_t bucket_index = curve[begin].epoch / stride;
    while (begin > 0 && end + 1 < curve.size() && curve[end].epoch / stride == bucket_index) ++end;
    const double first_x = chart.x_axis.normalize_value(curve[begin].epoch);
    const double x = (first_x + chart.x_axis.normalize_value(curve[end - 1].epoch)) / 2;
    double min_y = chart.y_axis.normalize_value(curve[begin].value), max_y = min_y;
    const bool includes_first_sample = begin == 1 && curve[0].epoch / stride == bucket_index;
    for (std::size_t k = includes_first_sample ? 0 : begin; k < end; ++k) {
      min_y = std::min(min_y, chart.y_axis.normalize_value(curve[k].value));
      max_y = std::max(max_y, chart.y_axis.normalize_value(curve[k].value));
    }
    envelope[0].push_back({x, min_y});
    envelope[1].push_back({x, max_y});
  }
  return envelope;
}

}  // namespace

std::vector<Rational> collect_curve_values(const std::vector<EpochSamples>& curves,
                                           std::vector<Rational> values) {
  for (const EpochSamples& curve : curves) {
    for (const EpochCurve::EpochValue& sample : curve) values.push_back(sample.value);
  }
  return values;
}

PlotAxis make_epoch_axis(std::uint64_t epoch_count) {
  return {"epoch", {Rational(0), Rational(epoch_count)}, TickMode::integer};
}

void draw_epoch_curve(Chart& chart, const EpochSamples& curve, std::uint64_t stride,
                      std::size_t style_index, std::string_view legend_text) {
  constexpr std::size_t max_markers = 40;
  auto [lower_edge, outline] =
      compute_curve_envelope(chart, curve, stride > max_stride_without_band ? stride : 1);
  // Long curves mark a subset of points, since dash patterns are illegible on a noisy line.
  PlotPoints marker_points;
  const std::size_t marker_stride = outline.size() <= max_markers ? 1 : outline.size() / 8;
  for (auto k = marker_stride * style_index / plot_style_count; k < outline.size();
       k += marker_stride) {
    marker_points.push_back(outline[k]);
  }
  StrokeStyle stroke = get_stroke_style(style_index);
  if (marker_stride > 1) stroke = {stroke.color, 1.2};
  if (stride > max_stride_without_band) {
    outline.insert(outline.end(), lower_edge.rbegin(), lower_edge.rend());
    chart.fill_polygon(outline, stroke.color, 0.3);
  }
  chart.draw_line(outline, stroke);
  chart.draw_markers(marker_points, style_index, 3.5, legend_text);
}

void shade_epochs(Chart& chart, std::uint64_t first_epoch, std::uint64_t last_epoch,
                  const std::string& legend_text) {
  const double left_x = chart.x_axis.normalize_value(first_epoch);
  const double right_x =
      std::max(chart.x_axis.normalize_value(last_epoch), left_x + 3 / Chart::frame_width);
  chart.fill_polygon({{left_x, 0}, {right_x, 0}, {right_x, 1}, {left_x, 1}}, "#F0E442", 0.35,
                     legend_text);
  for (const double x : {left_x, right_x})
    chart.draw_line({{x, 0}, {x, 1}}, {muted_color, 1, "4 3"});
}

void add_stride_caption(Chart& chart, const EpochCurve& curve) {
  if (curve.get_bucket_width() <= max_stride_without_band) return;
  chart.add_caption("A band spans the values in every " +
                    format_count(curve.get_bucket_width(), "epoch") + ".");
}

}  // namespace percert::inline report_module
