#include <fmt/format.h>

#include <algorithm>

#include "features/separability/report/text.hpp"
#include "percert/report/explain.hpp"
#include "percert/report/multiclass.hpp"
#include "report/text_format.hpp"
#include "support/utf8.hpp"

namespace percert::inline multiclass_module {
namespace {

constexpr std::size_t max_linear_machine_lines = 50;

/// Formats one column per class; for a large machine, only its size.
std::string format_linear_machine(const Dataset& data, const Layer& units) {
  constexpr std::size_t max_class_columns = 12;
  if (units.size() > max_class_columns) return format_omitted_count(units.size(), "unit");
  std::vector<std::vector<std::string>> lines{{""}};
  for (auto& target : data.targets) lines[0].push_back(" " + escape_unprintable(target.positive));
  const auto add_line = [&](const std::string& name, const auto& get_value) {
    lines.push_back({name});
    for (const Unit& unit : units) {
      lines.back().push_back((get_value(unit) < 0 ? "" : " ") + abbreviate_number(get_value(unit)));
    }
  };
  const std::size_t feature_count = data.feature_names.size();
  const std::size_t displayed_count = feature_count <= max_linear_machine_lines ? feature_count : 0;
  for (std::size_t j = 0; j < displayed_count; ++j)
    add_line(escape_unprintable(data.feature_names[j]),
             [j](auto& unit) { return unit.weights[j]; });
  add_line("threshold", [](const Unit& unit) { return unit.threshold; });
  return format_truncated_table(lines, (feature_count - displayed_count) * units.size(), "weight");
}

std::string format_class_constraints(const ClassPartition& classes,
                                     const std::vector<ClassConstraint>& conflict) {
  const Dataset& data = classes.data;
  std::vector<std::vector<std::string>> lines{{"row", "class", "competing class", "multiplier"}};
  for (std::size_t i = 0; i < std::min(conflict.size(), max_linear_machine_lines); ++i) {
    const ClassConstraint& entry = conflict[i];
    lines.push_back({std::to_string(data.row_number(entry.row)),
                     escape_unprintable(data.targets[classes.row_classes[entry.row]].positive),
                     escape_unprintable(data.targets[entry.competing_class].positive),
                     abbreviate_number(entry.multiplier)});
  }
  return format_truncated_table(lines, conflict.size() + 1 - lines.size(), "more row");
}

}  // namespace

std::string explain(const ClassPartition& classes, std::string_view input_name) {
  return explain(classes.data, input_name, false);
}

std::string explain(const ClassPartition& classes, const std::vector<ClassPair>& pairs) {
  std::vector<VerdictLine> lines;
  const auto& targets = classes.data.targets;
  const auto get_name = [&](std::size_t k) { return escape_unprintable(targets[k].positive); };
  lines.reserve(pairs.size());
  for (const auto& [negative_class, positive_class, result] : pairs) {
    lines.push_back({get_name(negative_class) + " vs " + get_name(positive_class), result.verdict,
                     summarize_separability(result)});
  }
  return format_verdict_table(lines, "class pair",
                              pairs.empty() ? HyperplaneConstraint{} : pairs[0].result.constraint);
}

std::string explain(const ClassPartition& classes, const JointSeparability& result) {
  if (result.verdict == Verdict::undecided) return format_undecided_line(result.stopped);
  if (result.verdict == Verdict::separable) {
    return fmt::format(
        "Jointly separable{}: the class of each row has the highest score (weighted sum minus "
        "threshold).\n{}Verified on all {} in exact arithmetic.\n",
        describe_hyperplane_constraint(result.constraint),
        format_linear_machine(classes.data, result.linear_machine.layers[0]),
        format_count(classes.row_classes.size(), "row"));
  }
  return fmt::format(
      "Not jointly separable{}: each of these rows needs its class to score above a competing "
      "class.\n{}The weighted score differences always sum to 0. Verified in exact arithmetic.\n",
      describe_hyperplane_constraint(result.constraint),
      format_class_constraints(classes, result.conflict));
}

}  // namespace percert::inline multiclass_module
