// Scatter plots of dataset rows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/svg/chart.hpp"
#include "report/svg/normalized_scores.hpp"

namespace percert::inline report_module {

struct RowGroups {
  std::vector<std::string> names;
  Labels row_groups;  ///< The group index of each row, or `hidden_group`.
  std::vector<std::size_t> style_indices = {0, 1};  ///< The style index of each group.
};

/// Returns the negative class as group 0 and the positive class as group 1.
RowGroups make_row_groups(const Target& target);

/// The value that an axis shows for each row: weights . row - threshold.
struct AxisProjection {
  std::string title;
  Matrix rows;
  Unit unit;
  std::vector<Rational> included_values = {};  ///< Covered by the axis, besides the row scores.
};

/// The state that all panels of a plot share.
struct PlotContext {
  /// Throws InputError if `result_count` is 0 or if `dataset` lacks a feature name or label.
  PlotContext(const Dataset& dataset, std::size_t result_count, bool has_no_bias,
              const Control& run_control);

  AxisProjection project_feature(std::size_t column) const;

  const Dataset& data;
  std::size_t panel_count;  ///< The number of results that are drawn.
  bool is_through_origin;   ///< If the hyperplanes are, the feature axes include the origin.
  const Control& control;
};

/// Throws InputError unless `do_results_match`.
void require_matching_results(bool do_results_match);

/// Returns the half-plane where a unit with at most two weights fires.
HalfPlane to_half_plane(const Unit& unit);

class ScatterPlot {
 public:
  /// Without `y_projection`, each group gets a horizontal band. `groups` must outlive the plot.
  ScatterPlot(const PlotContext& context, const RowGroups& groups,
              const AxisProjection& x_projection,
              const std::optional<AxisProjection>& y_projection = {});
  /// Projects onto the first two features, or fewer if the data has fewer.
  ScatterPlot(const PlotContext& context, const RowGroups& groups);

  PlotPoint get_row_position(std::size_t row) const;
  /// Draws the rows. Large groups are thinned to one marker per grid cell.
  void draw_rows();
  /// Returns whether the markers are dense enough to hide other elements.
  bool is_crowded() const { return marker_count_ > 500; }
  void draw_hulls();

 private:
  const PlotContext& context_;
  const RowGroups& groups_;
  NormalizedScores x_scores_;
  std::optional<NormalizedScores> y_scores_;

 public:
  Chart chart;

 private:
  PlotPoint min_position_, max_position_;  ///< Of the extreme scores, normalized.
  std::size_t marker_count_ = 0;
};

/// Returns the convex hull as a closed polygon, with the first vertex repeated at the end.
PlotPoints compute_convex_hull(PlotPoints points);

}  // namespace percert::inline report_module
