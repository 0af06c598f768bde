#include "report/text_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline report_module {
namespace {

constexpr std::size_t max_table_lines = 40;

std::size_t count_code_points(std::string_view text) {
  const auto is_leading_byte = [](char byte) { return (byte & 0xC0) != 0x80; };
  return static_cast<std::size_t>(std::ranges::count_if(text, is_leading_byte));
}

std::string abbreviate_integer(const Integer& number) {
  constexpr std::size_t max_digit_count = 24, affix_length = 6;
  std::string text = to_string(number);
  const std::size_t sign_length = number < 0 ? 1 : 0;
  if (text.size() - sign_length <= max_digit_count) return text;
  return fmt::format("{}...{} ({})", text.substr(0, sign_length + affix_length),
                     text.substr(text.size() - affix_length),
                     format_count(text.size() - sign_length, "digit"));
}

}  // namespace

std::string format_omitted_count(std::size_t count, std::string_view noun) {
  return fmt::format("  ... and {}; see the JSON answer.\n", format_count(count, noun));
}

std::string abbreviate_number(const Rational& number) {
  const std::string text = abbreviate_integer(numerator(number));
  return denominator(number) == 1 ? text : text + "/" + abbreviate_integer(denominator(number));
}

std::string format_class_name(const Target& target, bool is_positive) {
  constexpr std::size_t max_list_length = 24;
  const std::string& name = is_positive ? target.positive : target.negative;
  const bool is_list = name.contains(',');
  if (!is_positive && (name == "the rest" || (is_list && name.size() > max_list_length))) {
    return "the other classes";
  }
  if (name.empty()) return is_positive ? "the positive class" : "the negative class";
  return (is_list ? "classes " : "class ") + escape_unprintable(name);
}

std::string format_target_name(const Target& target) {
  return escape_unprintable(target.column) + " = " + escape_unprintable(target.positive);
}

std::vector<std::string> format_target_names(const Dataset& data) {
  std::vector<std::string> names(data.targets.size());
  std::ranges::transform(data.targets, names.begin(), format_target_name);
  return names;
}

std::vector<std::string> format_output_names(const BooleanFunction& function) {
  std::vector<std::string> names;
  names.reserve(function.outputs.size());
  for (const auto& output : function.outputs) names.push_back(escape_unprintable(output.name));
  return names;
}

std::size_t count_label_columns(const Dataset& data) {
  std::set<std::string_view> columns;
  for (const Target& target : data.targets) columns.insert(target.column);
  return columns.size();
}

Message get_target_selection_options(const Dataset& data) {
  const OptionReference label_option{"label", "COL"}, positive_option{"positive", "CLASS"};
  const std::size_t column_count = count_label_columns(data);
  if (column_count == 1) return positive_option;
  if (column_count != data.targets.size())
    return format_message("{} with {}", label_option, positive_option);
  return format_message("{} (for a function, {})", label_option,
                        OptionReference{"output_index", "K"});
}

std::string format_notes(const std::vector<std::string>& notes) {
  std::string text;
  for (const std::string& note : notes) text += "Note: " + escape_unprintable(note) + "\n";
  return text;
}

std::string format_stop_reason(StopReason reason) {
  return Stopped(reason).what();
}

std::string format_table(const std::vector<std::vector<std::string>>& lines) {
  std::vector<std::size_t> column_widths;
  for (const auto& line : lines) {
    column_widths.resize(std::max(column_widths.size(), line.size()));
    for (std::size_t i = 0; i < line.size(); ++i)
      column_widths[i] = std::max(column_widths[i], count_code_points(line[i]));
  }
  std::string text;
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      text += "  " + line[i];
      if (i + 1 < line.size()) text.append(column_widths[i] - count_code_points(line[i]), ' ');
    }
    text += '\n';
  }
  return text;
}

std::string format_unit_table(const Dataset& data, const std::vector<Rational>& weights,
                              const Rational& threshold) {
  const auto format_cell = [](const Rational& value) {
    return (value < 0 ? "" : " ") + abbreviate_number(value);
  };
  std::vector<std::vector<std::string>> lines;
  const bool fits_in_table = weights.size() <= max_table_lines;
  std::size_t zero_count = 0;
  for (std::size_t j = 0; j < weights.size(); ++j) {
    if (!fits_in_table && weights[j] == 0) {
      ++zero_count;
    } else if (lines.size() < max_table_lines) {
      lines.push_back({escape_unprintable(data.feature_names[j]), format_cell(weights[j])});
    }
  }
  const std::size_t omitted_count = weights.size() - lines.size();
  lines.push_back({"threshold", format_cell(threshold)});
  if (omitted_count == 0) return format_table(lines);
  if (omitted_count == zero_count) return format_table(lines) + "  All other weights are 0.\n";
  return format_table(lines) + format_omitted_count(omitted_count, "more weight");
}

}  // namespace percert::inline report_module
