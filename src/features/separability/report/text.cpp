#include "features/separability/report/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <ranges>

#include "model/boolean_function.hpp"
#include "report/text_format.hpp"
#include "support/utf8.hpp"

namespace percert::inline separability_module {
namespace {

using ReportDecimal = boost::multiprecision::mpf_float_50;
using ConflictsByClass = std::array<Conflict, 2>;

ConflictsByClass split_conflict(const Conflict& conflict, const auto& labels) {
  ConflictsByClass class_rows;
  for (const auto& entry : conflict) class_rows.at(labels[entry.row] ? 1 : 0).push_back(entry);
  return class_rows;
}

/// Inserts the convex coefficient or multiplier as the third cell of `describe_row(row, label)`.
std::string tabulate_conflict(
    const ConflictsByClass& class_rows, bool is_convex, std::vector<std::string> header,
    const std::function<std::vector<std::string>(std::size_t, bool)>& describe_row) {
  constexpr std::size_t max_class_rows = 20;
  header.insert(header.begin() + 2, is_convex ? "coefficient" : "multiplier");
  std::vector<std::vector<std::string>> lines{std::move(header)};
  for (const bool label : {true, false}) {
    Integer multiplier_sum;
    for (const ConflictRow& entry : class_rows.at(label)) multiplier_sum += entry.multiplier;
    for (const auto& [row, multiplier] : class_rows.at(label) | std::views::take(max_class_rows)) {
      auto& cells = lines.emplace_back(describe_row(row, label));
      cells.insert(cells.begin() + 2,
                   is_convex ? ReportDecimal(Rational(multiplier, multiplier_sum)).str(6)
                             : abbreviate_number(multiplier));
    }
  }
  const std::size_t omitted_count = class_rows[0].size() + class_rows[1].size() + 1 - lines.size();
  return format_truncated_table(lines, omitted_count, "more row");
}

std::string tabulate_data_rows(const Dataset& data, const Target& target, const Conflict& conflict,
                               bool is_convex) {
  const auto describe_row = [&](std::size_t row, bool label) {
    return std::vector{std::to_string(data.row_number(row)), format_class_name(target, label)};
  };
  return tabulate_conflict(split_conflict(conflict, target.labels), is_convex, {"row", "class"},
                           describe_row);
}

/// `table` lists the multipliers of the conflict.
std::string explain_origin_conflict(HyperplaneConstraint constraint, const std::string& table) {
  return fmt::format(
      "Not separable{}: the weighted sums of these rows are equal in both classes.\n{}Verified in "
      "exact arithmetic.\n",
      describe_hyperplane_constraint(constraint), table);
}

std::string explain_hull_intersection(const std::string& details) {
  return fmt::format(
      "Not separable: the convex hulls of the classes intersect.\nEvidence: {}Verified in exact "
      "arithmetic.\n",
      details);
}

/// Names an input in which the function is neither increasing nor decreasing.
std::string explain_binate_input(const BooleanFunction& function, const Conflict& conflict) {
  const TruthTable& on_set = function.outputs.at(0).on_set.value();
  const std::size_t first_row = conflict.at(0).row;
  for (const ConflictRow& entry : conflict) {
    const std::size_t flip_mask = entry.row ^ first_row;
    if (!std::has_single_bit(flip_mask) || on_set[entry.row] == on_set[first_row]) continue;
    const std::string& name = function.input_names.at(std::countr_zero(flip_mask));
    return fmt::format("The function is not unate in {}.\n", escape_unprintable(name));
  }
  return "";
}

/// Returns an empty string unless the maximum margin was requested.
std::string describe_max_margin(const Separability& result) {
  if (result.stopped) return "undecided, " + format_stop_reason(*result.stopped);
  if (!result.margin) return "";
  return fmt::format("{} (squared: {}), with {}",
                     ReportDecimal(sqrt(ReportDecimal(result.margin->squared))).str(6),
                     abbreviate_number(result.margin->squared),
                     format_count(result.margin->support.size(), "support vector"));
}

std::string tabulate_verdicts(const std::vector<std::string>& names,
                              const std::vector<Separability>& results, std::string_view noun) {
  std::vector<VerdictLine> lines;
  for (const auto& [name, result] : std::views::zip(names, results))
    lines.push_back({name, result.verdict, summarize_separability(result)});
  return format_verdict_table(
      lines, noun, results.empty() ? HyperplaneConstraint::unconstrained : results[0].constraint);
}

}  // namespace

std::string_view describe_hyperplane_constraint(HyperplaneConstraint constraint) {
  constexpr std::array descriptions{"", " through the origin",
                                    " through the origin, with ties negative"};
  return descriptions.at(static_cast<std::size_t>(constraint));
}

std::string format_undecided_line(const std::optional<StopReason>& stop_reason) {
  return fmt::format("Undecided: {}.\n", format_stop_reason(stop_reason.value()));
}

std::string format_truncated_table(const std::vector<std::vector<std::string>>& lines,
                                   std::size_t omitted_count, std::string_view noun) {
  return format_table(lines) + (omitted_count > 0 ? format_omitted_count(omitted_count, noun) : "");
}

std::string format_row_number_list(std::vector<std::size_t> row_numbers, std::size_t max_count) {
  const std::size_t row_count = row_numbers.size();
  row_numbers.resize(std::min(row_count, max_count));
  auto text = fmt::format("{} {}", row_count == 1 ? "row" : "rows", fmt::join(row_numbers, ", "));
  if (row_count <= max_count) return text;
  return fmt::format("{} and {} more", text, fmt::group_digits(row_count - max_count));
}

std::string explain_conflict(const Dataset& data, const Target& target, const Conflict& conflict) {
  constexpr std::size_t max_listed_rows = 8;
  const ConflictsByClass class_rows = split_conflict(conflict, target.labels);
  const auto describe_point = [&](bool label) {
    std::vector<std::size_t> row_numbers;
    for (const auto& entry : class_rows[label]) row_numbers.push_back(data.row_number(entry.row));
    return fmt::format("{}{} ({})", row_numbers.size() > 1 ? "a convex combination of " : "",
                       row_numbers.size() > max_listed_rows
                           ? format_count(row_numbers.size(), "row")
                           : format_row_number_list(row_numbers, max_listed_rows),
                       format_class_name(target, label));
  };
  return fmt::format(
      "{} equals {}.\n{}", describe_point(true), describe_point(false),
      conflict.size() == 2 ? "" : tabulate_data_rows(data, target, conflict, /*is_convex=*/true));
}

std::string format_conflict_table(const BooleanFunction& function, const FunctionOutput& output,
                                  const Conflict& conflict, bool is_convex) {
  const auto describe_row = [&](std::size_t row, bool label) -> std::vector<std::string> {
    std::string names;
    for (std::size_t j = 0; j < function.get_input_count(); ++j) {
      if (((row >> j) & 1U) != 0) names += " " + escape_unprintable(function.input_names[j]);
    }
    return {std::to_string(row + 1), label ? "1" : "0", row == 0 ? "(none)" : names.substr(1)};
  };
  return tabulate_conflict(split_conflict(conflict, output.on_set.value()), is_convex,
                           {"row", "output", "inputs that are 1"}, describe_row);
}

std::string explain_verdict(const Dataset& data, const Target& target, std::size_t row_count,
                            const Separability& result) {
  const bool is_unconstrained = result.constraint == HyperplaneConstraint::unconstrained;
  const std::string_view qualifier = describe_hyperplane_constraint(result.constraint);
  if (result.verdict == Verdict::undecided) {
    if (result.separated_row_count == 0) return format_undecided_line(result.stopped);
    return fmt::format("{}The best hyperplane found classifies at least {} of {} correctly.\n",
                       format_undecided_line(result.stopped),
                       fmt::group_digits(result.separated_row_count),
                       format_count(row_count, "row"));
  }
  if (result.verdict == Verdict::not_separable) {
    if (is_unconstrained)
      return explain_hull_intersection(explain_conflict(data, target, result.conflict));
    if (result.conflict.size() == 1) {
      return fmt::format("Not separable{}: row {} is the zero vector.\n", qualifier,
                         data.row_number(result.conflict[0].row));
    }
    return explain_origin_conflict(
        result.constraint, tabulate_data_rows(data, target, result.conflict, /*is_convex=*/false));
  }
  if (result.method == SeparabilityMethod::one_class && is_unconstrained) {
    return fmt::format(
        "Separable: there is only one class, {}.\nAll weights are 0, and the threshold is {}.\n",
        format_class_name(target, result.threshold < 0), abbreviate_number(result.threshold));
  }
  const std::string margin_text = describe_max_margin(result);
  return fmt::format(
      "Separable{}: the weighted sum is above the threshold for {}, and {} it for "
      "{}.\n{}{}Verified on all {} in exact arithmetic.\n",
      qualifier, format_class_name(target, true),
      result.constraint == HyperplaneConstraint::ties_negative ? "not above" : "below",
      format_class_name(target, false),
      format_unit_table(data, {result.weights.begin(), result.weights.end()}, result.threshold),
      margin_text.empty() ? "" : "Maximum margin: " + margin_text + ".\n",
      format_count(row_count, "row"));
}

std::string summarize_separability(const Separability& result) {
  if (result.verdict == Verdict::undecided) return format_stop_reason(result.stopped.value());
  if (result.verdict == Verdict::not_separable)
    return "infeasible subset of " + format_count(result.conflict.size(), "row");
  if (result.method == SeparabilityMethod::one_class) return "only one class";
  if (result.margin || result.stopped) return "maximum margin " + describe_max_margin(result);
  Integer max_magnitude;
  for (const Integer& weight : result.weights) max_magnitude = std::max(max_magnitude, abs(weight));
  return "integer weights up to " + abbreviate_number(max_magnitude);
}

std::string format_verdict_table(const std::vector<VerdictLine>& lines, std::string_view noun,
                                 HyperplaneConstraint constraint) {
  constexpr std::size_t max_line_count = 50;
  const auto count_verdicts = [&](Verdict verdict) {
    return std::ranges::count(lines, verdict, &VerdictLine::verdict);
  };
  const auto undecided_count = count_verdicts(Verdict::undecided);
  std::vector<std::vector<std::string>> cells;
  for (const auto& [name, verdict, details] : lines | std::views::take(max_line_count)) {
    const auto text = verdict == Verdict::not_separable ? "not separable" : to_string(verdict);
    cells.push_back({name, std::string(text), details});
  }
  return fmt::format(
      "{1} of {2} separable{0}{3}.\n{4}Each verdict was verified in exact arithmetic.\n",
      describe_hyperplane_constraint(constraint), count_verdicts(Verdict::separable),
      format_count(lines.size(), noun),
      undecided_count > 0 ? fmt::format("; undecided: {}", undecided_count) : "",
      format_truncated_table(cells, lines.size() - cells.size(), "more result"));
}

std::string explain(const Dataset& data, const std::vector<Separability>& results) {
  if (results.size() != 1) return tabulate_verdicts(format_target_names(data), results, "target");
  return explain_verdict(data, data.targets.at(0), data.features.rows(), results[0]);
}

std::string explain(const BooleanFunction& function, const std::vector<Separability>& results) {
  if (results.size() != 1)
    return tabulate_verdicts(format_output_names(function), results, "output");
  const FunctionOutput& output = function.outputs.at(0);
  const Separability& result = results[0];
  if (result.verdict != Verdict::not_separable) {
    const Dataset schema = make_schema_dataset(function);
    return explain_verdict(schema, schema.targets.at(0), output.get_row_count(), result);
  }
  const bool is_convex = result.constraint == HyperplaneConstraint::unconstrained;
  const std::string table = format_conflict_table(function, output, result.conflict, is_convex);
  if (!is_convex) return explain_origin_conflict(result.constraint, table);
  std::string details = "a convex combination of true rows equals one of false rows.\n" + table;
  if (result.method == SeparabilityMethod::unateness)
    details += explain_binate_input(function, result.conflict);
  return explain_hull_intersection(details);
}

}  // namespace percert::inline separability_module
