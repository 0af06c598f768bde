#include "formats/table/targets.hpp"

#include <set>

#include "formats/table/inference.hpp"
#include "formats/table/model_columns.hpp"
#include "matrix/build_matrix.hpp"
#include "support/limits.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

using ValueMask = std::vector<std::uint8_t>;  ///< Whether each of a column's values is selected.

struct LabelRelation {
  std::string_view symbol;
  std::string_view negated_symbol;
  bool accepts_less, accepts_equal, accepts_greater;
};

/// A symbol precedes its prefixes.
constexpr std::array<LabelRelation, 7> label_relations{{{">=", "<", false, true, true},
                                                        {"<=", ">", true, true, false},
                                                        {"!=", "=", true, false, true},
                                                        {"==", "!=", false, true, false},
                                                        {">", "<=", false, false, true},
                                                        {"<", ">=", true, false, false},
                                                        {"=", "!=", false, true, false}}};

bool is_affirmative(const CategoryValue& value) {
  return is_one_of(fold_case(value.name), {"true", "yes", "y", "истина", "да", "ja"});
}

bool is_negative_label(const CategoryValue& value) {
  return value.number ? *value.number <= 0
                      : is_one_of(fold_case(value.name), {"no", "n", "negative", "нет", "nein"});
}

/// The targets that one label column can define.
struct TargetBuilder {
  const TableLayout& layout;
  const CodedColumn& column;
  const CategoryValues& values = column.values;

  CellStyle get_style() const { return layout.get_style(column.column_index); }

  ValueMask make_mask(const CategoryValues& selection) const {
    ValueMask mask(values.size());
    for (const CategoryValue& value : selection) {
      if (const auto index = column.find_value(value)) mask[*index] = 1;
    }
    return mask;
  }

  Target make_target(const ValueMask& positive) const {
    Target result{layout.columns[column.column_index].name, "", "", {}};
    result.positive = format_class_names(positive, 1);
    result.negative = format_class_names(positive, 0);
    result.labels.resize(column.codes.size());
    std::ranges::transform(column.codes, result.labels.begin(),
                           [&](std::uint32_t code) { return positive[code]; });
    return result;
  }

  /// Returns nullopt unless `text` is a comparison, such as ">0", and not itself a label.
  std::optional<Target> make_comparison_target(std::string_view text) const {
    const auto* relation = std::ranges::find_if(
        label_relations, [&](const auto& candidate) { return text.starts_with(candidate.symbol); });
    if (relation == label_relations.end() ||
        column.find_value({text, {.is_literal = get_style().is_literal}}))
      return std::nullopt;
    text.remove_prefix(relation->symbol.size());
    while (text.starts_with(' ')) text.remove_prefix(1);
    const CategoryValue bound(text, {});
    if (!bound.number) return std::nullopt;
    ValueMask mask;
    for (const CategoryValue& value : values) {
      if (!value.number) {
        column.locate_value(layout, mask.size())
            .throw_error(ErrorCode::invalid_value, "{} is not a number, so {} cannot compare it",
                         quote_text(value.name), OptionReference{"positive"});
      }
      const int order = value.number->compare(*bound.number);
      mask.push_back(order < 0   ? relation->accepts_less
                     : order > 0 ? relation->accepts_greater
                                 : relation->accepts_equal);
    }
    Target result = make_target(mask);
    result.positive = std::string(relation->symbol) + bound.name;
    result.negative = std::string(relation->negated_symbol) + bound.name;
    return result;
  }

  void add_default_targets(std::vector<Target>& targets) const {
    const std::size_t class_count = values.size();
    if (class_count == 1) {
      targets.push_back(make_target({!is_negative_label(values[0])}));
    } else if (class_count == 2) {
      const bool is_second_neutral = !values[1].number && !is_affirmative(values[1]);
      const bool is_first_positive = is_affirmative(values[0]) && is_second_neutral;
      targets.push_back(make_target({is_first_positive, !is_first_positive}));
      targets.back().is_positive_class_arbitrary = !is_first_positive && is_second_neutral;
    } else {
      if (class_count > limits::classes ||
          (targets.size() + class_count) * column.codes.size() > limits::labels) {
        layout.source.throw_error(ErrorCode::limit_exceeded,
                                  "{} has {} classes, too many for one-vs-rest; use {} or {}",
                                  layout.describe_column(column.column_index), class_count,
                                  OptionReference{"positive"}, OptionReference{"classes"});
      }
      for (std::size_t index = 0; index < class_count; ++index) {
        ValueMask mask(class_count);
        mask[index] = 1;
        targets.push_back(make_target(mask));
      }
    }
  }

  /// Labels that differ only in case must both be in `named_mask` or in the merged negative class.
  void reject_case_variants(const ValueMask& named_mask, bool merges_others) const {
    for (std::size_t index = 1; index < values.size(); ++index) {
      if (!column.is_case_variant(index)) continue;
      if (named_mask[index] == named_mask[index - 1] && (named_mask[index] != 0 || merges_others))
        continue;
      const ErrorLocation location = column.locate_later_variant(layout, index);
      throw_case_variant_error(location, values[index - 1], values[index]);
    }
  }

