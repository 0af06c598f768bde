#include <fmt/format.h>

#include <ranges>

#include "features/separability/report/text.hpp"
#include "percert/report/repair.hpp"
#include "report/text_format.hpp"

namespace percert::inline repair_module {
namespace {

std::string summarize_repair(const Repair& repair) {
  if (repair.verdict == Verdict::undecided) return format_stop_reason(repair.stopped.value());
  return fmt::format("remove {} ({}){}", format_count(repair.removed_rows.size(), "row"),
                     repair.is_minimum()
                         ? "minimum"
                         : fmt::format("lower bound: {}", repair.disjoint_conflicts.size()),
                     repair.stopped ? "; " + format_stop_reason(*repair.stopped) : "");
}

}  // namespace

std::string explain(const Dataset& data, const std::vector<Repair>& results) {
  constexpr std::size_t max_listed_rows = 100;
  if (results.size() != 1) {
    std::vector<VerdictLine> lines;
    for (const auto& [target, repair] : std::views::zip(data.targets, results)) {
      lines.push_back({format_target_name(target), repair.verdict, summarize_repair(repair)});
    }
    return format_verdict_table(lines, "target",
                                results.empty() ? HyperplaneConstraint{} : results[0].constraint);
  }
  const Repair& repair = results[0];
  if (repair.verdict == Verdict::undecided) return format_undecided_line(repair.stopped);
  std::vector<std::size_t> row_numbers;
  row_numbers.reserve(repair.removed_rows.size());
  for (const RemovedRow& removed_row : repair.removed_rows)
    row_numbers.push_back(data.row_number(removed_row.row));
  Separability separator;
  separator.verdict = Verdict::separable;
  separator.constraint = repair.constraint;
  separator.weights = repair.weights;
  separator.threshold = repair.threshold;
  const std::size_t retained_count = data.features.rows() - row_numbers.size();
  const auto separator_text = explain_verdict(data, data.targets.at(0), retained_count, separator);
  if (row_numbers.empty()) return separator_text + "No row needs to be removed.\n";

  const std::size_t lower_bound = repair.disjoint_conflicts.size();
  std::string text = fmt::format(
      "Not separable{}: {}.\nRemoved: {}.\nLower bound: {}, from {}.\n",
      describe_hyperplane_constraint(repair.constraint), summarize_repair(repair),
      format_row_number_list(row_numbers, max_listed_rows), format_count(lower_bound, "row"),
      format_count(lower_bound, "disjoint infeasible subset"));
  if (!repair.is_minimum() && repair.is_irredundant())
    text += "The set is irredundant: each removed row is infeasible with the retained rows.\n";
  return text + "\nRetained rows:\n" + separator_text;
}

}  // namespace percert::inline repair_module
