// Drawing of learning curves.
#pragma once

#include "percert/report/epoch_curve.hpp"
#include "report/svg/chart.hpp"

namespace percert::inline report_module {

using EpochSamples = std::vector<EpochCurve::EpochValue>;

/// Returns `values` followed by all values of `curves`.
std::vector<Rational> collect_curve_values(const std::vector<EpochSamples>& curves,
                                           std::vector<Rational> values);
PlotAxis make_epoch_axis(std::uint64_t epoch_count);
/// `stride` is the bucket width of the curve; wide buckets are drawn as a min-max band.
void draw_epoch_curve(Chart& chart, const EpochSamples& curve, std::uint64_t stride,
                      std::size_t style_index, std::string_view legend_text);
void shade_epochs(Chart& chart, std::uint64_t first_epoch, std::uint64_t last_epoch,
                  const std::string& legend_text);
/// Adds a caption if `curve` is drawn as a band.
void add_stride_caption(Chart& chart, const EpochCurve& curve);

}  // namespace percert::inline report_module