  /// Text among numeric labels may mark a missing value. It is a class only if in `named_mask`.
  void reject_missing_markers(const ValueMask& named_mask) const {
    const TableColumn& schema = layout.columns[column.column_index];
    if (schema.is_declared_text || schema.is_literal || layout.is_version_1()) return;
    const auto number_count =
        values.size() - std::ranges::count_if(values, &CategoryValue::is_text);
    const bool is_numeric = number_count > 1 || (number_count == 1 && values.size() == 2);
    for (const auto& [index, value] : std::views::enumerate(values)) {
      if (value.number || value.name == "?" || named_mask[index] != 0) continue;
      if (!is_numeric && !(value.name == "." && values.size() > 2)) continue;
      column.locate_value(layout, index)
          .throw_error(ErrorCode::ambiguous_input,
                       "the label {} may be a missing value or a class; use {} or {}",
                       quote_text(value.name), OptionReference{"na_values"},
                       make_column_option("categorical", column.column_index));
    }
  }

  std::string format_class_names(const ValueMask& positive, std::uint8_t selection) const {
    constexpr std::ptrdiff_t max_named_negatives = 4;
    if (selection == 0 && std::ranges::count(positive, 0) > max_named_negatives) return "the rest";
    std::string names;
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (positive[index] == selection) names += (names.empty() ? "" : ",") + values[index].name;
    }
    return names;
  }
};

[[noreturn]] void throw_absent_label(const SourceText& source, const OptionReference& option,
                                     const std::string& label,
                                     const std::set<std::string>& labels) {
  source.throw_error(ErrorCode::unknown_name, "{}: no row has the label {}; the labels are {}",
                     option, quote_text(label),
                     format_name_list(std::vector(std::from_range, labels)));
}

CategoryValue parse_category_value(const std::string& item, CellStyle style) {
  if (item.contains(',')) return {item, style};
  return {item, {'.', false, style.is_literal, style.normalizes_unicode}};
}

/// Returns the mask of the classes that `names`, from an OutputClasses, lists.
ValueMask match_recorded_classes(const TargetBuilder& builder, const std::string& names) {
  const CellStyle style{.is_literal = builder.get_style().is_literal,
                        .normalizes_unicode = builder.get_style().normalizes_unicode};
  const CategoryValue value(names, style);
  if (!names.contains(',') || builder.column.find_value(value)) return builder.make_mask({value});
  const auto items = split_csv_line(names);
  return builder.make_mask(items ? parse_category_values(*items, style) : std::vector{value});
}

/// The class "Paris, TX" looks like a list, but excludes "Paris" if that is a separate class.
ValueMask match_positive_classes(const TargetBuilder& builder, const Model& model,
                                 const OutputClasses& output) {
  ValueMask positive = match_recorded_classes(builder, output.positive);
  for (std::size_t value = 0; value < positive.size(); ++value) {
    const std::string& name = builder.values[value].name;
    if (positive[value] == 0 || name == output.positive) continue;
    const auto is_own_class = [&](const auto& other_output) {
      return other_output.label == output.label && other_output.positive == name;
    };
    if (name == output.negative || std::ranges::any_of(model.outputs, is_own_class))
      positive[value] = 0;
  }
  return positive;
}

/// Stores the target of each output for the column `label` at that output's index.
void assign_recorded_targets(const TargetBuilder& builder, const Model& model,
                             const std::string& label, std::vector<Target>& targets) {
  ValueMask known_mask(builder.values.size());
  bool has_numeric_classes = true;
  bool accepts_unseen_classes = !model.options.positive.empty();
  for (const auto& [index, output] : std::views::enumerate(model.outputs)) {
    if (output.label != label) continue;
    ValueMask positive = match_positive_classes(builder, model, output);
    const ValueMask negative = match_recorded_classes(builder, output.negative);
    for (std::size_t value = 0; value < known_mask.size(); ++value) {
      if (output.positive.empty()) positive[value] = negative[value] == 0 ? 1 : 0;
      if (positive[value] != 0 || negative[value] != 0) known_mask[value] = 1;
    }
    has_numeric_classes &= output.positive.find_first_not_of("+-.,0123456789") == std::string::npos;
    accepts_unseen_classes |= output.negative.empty();
    Target& target = targets[index] =
        builder.make_comparison_target(output.positive).value_or(builder.make_target(positive));
    if (!output.positive.empty()) target.positive = output.positive;
    if (target.negative.empty()) target.negative = output.negative;
  }
  if (accepts_unseen_classes && model.options.categorical.empty() && has_numeric_classes)
    builder.reject_missing_markers(known_mask);
  const std::size_t unknown_index = std::ranges::find(known_mask, 0) - known_mask.begin();
  if (accepts_unseen_classes || unknown_index == known_mask.size()) return;
  builder.column.locate_value(builder.layout, unknown_index)
      .throw_error(ErrorCode::input_mismatch, "{} is not a class of the model; see {} and {}",
                   quote_text(builder.values[unknown_index].name), OptionReference{"positive"},
                   OptionReference{"no_label", "true"});
}

}  // namespace

