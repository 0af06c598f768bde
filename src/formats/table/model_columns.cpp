#include "formats/table/model_columns.hpp"

#include <set>

#include "support/parse_unsigned.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

using ColumnRoles = std::map<std::string, ColumnRole, std::less<>>;

/// The columns that the model's features come from: `undecided` for numbers, `category` for text.
ColumnRoles get_feature_roles(const Model& model) {
  ColumnRoles roles;
  for (const std::string& name : model.feature_names) roles[name] = ColumnRole::undecided;
  for (const TextColumn& column : model.text_columns) {
    for (const std::string& value : column.values) roles.erase(column.name + "=" + value);
    roles[column.name] = ColumnRole::category;
  }
  return roles;
}

/// Returns the number in a default column name such as "x3", or 0.
std::size_t parse_default_name(const std::string& name) {
  const bool may_be_default = name.starts_with('x') && name.size() <= 8;
  return may_be_default ? parse_unsigned(std::string_view(name).substr(1)).value_or(0) : 0;
}

/// A LIBSVM file omits unused labels, and its index 0 and last columns if they are all zero.
void restore_libsvm_columns(const Model& model, const TableOptions& options, TableLayout& layout) {
  std::size_t width = layout.columns.size() - std::max<std::size_t>(layout.multilabels.size(), 1);
  std::set<std::size_t> multilabels;
  const std::vector<std::string> names = get_label_names(model);
  for (const std::string_view name : names) {
    const auto label = name.starts_with("label_") ? parse_unsigned(name.substr(6)) : std::nullopt;
    if (label) multilabels.insert(*label);
  }
  if (std::ranges::contains(model.notes, zero_based_note)) {
    if (!layout.is_index_base_declared) width += std::exchange(layout.first_index, 0);
  } else if (layout.first_index == 0 && !options.index_base &&
             (!multilabels.empty() || names == std::vector<std::string>{"label"})) {
    layout.source.throw_error(ErrorCode::input_mismatch,
                              "unlike the training data, the indices start at 0; see {}",
                              OptionReference{"index_base"});
  }
  if (model.feature_names.empty()) width = std::max(width, model.network.input_count);
  for (const auto& name : model.feature_names) width = std::max(width, parse_default_name(name));
  check_column_count(layout.source, layout.body_start, width);
  if (!multilabels.empty()) layout.multilabels.assign_range(multilabels);
  set_libsvm_columns(width, layout);
}

/// Whether the model has classes, such as 1.1 and 1.10, that differ only as text.
bool has_literal_classes(const Model& model) {
  std::set<std::string> classes;
  for (const OutputClasses& output : model.outputs) {
    classes.insert_range((output.positive + "," + output.negative) | std::views::split(',') |
                         std::ranges::to<std::vector<std::string>>());
  }
  return needs_literal_reading({classes.begin(), classes.end()});
}

bool has_na_level(const Model& model, const std::string& column_name) {
  const auto has_na_class = [&](const auto& output) {
    return output.label == column_name &&
           ("," + output.positive + "," + output.negative + ",").contains(",NA,");
  };
  const auto has_na_value = [&](const auto& column) {
    return column.name == column_name && std::ranges::contains(column.values, "NA");
  };
  return std::ranges::any_of(model.outputs, has_na_class) ||
         std::ranges::any_of(model.text_columns, has_na_value);
}

/// Default names shift when the label or an unused column is removed.
void restore_default_names(const ColumnRoles& features, TableLayout& layout) {
  if (layout.has_header || layout.is_sparse || layout.columns.size() != features.size()) return;
  std::set<std::size_t> numbers;
  for (const auto& [name, role] : features) numbers.insert(parse_default_name(name));
  if (numbers.contains(0) || *numbers.rbegin() == features.size()) return;
  auto column = layout.columns.begin();
  for (const std::size_t number : numbers) column++->name = fmt::format("x{}", number);
  layout.notes.emplace_back("The columns have no names, and are the model's features in order.");
}

void select_model_features(const ColumnRoles& features, TableLayout& layout) {
  std::set<std::string_view> matches;
  for (TableColumn& column : layout.columns) {
    const auto feature = features.find(column.name);
    if (feature == features.end()) {
      column.role = ColumnRole::ignored;
      continue;
    }
    if (feature->second == ColumnRole::category) column.role = ColumnRole::category;
    column.exclusion_reason = nullptr;
    const auto suffixed = features.lower_bound(column.name + ".");
    if (!matches.insert(column.name).second &&
        (suffixed == features.end() || !suffixed->first.starts_with(column.name + "."))) {
      layout.source.throw_error(ErrorCode::ambiguous_input, "two columns are named {}",
                                quote_text(column.name));
    }
  }
  for (const auto& [name, role] : features) {
    if (matches.contains(name) || matches.contains(name.substr(0, name.rfind('.')))) continue;
    layout.source.throw_error(ErrorCode::input_mismatch,
                              "the model needs the column {}, but the columns are {}",
                              quote_text(name), layout.format_column_names());
  }
}

