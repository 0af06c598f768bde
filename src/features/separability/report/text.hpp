// Text building blocks shared by the separability reports.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "percert/report/separability.hpp"

namespace percert::inline separability_module {

/// Returns "", or " through the origin" followed by the tie rule.
std::string_view describe_hyperplane_constraint(HyperplaneConstraint constraint);

std::string format_undecided_line(const std::optional<StopReason>& stop_reason);

/// Formats `lines`, followed by `omitted_count` and `noun` unless the count is 0.
std::string format_truncated_table(const std::vector<std::vector<std::string>>& lines,
                                   std::size_t omitted_count, std::string_view noun);

/// Returns "row 3" or "rows 3, 4, 9", followed by a count of the rows beyond `max_count`.
std::string format_row_number_list(std::vector<std::size_t> row_numbers, std::size_t max_count);

std::string explain_verdict(const Dataset& data, const Target& target, std::size_t row_count,
                            const Separability& result);

/// The result for one target, output or class pair, as a line of a table.
struct VerdictLine {
  std::string name;
  Verdict verdict;
  std::string details;
};

std::string summarize_separability(const Separability& result);

/// Formats the count of each verdict, followed by `lines`. `noun` names what a line is about.
std::string format_verdict_table(const std::vector<VerdictLine>& lines, std::string_view noun,
                                 HyperplaneConstraint constraint);

/// Describes the intersection of the convex hulls as a clause, followed by a coefficient table.
std::string explain_conflict(const Dataset& data, const Target& target, const Conflict& conflict);

/// Tabulates `conflict` with convex coefficients if `is_convex`, else with its multipliers.
std::string format_conflict_table(const BooleanFunction& function, const FunctionOutput& output,
                                  const Conflict& conflict, bool is_convex = true);

}  // namespace percert::inline separability_module
