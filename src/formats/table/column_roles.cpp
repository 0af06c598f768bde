// Assigns each column its name and its role.
#include "formats/table/inference.hpp"
#include "formats/table_options_json.hpp"
#include "percert/memory_table.hpp"
#include "support/limits.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

using ColumnIndices = std::vector<std::size_t>;

/// Returns the columns named `name`, or else those that match it case-insensitively.
ColumnIndices find_columns(const TableLayout& layout, std::string_view name) {
  ColumnIndices indices;
  for (const auto& [index, column] : std::views::enumerate(layout.columns)) {
    if (column.name == name) indices.push_back(index);
  }
  if (!indices.empty()) return indices;
  const std::string folded_name = fold_case(normalize_nfc(escape_unprintable(name)));
  for (const auto& [index, column] : std::views::enumerate(layout.columns)) {
    if (fold_case(column.name) == folded_name) indices.push_back(index);
  }
  return indices;
}

/// A front end splits an unquoted name such as "Paris, TX" into several selectors. Returns the
/// column with such a name, unless each selector also names a column.
std::optional<std::size_t> find_split_name(const TableLayout& layout,
                                           const std::vector<ColumnSelector>& selectors) {
  const auto names_column = [&](const auto& selector) {
    return selector.name && !find_columns(layout, *selector.name).empty();
  };
  if (selectors.size() < 2) return std::nullopt;
  const auto get_key = [](const std::string& text) {
    std::string key = fold_case(text);
    std::erase(key, ' ');
    return key;
  };
  const std::string key = get_key(to_json(TableOptions{.label = selectors})["label"]);
  for (const auto& [index, column] : std::views::enumerate(layout.columns)) {
    if (!column.name.contains(',') || get_key(column.name) != key) continue;
    if (!std::ranges::all_of(selectors, names_column)) return index;
  }
  return std::nullopt;
}

void apply_column_options(const TableOptions& options, TableLayout& layout) {
  std::vector<TableColumn>& columns = layout.columns;
  const auto resolve_option = [&](const char* option, const auto& selectors) {
    ColumnIndices indices = select_columns(layout, {option}, selectors);
    for (const std::size_t index : indices) {
      if (!columns[index].is_label() || is_one_of(option, {"label", "categorical"})) continue;
      layout.source.throw_error(ErrorCode::invalid_option, "{} includes the label, {}; see {}",
                                OptionReference{option}, layout.describe_column(index),
                                OptionReference{"label"});
    }
    return indices;
  };
  for (const std::size_t index : resolve_option("label", options.label))
    columns[index].role = ColumnRole::label;
  for (const std::size_t index : resolve_option("ignore", options.ignore))
    columns[index].role = ColumnRole::ignored;
  if (options.label.empty() && !options.no_label && layout.separate_labels.empty()) {
    auto candidates = columns | std::views::reverse | std::views::filter(&TableColumn::is_used);
    if (candidates.empty())
      layout.source.throw_error(ErrorCode::invalid_option, "{} leaves no columns",
                                OptionReference{"ignore"});
    for (TableColumn& column : candidates)
      if (column.is_declared_label) column.role = ColumnRole::label;
    if (std::ranges::none_of(candidates, &TableColumn::is_declared_label))
      candidates.front().role = ColumnRole::label;
  }
  for (const std::size_t index : resolve_option("features", options.features))
    columns[index].is_selected = true;
  for (const std::size_t index : resolve_option("categorical", options.categorical)) {
    TableColumn& column = columns[index];
    column.is_literal = true;
    column.has_na_level |= !options.missing;
    column.exclusion_reason = nullptr;
    if (!column.is_label() && !column.is_ignored()) column.role = ColumnRole::category;
  }
  for (auto [index, column] : std::views::enumerate(columns)) {
    if (column.is_label() || column.is_ignored() || column.is_selected) continue;
    const bool is_excluded = column.exclusion_reason != nullptr && !column.is_declared_label;
    if (is_excluded || !options.features.empty()) column.role = ColumnRole::ignored;
    if (!is_excluded || !options.features.empty()) continue;
    layout.notes.push_back(fmt::format("Excluded {}, which is {}.", layout.describe_column(index),
                                       column.exclusion_reason));
  }
}

void append_separate_labels(TableLayout& layout) {
  for (const TableColumn& label : layout.separate_labels) {
    const auto has_same_name = [&](const auto& column) {
      return column.name == label.name && !column.is_ignored();
    };
    if (std::ranges::any_of(layout.columns, has_same_name)) {
      layout.source.throw_error(ErrorCode::ambiguous_input, "{} also names a feature; see {}",
                                quote_text(label.name), OptionReference{"ignore"});
    }
    layout.columns.push_back(label);
  }
  if (!layout.separate_labels.empty()) assign_column_names(layout);
}

