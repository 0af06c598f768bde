#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "features/separability/report/text.hpp"
#include "percert/report/diagnosis.hpp"
#include "report/text_format.hpp"
#include "support/utf8.hpp"

namespace percert::inline diagnosis_module {
namespace {

/// Indexed by CoefficientState.
constexpr std::array coefficient_state_descriptions{"",
                                                    "diverges to +infinity",
                                                    "diverges to -infinity",
                                                    "not finite; sign undetermined",
                                                    "collinear with earlier columns",
                                                    "limit reached"};

std::size_t count_coefficients(const Diagnosis& result, CoefficientState state) {
  return static_cast<std::size_t>(std::ranges::count(result.coefficients, state));
}

/// A categorical column's first level is its reference unless it has an indicator feature.
std::string format_reference_levels(const Dataset& data) {
  const std::set<std::string_view> feature_names(data.feature_names.begin(),
                                                 data.feature_names.end());
  std::vector<std::string> references;
  for (const TextColumn& column : data.text_columns) {
    const std::string name = column.name + "=" + column.values.at(0);
    if (!feature_names.contains(name)) references.push_back(escape_unprintable(name));
  }
  if (references.empty()) return "";
  return fmt::format("Reference {}: {}.\n", references.size() == 1 ? "level" : "levels",
                     fmt::join(references, ", "));
}

/// A table over `max_table_rows` omits the finite coefficients first, then the aliased ones.
std::string format_coefficient_table(const Dataset& data, const Diagnosis& result) {
  constexpr std::size_t max_table_rows = 40;
  const std::size_t total_count = result.coefficients.size();
  const auto non_finite_count = total_count - count_coefficients(result, CoefficientState::finite);
  std::vector<std::vector<std::string>> lines;
  std::array<bool, coefficient_state_descriptions.size()> is_described{};
  for (std::size_t j = 0; j < total_count && lines.size() < max_table_rows; ++j) {
    const CoefficientState state = result.coefficients[j];
    if (state == CoefficientState::finite && total_count > max_table_rows) continue;
    if (state == CoefficientState::aliased && non_finite_count > max_table_rows) continue;
    auto name =
        j == 0 ? std::string(intercept_name) : escape_unprintable(data.feature_names[j - 1]);
    lines.push_back({std::move(name), std::string(to_string(state))});
    const auto state_index = static_cast<std::size_t>(state);
    if (!std::exchange(is_described.at(state_index), true) && state != CoefficientState::finite) {
      lines.back().emplace_back(coefficient_state_descriptions.at(state_index));
    }
  }
  if (lines.size() == total_count) return format_table(lines);
  std::vector<std::string> totals;
  for (std::size_t state_index = 0; state_index < coefficient_state_descriptions.size();
       ++state_index) {
    const auto state = static_cast<CoefficientState>(state_index);
    const std::size_t state_count = count_coefficients(result, state);
    if (state_count > 0)
      totals.push_back(fmt::format("{} {}", fmt::group_digits(state_count), to_string(state)));
  }
  return fmt::format("{}  Totals: {}. The JSON answer lists all coefficients.\n",
                     format_table(lines), fmt::join(totals, ", "));
}

std::string format_separated_rows(const Dataset& data, const Diagnosis& result) {
  const Target& target = data.targets.at(0);
  constexpr std::size_t max_listed_rows = 20;
  std::string text;
  for (const bool is_positive : {true, false}) {
    std::vector<std::size_t> row_numbers;
    for (const std::size_t row : result.separated_rows) {
      if ((target.labels[row] != 0) == is_positive) row_numbers.push_back(data.row_number(row));
    }
    if (row_numbers.empty()) continue;
    text += fmt::format("Separated in {}: {}.\n", format_class_name(target, is_positive),
                        format_row_number_list(row_numbers, max_listed_rows));
  }
  return text;
}

std::string explain_diagnosis(const Dataset& data, const Diagnosis& result) {
  if (result.separation == Separation::undecided) return format_undecided_line(result.stopped);
  const Labels& labels = data.targets.at(0).labels;
  const std::string row_count_text = format_count(data.features.rows(), "row");
  std::string text = "Overlap: the maximum likelihood estimates are finite and unique.\n";
  std::string hint_text = "An estimate can still be large or have a large standard error.\n";
  if (result.separation != Separation::overlap) {
    const bool is_complete = result.separation == Separation::complete;
    text = fmt::format(
        "{} separation: logistic regression has no finite maximum likelihood estimate.\n"
        "The fitted probability tends to 0 or 1 in {} of {}.\n{}",
        is_complete ? "Complete" : "Quasi-complete",
        fmt::group_digits(result.separated_rows.size()), row_count_text,
        is_complete ? "" : format_separated_rows(data, result));
    if (!std::ranges::contains(labels, 1 - labels.at(0))) text += "There is only one class.\n";
    hint_text =
        "The estimate, standard error and Wald test of a non-finite coefficient only reflect\n"
        "where the optimizer stopped. A penalized fit, such as Firth's, has finite estimates.\n";
    if (!is_complete && count_coefficients(result, CoefficientState::finite) > 0) {
      hint_text += "The finite coefficients converge to the estimates for the other rows alone.\n";
    }
  }
  text += format_coefficient_table(data, result) + format_reference_levels(data) + hint_text;
  if (result.stopped)
    text += "Some coefficients are undecided: " + format_stop_reason(*result.stopped) + ".\n";
  return text + fmt::format("Verified on all {} in exact arithmetic.\n", row_count_text);
}

std::string summarize_diagnosis(const Diagnosis& result) {
  if (result.stopped) return format_stop_reason(*result.stopped);
  if (result.separation == Separation::overlap) return "the estimates are finite";
  const std::size_t estimable_count =
      result.coefficients.size() - count_coefficients(result, CoefficientState::aliased);
  return fmt::format("{} separated; {} of {} not finite",
                     format_count(result.separated_rows.size(), "row"),
                     estimable_count - count_coefficients(result, CoefficientState::finite),
                     format_count(estimable_count, "coefficient"));
}

}  // namespace

std::string explain(const Dataset& data, const std::vector<Diagnosis>& results) {
  constexpr std::size_t max_line_count = 50;
  if (results.size() == 1) return explain_diagnosis(data, results[0]);
  std::vector<std::vector<std::string>> lines;
  for (const auto& [target, result] :
       std::views::zip(data.targets, results) | std::views::take(max_line_count)) {
    lines.push_back({format_target_name(target), std::string(to_string(result.separation)),
                     summarize_diagnosis(result)});
  }
  const auto has_separation = [](const auto& result) { return !result.separated_rows.empty(); };
  return fmt::format(
      "Separation found in {} of {}.\n{}{}Each line is a binary, not a multinomial, regression.\n",
      std::ranges::count_if(results, has_separation), format_count(results.size(), "target"),
      format_truncated_table(lines, results.size() - lines.size(), "more result"),
      format_reference_levels(data));
}

}  // namespace percert::inline diagnosis_module
