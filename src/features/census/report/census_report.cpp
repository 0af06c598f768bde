#include "percert/report/census.hpp"

#include <fmt/ranges.h>

#include "features/census/checkpoint.hpp"
#include "report/text_format.hpp"

namespace percert::inline census_module {
namespace {

std::string format_grouped_digits(const Integer& count) {
  std::string digits = to_string(count);
  for (std::size_t offset = digits.size(); offset > 3; offset -= 3) digits.insert(offset - 3, ",");
  return digits;
}

}  // namespace

std::string format_answer_json(const Census& census, double seconds) {
  Json json = serialize_census(census);
  json["seconds"] = {{"read", 0.0}, {"solve", seconds}};
  return format_json(json);
}

std::string explain(const Census& census) {
  std::string text;
  if (census.stopped) {
    text = "Undecided: " + format_stop_reason(*census.stopped);
    if (census.partition_digest.empty()) return text + " before counting began.\n";
    text += fmt::format(" after {} of {}. The counts are partial.\n",
                        fmt::group_digits(census.completed_subtree_count),
                        format_count(census.subtree_count, "subtree"));
  }
  const auto [shard_index, shard_count] = census.shard;
  text += "Threshold functions of at most " + format_count(census.input_count, "input");
  text += shard_count > 1 ? fmt::format(", shard {}/{} only:\n", shard_index, shard_count) : ":\n";
  const CensusCounts& counts = census.counts;
  text += format_table(
      {{"functions", format_grouped_digits(counts.function_count)},
       {"classes, up to permuting and negating inputs", format_grouped_digits(counts.class_count)},
       {"self-dual classes of " + format_count(census.input_count + 1, "input"),
        format_grouped_digits(counts.self_dual_class_count)},
       {"pruned branches", format_grouped_digits(counts.pruned_branch_count)}});
  if (census.minimize && !counts.max_objective_table.empty()) {
    // A maximum over a subset of the classes is only a lower bound on the overall maximum.
    const bool covers_all_classes = shard_count == 1 && is_census_complete(census);
    text += fmt::format(
        "{} minimal {}: {}, attained by hex:{}.\n",
        covers_all_classes ? "Worst-case" : "Lower bound on the worst-case",
        census.minimize == Minimize::sum ? "sum of absolute weights" : "maximum absolute weight",
        to_string(counts.max_objective), counts.max_objective_table);
  }
  return text + "Evidence: computation. Every class and pruned branch was verified exactly.\n";
}

std::string format_class_list_header(std::size_t input_count) {
  std::string line = "table,";
  for (std::size_t i = 1; i <= input_count; ++i) line += fmt::format("w{},", i);
  return line + "threshold,functions\n";
}

std::string format_class_list_row(const ThresholdClass& threshold_class) {
  const auto& [table, weights, threshold, function_count] = threshold_class;
  return fmt::format("hex:{},{}{}{},{}\n", table.hex(), fmt::join(weights, ","),
                     weights.empty() ? "" : ",", threshold, function_count);
}

}  // namespace percert::inline census_module