/// Declared categories are literal. Declared labels still compare as numbers if that merges none.
bool is_read_literally(const TableColumn& column) {
  if (!column.is_label()) return column.role == ColumnRole::category || column.is_declared_text;
  const auto& levels = column.declared_levels;
  return column.is_literal ||
         (column.is_declared_text && (levels.empty() || needs_literal_reading(levels)));
}

}  // namespace

std::string TableLayout::describe_column(std::size_t column) const {
  if (columns[column].is_separate_label) return "the label " + columns[column].name;
  if (has_header) return fmt::format("column {} ({})", column + 1, columns[column].name);
  if (format == LayoutFormat::memory) return format_position("column", column);
  return fmt::format("column {}", column + 1);
}

bool TableLayout::is_na_value(std::string_view text) const {
  if (!has_numeric_na_value) return std::ranges::contains(na_values, text, &CategoryValue::name);
  return std::ranges::contains(na_values, CategoryValue(text, style));
}

void check_column_count(const SourceText& source, const char* position, std::size_t count) {
  if (count > limits::columns)
    source.locate(position).throw_limit_error(limits::columns, "columns");
}

void assign_column_names(TableLayout& layout) {
  for (auto [index, column] : std::views::enumerate(layout.columns)) {
    if (layout.has_header && layout.style.normalizes_unicode)
      column.name = normalize_nfc(column.name);
    if (column.name.empty()) column.name = fmt::format("x{}", index + 1);
  }
}

ColumnIndices select_columns(const TableLayout& layout, const OptionReference& option,
                             const std::vector<ColumnSelector>& selectors) {
  if (const auto index = find_split_name(layout, selectors)) return {*index};
  ColumnIndices indices;
  for (const auto& [name, first_number, last_number] : selectors) {
    if (!name) {
      if (first_number == 0 || first_number > last_number || last_number > layout.columns.size()) {
        layout.source.throw_error(
            ErrorCode::invalid_option,
            "{}: the columns are numbered 1 to {}; prefix a numeric name with name:", option,
            layout.columns.size());
      }
      indices.append_range(std::views::iota(first_number - 1, last_number));
      continue;
    }
    const ColumnIndices matches = find_columns(layout, *name);
    if (matches.size() > 1) {
      layout.source.throw_error(ErrorCode::ambiguous_input,
                                "{}: columns {} and {} are both named {}; use a column number",
                                option, matches[0] + 1, matches[1] + 1, quote_text(*name));
    } else if (matches.empty()) {
      const bool has_names = layout.has_header || layout.is_in_memory();
      const auto hint = format_message(", since no header was detected; see {}",
                                       OptionReference{"header", "true"});
      layout.source.throw_error(
          ErrorCode::unknown_name, "{}: no column is named {}; the columns are {}{}", option,
          quote_text(*name), layout.format_column_names(), has_names ? Message() : hint);
    }
    indices.push_back(matches.front());
  }
  return indices;
}

void assign_column_roles(const TableOptions& options, TableLayout& layout, const Control& control) {
  std::vector<TableColumn>& columns = layout.columns;
  assign_column_names(layout);
  apply_column_options(options, layout);
  append_separate_labels(layout);
  infer_column_types(layout, control);

  std::uint32_t number_count = 0, coded_count = 0, response_count = 0;
  for (auto [index, column] : std::views::enumerate(columns)) {
    if (column.is_label() && options.regression) column.role = ColumnRole::response;
    if (column.role == ColumnRole::response) column.slot = response_count++;
    if (column.is_number()) column.slot = number_count++;
    if (column.is_coded()) column.slot = coded_count++;
    const bool is_stored = !layout.is_sparse || column.get_omitted_value() != "0";
    if (column.is_number() ? is_stored : column.is_coded() || column.role == ColumnRole::response)
      layout.filled_columns.push_back(index);
    // An omitted LIBSVM value is the same number as a listed 0.0.
    const bool is_sparse_number = layout.is_libsvm() && !column.is_label();
    column.is_literal = is_read_literally(column) && !is_sparse_number && !layout.is_version_1();
  }
  for (std::size_t index = columns.size() - 1; index > 0 && !layout.has_numeric_na_value; --index) {
    TableColumn& column = columns[index - 1];
    if (column.is_number() && !column.is_date)
      column.numeric_run_length = columns[index].numeric_run_length + 1;
  }
}

}  // namespace percert::inline formats_module