void throw_case_variant_error(const ErrorLocation& location, const CategoryValue& first_label,
                              const CategoryValue& second_label) {
  location.throw_error(ErrorCode::ambiguous_input,
                       "the labels {} and {} differ only in case; correct one, or list both in {} "
                       "(one class) or {} (two)",
                       quote_text(first_label.name), quote_text(second_label.name),
                       OptionReference{"positive"}, OptionReference{"classes"});
}

CategoryValues parse_category_values(const std::vector<std::string>& items, CellStyle style) {
  CategoryValues values;
  for (const std::string& item : items) values.push_back(parse_category_value(item, style));
  return values;
}

void require_classes(const TableLayout& layout, const RowFilter& filter, const RowChunks& chunks) {
  if (filter.classes.empty()) return;
  const auto label = std::ranges::find(layout.columns, ColumnRole::label, &TableColumn::role);
  std::set<std::string> present_labels;
  CategoryValues absent_labels = filter.classes;
  for (const RowChunk& chunk : chunks) {
    for (const DistinctText& text : chunk.texts) {
      if (!text.is_selected_class || !present_labels.insert(text.text).second) continue;
      const CategoryValue value = text.to_value(layout, label - layout.columns.begin());
      std::erase_if(absent_labels, [&](auto& item) { return item.equals_ignoring_case(value); });
    }
  }
  if (!absent_labels.empty())
    throw_absent_label(layout.source, {"classes"}, absent_labels.front().name, present_labels);
}

std::vector<Target> make_targets(const TableLayout& layout, const TableOptions& options,
                                 const CodedColumns& columns) {
  std::vector<std::string> absent_labels = options.positive;
  std::set<std::string> present_labels;
  std::vector<Target> targets;
  for (const CodedColumn& column : columns) {
    const TableColumn& table_column = layout.columns[column.column_index];
    if (!table_column.is_label()) continue;
    const TargetBuilder builder{layout, column};
    if (auto target = builder.make_comparison_target(
            options.positive.size() == 1 ? options.positive[0] : "")) {
      targets.push_back(std::move(*target));
      absent_labels.clear();
      continue;
    }
    const auto classes = parse_category_values(options.classes, builder.get_style());
    const auto positive = parse_category_values(options.positive, builder.get_style());
    const ValueMask named_mask = builder.make_mask(classes.empty() ? positive : classes);
    check_default_label(layout, options, column.column_index, column.values.size());
    builder.reject_missing_markers(named_mask);
    if (!classes.empty() || !(table_column.is_declared_text || table_column.is_literal))
      builder.reject_case_variants(named_mask, !positive.empty());
    if (!positive.empty()) {
      targets.push_back(builder.make_target(builder.make_mask(positive)));
      std::erase_if(absent_labels, [&](const std::string& item) {
        return column.find_value(parse_category_value(item, builder.get_style())).has_value();
      });
      if (!absent_labels.empty())
        present_labels.insert_range(column.values | std::views::transform(&CategoryValue::name));
    } else if (classes.size() == 2) {
      targets.push_back(builder.make_target(builder.make_mask({classes[1]})));
    } else {
      builder.add_default_targets(targets);
    }
  }
  if (!absent_labels.empty())
    throw_absent_label(layout.source, {"positive"}, absent_labels.front(), present_labels);
  return targets;
}

std::vector<Target> make_regression_targets(const TableLayout& layout, RowChunks& chunks,
                                            const Control& control) {
  std::vector<Target> targets;
  for (const TableColumn& column : layout.columns) {
    if (column.role != ColumnRole::response) continue;
    std::vector<RowBlock> blocks;
    for (RowChunk& chunk : chunks)
      blocks.append_range(chunk.response_blocks[column.slot] | std::views::as_rvalue);
    targets.push_back({column.name, {}, {}, {}});
    targets.back().numeric_values = build_matrix(std::move(blocks), 1, control);
  }
  return targets;
}

std::vector<Target> make_model_targets(const TableLayout& layout, const Model& model,
                                       const CodedColumns& columns) {
  std::vector<const CodedColumn*> labels;
  for (const CodedColumn& column : columns) {
    if (layout.columns[column.column_index].is_label()) labels.push_back(&column);
  }
  if (labels.empty()) return {};
  std::vector<std::string> names = get_label_names(model);
  if (names.size() != labels.size()) {
    layout.source.throw_error(ErrorCode::input_mismatch, "{}: the model has {} labels, not {}",
                              OptionReference{"label"}, names.size(), labels.size());
  }
  std::vector<std::string> column_names;
  column_names.reserve(labels.size());
  for (const auto* label : labels) column_names.push_back(layout.columns[label->column_index].name);
  if (std::ranges::is_permutation(column_names, names)) names = column_names;
  std::vector<Target> targets(model.outputs.size());
  for (std::size_t index = 0; index < labels.size(); ++index)
    assign_recorded_targets({layout, *labels[index]}, model, names[index], targets);
  return targets;
}

}  // namespace percert::inline formats_module
