#include <fmt/format.h>

#include <ranges>

#include "features/separability/report/text.hpp"
#include "percert/report/changing.hpp"
#include "report/text_format.hpp"

namespace percert::inline incremental_module {
namespace {

std::string summarize_prefix(const Dataset& data, const SeparablePrefix& prefix) {
  if (prefix.first_breaking_row)
    return fmt::format("row {} is the first that breaks separability",
                       data.row_number(*prefix.first_breaking_row));
  if (!prefix.stopped) return "no row breaks separability";
  const Conflict& conflict = prefix.full_result.conflict;
  auto text = fmt::format("{}; separable for the first {}", format_stop_reason(*prefix.stopped),
                          format_count(prefix.separable_row_count, "row"));
  if (conflict.empty()) return text;
  return text + fmt::format(", but not through row {}", data.row_number(conflict.back().row));
}

}  // namespace

std::string explain(const WindowChange& change) {
  constexpr std::size_t max_listed_rows = 12;
  if (change.verdict == Verdict::separable) return fmt::format("Row {}: separable.\n", change.row);
  return fmt::format("Row {}: not separable; infeasible subset: {}.\n", change.row,
                     format_row_number_list(change.conflict_rows, max_listed_rows));
}

std::string explain(const Dataset& /*data*/, const WindowReport& report) {
  constexpr std::size_t max_listed_changes = 50;
  const auto qualifier = describe_hyperplane_constraint(report.options.separability.constraint);
  const char* const negation = report.verdict == Verdict::separable ? "" : "not ";
  auto text = report.stopped
                  ? format_undecided_line(report.stopped)
                  : fmt::format("The last window is {}separable{}.\n", negation, qualifier);
  text += fmt::format("{} in {}, with a window of {}; verified in exact arithmetic.\n",
                      format_count(report.change_count, "verdict change"),
                      format_count(report.row_count, "row"),
                      format_count(report.options.window_size, "row"));
  for (const WindowChange& change : report.changes | std::views::take(max_listed_changes))
    text += explain(change);
  if (report.changes.size() <= max_listed_changes) return text;
  return text + format_omitted_count(report.changes.size() - max_listed_changes, "more change");
}

std::string explain(const Dataset& data, const std::vector<SeparablePrefix>& results) {
  if (results.size() != 1) {
    std::vector<VerdictLine> lines;
    for (const auto& [target, prefix] : std::views::zip(data.targets, results)) {
      lines.push_back(
          {format_target_name(target), prefix.full_result.verdict, summarize_prefix(data, prefix)});
    }
    if (results.empty()) return format_verdict_table(lines, "target", {});
    return format_verdict_table(lines, "target", results[0].full_result.constraint);
  }
  const SeparablePrefix& prefix = results[0];
  const std::string summary = summarize_prefix(data, prefix);
  if (prefix.stopped) return fmt::format("First breaking row undecided: {}.\n", summary);
  const auto format_verdict = [&](const Separability& result) {
    return explain_verdict(data, data.targets.at(0), prefix.separable_row_count, result);
  };
  std::string text = fmt::format("In input order, {}.\n\n", summary);
  if (!prefix.first_breaking_row) return text + format_verdict(prefix.full_result);
  if (prefix.separable_row_count != 0)
    text += "Before that row:\n" + format_verdict(prefix.prefix_result) + "\n";
  return text + "Including that row:\n" + format_verdict(prefix.full_result);
}

}  // namespace percert::inline incremental_module