/// If the model or the table has default names and matching by name fails, keeps the non-labels as
/// features, for bind_to_features to match by position. Returns false if the labels are ambiguous.
bool match_columns_by_position(const Model& model, const ColumnRoles& features,
                               TableOptions& options, TableLayout& layout) {
  const bool is_width_unknown = layout.is_sparse && !layout.is_in_memory();
  if (features.empty() || (model.has_header && layout.has_header) || is_width_unknown ||
      !model.text_columns.empty()) {
    return false;
  }
  std::vector<TableColumn>& columns = layout.columns;
  const auto is_feature = [&](const auto& column) { return features.contains(column.name); };
  if (std::ranges::count_if(columns, is_feature) >= std::ssize(features)) return false;
  if (!options.label.empty() || !layout.separate_labels.empty()) return true;

  const std::vector<std::string> names = get_label_names(model);
  std::vector<TableColumn*> labels;
  for (TableColumn& column : columns) {
    const bool is_named = layout.has_header && std::ranges::contains(names, column.name);
    if (column.is_declared_label || is_named) labels.push_back(&column);
  }
  const bool has_selection = options.has_feature_selection();
  if (labels.empty() && has_selection) return true;
  const auto expected_label_count = names.empty() ? model.network.get_output_count() : names.size();
  const bool were_last = model.options.label.empty() && !model.options.has_feature_selection();
  if (labels.empty() && were_last && columns.size() == features.size() + expected_label_count) {
    for (auto& column : columns | std::views::drop(features.size())) labels.push_back(&column);
  }
  if (!has_selection && columns.size() != features.size() + labels.size()) return false;
  for (auto* item : labels) item->role = options.no_label ? ColumnRole::ignored : ColumnRole::label;
  options.no_label = true;
  return true;
}

/// Selects the labels by their recorded names, or else the last columns.
void select_model_labels(const Model& model, TableOptions& options, TableLayout& layout) {
  std::vector<TableColumn>& columns = layout.columns;
  const std::vector<std::string> names = get_label_names(model);
  const auto is_label = [&](auto& column) { return std::ranges::contains(names, column.name); };
  const std::size_t matched_count = std::ranges::count_if(columns, is_label);
  // "y" is the output of a function, which no column without a name can match.
  const bool last_is_unnamed_label =
      !model.feature_names.empty() && columns.back().role == ColumnRole::ignored &&
      (names.empty() || (!layout.has_header && names == std::vector<std::string>{"y"}));
  const bool has_declared_labels = std::ranges::any_of(columns, &TableColumn::is_declared_label);
  options.no_label = true;
  if (matched_count != 0 && matched_count == names.size()) {
    for (auto& column : columns | std::views::filter(is_label)) column.role = ColumnRole::label;
  } else if (has_declared_labels && (model.outputs.empty() || layout.is_libsvm())) {
    for (TableColumn& column : columns)
      column.role = column.is_declared_label ? ColumnRole::label : column.role;
  } else if (layout.is_libsvm() || last_is_unnamed_label) {
    columns.back().role = ColumnRole::label;
  } else if (model.feature_names.empty()) {
    const bool has_selection = options.has_feature_selection();
    const std::size_t input_count = model.network.input_count;
    if (!has_selection && columns.size() == input_count + model.network.get_output_count()) {
      for (auto& column : columns | std::views::drop(input_count)) column.role = ColumnRole::label;
    } else {
      options.no_label = !has_selection && columns.size() == input_count;
    }
  }
}

/// An array's columns are matched by position, so an extra column may have shifted the others.
void reject_extra_columns(const Model& model, const ColumnRoles& features,
                          const TableOptions& options, const TableLayout& layout) {
  const bool has_column_options = model.options.has_feature_selection() ||
                                  options.has_feature_selection() || !options.label.empty();
  if (!layout.is_in_memory() || layout.has_header || has_column_options) return;
  std::size_t max_width = features.size();
  if (layout.separate_labels.empty()) {
    max_width +=
        model.outputs.empty() ? model.network.get_output_count() : get_label_names(model).size();
  }
  for (const auto& [name, role] : features)
    max_width = std::max(max_width, parse_default_name(name));
  if (layout.columns.size() <= max_width) return;
  layout.source.throw_error(ErrorCode::input_mismatch, "{} columns, but the model takes {}",
                            layout.columns.size(), features.size());
}

/// Explicit names such as x2, x1 would permute the default names of the model or the array.
void reject_permuted_names(const Model& model, const ColumnRoles& features,
                           const TableLayout& layout) {
  if (!layout.is_in_memory() || layout.has_header == model.has_header) return;
  std::vector<std::string> matches;
  for (const TableColumn& column : layout.columns) {
    if (features.contains(column.name)) matches.push_back(column.name);
  }
  if (!model.text_columns.empty() || matches.size() != features.size()) return;
  if (matches == model.feature_names) return;
  layout.source.throw_error(
      ErrorCode::input_mismatch,
      "the features {} and the columns {} are in different orders; name both or neither",
      format_name_list(model.feature_names), format_name_list(matches));
}

}  // namespace

std::vector<std::string> get_label_names(const Model& model) {
  std::vector<std::string> names;
  for (const OutputClasses& output : model.outputs) {
    if (!std::ranges::contains(names, output.label)) names.push_back(output.label);
  }
  return names;
}

void select_model_columns(const Model& model, TableOptions& options, TableLayout& layout) {
  if (layout.is_libsvm()) restore_libsvm_columns(model, options, layout);

  const ColumnRoles features = get_feature_roles(model);
  if (!model.has_header && options.label.empty()) restore_default_names(features, layout);
  assign_column_names(layout);
  const bool is_literal = has_literal_classes(model);
  for (auto* columns : {&layout.columns, &layout.separate_labels}) {
    for (TableColumn& column : *columns) {
      column.is_literal |= is_literal;
      column.has_na_level = has_na_level(model, column.name);
    }
  }
  if (match_columns_by_position(model, features, options, layout)) return;
  if (!features.empty()) {
    reject_extra_columns(model, features, options, layout);
    select_model_features(features, layout);
    reject_permuted_names(model, features, layout);
  }
  if (options.label.empty() && !options.no_label && layout.separate_labels.empty())
    select_model_labels(model, options, layout);
}

}  // namespace percert::inline formats_module
