// Plot panels shared by the separability reports.
#pragma once

#include <string>
#include <vector>

#include "percert/separability.hpp"
#include "report/svg/scatter_plot.hpp"

namespace percert::inline separability_module {

std::string format_class_comparison(const RowGroups& groups);

/// Draws the rows with the hyperplane of `unit` and its margin.
SvgPanel draw_separator_panel(const PlotContext& context, const RowGroups& groups, const Unit& unit,
                              bool is_max_margin, const std::string& heading);

/// Appends the panels for `result`; `subject` names the classes in their heading.
void add_verdict_panels(std::vector<SvgPanel>& panels, const PlotContext& context,
                        const RowGroups& groups, const Separability& result,
                        const std::string& subject);

/// Draws the intersecting convex hulls and, for more than two features, the convex coefficients.
std::vector<SvgPanel> draw_conflict_panels(const PlotContext& context, const RowGroups& groups,
                                           const Conflict& conflict, const std::string& heading);

struct MultiplierBar {
  std::string name;
  Rational fraction;
  std::size_t group = 0;
};

/// Draws the largest `bars`, in percent.
SvgPanel draw_multiplier_bars(std::vector<MultiplierBar> bars, const RowGroups& groups,
                              const std::string& heading, const std::string& caption);

}  // namespace percert::inline separability_module
