#include "percert/report/explain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/text_format.hpp"
#include "support/utf8.hpp"

namespace percert::inline report_module {

std::string explain(const Dataset& data, std::string_view input_name, bool is_one_vs_rest) {
  const std::size_t row_count = data.features.rows();
  std::string text =
      fmt::format("{}: {}, {}", escape_unprintable(input_name), format_count(row_count, "row"),
                  format_count(data.features.columns(), "feature"));
  if (data.targets.size() == 1 && data.targets[0].numeric_values) {
    text += ", numeric target " + escape_unprintable(data.targets[0].column);
  } else if (data.targets.size() == 1) {
    const Target& target = data.targets[0];
    const auto positive_count = static_cast<std::size_t>(std::ranges::count(target.labels, 1));
    const auto format_class_size = [&](bool is_positive, std::size_t count) -> std::string {
      if (count == 0 && (is_positive ? target.positive : target.negative).empty()) return "no rows";
      return format_class_name(target, is_positive) + " (" + format_count(count, "row") + ")";
    };
    text += fmt::format(", label {}.\nPositive: {}. Negative: {}",
                        escape_unprintable(target.column), format_class_size(true, positive_count),
                        format_class_size(false, row_count - positive_count));
  } else if (const auto label_column_count = count_label_columns(data); label_column_count == 1) {
    text += fmt::format(", label {} with {} classes", escape_unprintable(data.targets[0].column),
                        data.targets.size());
    if (is_one_vs_rest) text += " (one-vs-rest)";
  } else if (label_column_count > 1) {
    text += ", " + format_count(data.targets.size(), "output");
    if (label_column_count != data.targets.size())
      text += " from " + format_count(label_column_count, "label column");
  }
  return text + ".\n" + format_notes(data.notes);
}

std::string explain(const BooleanFunction& function, std::string_view input_name) {
  constexpr std::size_t max_name_length = 200;
  std::string text = fmt::format(
      "{}: {}, {}",
      input_name.size() > max_name_length ? quote_text(input_name) : escape_unprintable(input_name),
      format_count(function.get_input_count(), "input"),
      format_count(std::size_t{1} << function.get_input_count(), "row"));
  if (function.outputs.size() == 1) {
    const FunctionOutput& output = function.outputs[0];
    const TruthTable& on_set = output.on_set.value();
    text += fmt::format(". Output {} is 1 in {} and 0 in {}", escape_unprintable(output.name),
                        format_count(on_set.count(), "row"),
                        fmt::group_digits(output.get_row_count() - on_set.count()));
    const std::size_t omitted_count = on_set.size() - output.get_row_count();
    if (output.care_set) text += ", with " + format_count(omitted_count, "don't-care") + " omitted";
  } else {
    text += ", " + format_count(function.outputs.size(), "output");
    const auto is_partial = [](const auto& output) { return output.care_set.has_value(); };
    if (std::ranges::any_of(function.outputs, is_partial)) text += ". Don't-cares are omitted";
  }
  return text + ".\n" + format_notes(function.notes);
}

}  // namespace percert::inline report_module
