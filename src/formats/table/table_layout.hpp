// The layout of a table: its format, its columns and the start of its rows.
#pragma once

#include <map>
#include <ranges>

#include "formats/source_text.hpp"
#include "formats/table/cell_parser.hpp"
#include "formats/table/field_reader.hpp"
#include "percert/table.hpp"
#include "support/message.hpp"

namespace percert::inline formats_module {

enum class LayoutFormat : std::uint8_t { delimited, arff, libsvm, memory };

enum class ColumnRole : std::uint8_t {
  undecided,  ///< A feature whose type is not yet inferred.
  number,
  text,      ///< Inferred as categorical, so a number in it is an error.
  category,  ///< Declared as categorical by the file or an option.
  label,
  response,  ///< A numeric regression target.
  ignored,
  blank,  ///< Unnamed and empty, like the margin of a spreadsheet.
};

struct TableColumn {
  std::string name;
  ColumnRole role = ColumnRole::undecided;
  bool is_separate_label = false;
  /// Declared by the file. Declared text is missing only if DistinctText::is_null.
  bool is_declared_label = false;
  bool is_date = false;
  bool is_declared_text = false;
  bool is_literal = false;    ///< As in CellStyle.
  bool has_na_level = false;  ///< With `is_literal`, "NA" is a level, such as a country code.
  bool is_selected = false;   ///< Whether TableOptions::features lists it.
  std::uint32_t slot = 0;     ///< Its index among the numeric, the response or the coded columns.
  /// The number of consecutive numeric columns from this one on, excluding the last column.
  std::uint32_t numeric_run_length = 0;
  std::uint32_t first_feature = 0;  ///< Set by build_features.
  /// If set, why the column is excluded unless an option or a model selects it.
  const char* exclusion_reason = nullptr;
  /// Its declared levels, in order. A sparse row that omits the column means the first.
  std::vector<std::string> declared_levels = {};

  bool is_label() const { return role == ColumnRole::label; }
  bool is_number() const { return role == ColumnRole::number; }
  bool is_ignored() const { return role == ColumnRole::ignored; }
  bool is_used() const { return role < ColumnRole::ignored; }
  bool is_categorical() const { return role == ColumnRole::text || role == ColumnRole::category; }
  bool is_coded() const { return is_categorical() || is_label(); }  ///< Dictionary-encoded.
  std::string_view get_omitted_value() const {
    return declared_levels.empty() ? std::string_view("0") : declared_levels.front();
  }
};

struct TableLayout {
  explicit TableLayout(const SourceText& table_source) : source(table_source) {}

  const SourceText& source;
  LayoutFormat format = LayoutFormat::delimited;
  FieldDialect dialect;
  CellStyle style;
  bool is_sparse = false;
  bool has_header = false;
  /// LIBSVM's index for the first column, and whether the file or an option gives it.
  std::size_t first_index = 0;
  bool is_index_base_declared = false;
  /// The ascending labels of a multilabel LIBSVM file, whose last columns they are.
  std::vector<std::size_t> multilabels;
  bool has_binary_attributes = false;  ///< Whether a numeric column is declared to hold 0 and 1.
  CategoryValues na_values;            ///< From TableOptions::na_values.
  bool has_numeric_na_value = false;
  /// The line that set the number of columns, and the first line after the header.
  const char* first_line = nullptr;
  const char* body_start = nullptr;
  std::vector<TableColumn> columns;
  std::vector<std::size_t> filled_columns;  ///< Those that need a cell even if a row omits them.
  /// MemoryTable::labels, appended to `columns` after the column options are applied.
  std::vector<TableColumn> separate_labels;
  /// By column: the position and the text of the cell that made it text, and a date's pattern.
  std::map<std::size_t, std::pair<const char*, std::string>> first_texts;
  std::map<std::size_t, std::string> date_patterns;
  std::vector<std::string> notes;

  std::string format_column_names() const { return format_name_list(columns, &TableColumn::name); }
  bool is_version_1() const { return source.is_version_1(); }
  bool is_in_memory() const { return format == LayoutFormat::memory; }
  bool is_libsvm() const { return format == LayoutFormat::libsvm; }
  /// Returns "column 2 (age)" for the zero-based index 1.
  std::string describe_column(std::size_t column) const;
  ErrorLocation locate_cell(const char* position, std::size_t column) const {
    return source.locate(position, describe_column(column));
  }
  CellStyle get_style(std::size_t column) const {
    return {style.decimal_mark, style.allows_grouping, columns[column].is_literal,
            style.normalizes_unicode};
  }
  std::size_t count_columns(ColumnRole role) const {
    return std::ranges::count(columns, role, &TableColumn::role);
  }
  bool is_na_value(std::string_view text) const;
  /// Like classify_cell, with `na_values`.
  CellKind classify_text(std::string_view text) const {
    return is_na_value(text) ? CellKind::missing : classify_cell(text);
  }
};

/// Refers to the option `name` with the number of the zero-based `column` as its value.
inline OptionReference make_column_option(const char* name, std::size_t column) {
  return {name, std::to_string(column + 1)};
}

[[noreturn]] void throw_decimal_mark_error(const ErrorLocation& location, std::string_view text);

void read_arff_layout(TableLayout& layout);

/// A model records this note, and with it the index base of its data.
inline constexpr char zero_based_note[] = "The indices start at 0, so index 0 is column 1.";
bool has_libsvm_syntax(const SourceText& source);
void read_libsvm_layout(std::optional<std::uint64_t> index_base, TableLayout& layout,
                        const Control& control);
/// Replaces the columns of a LIBSVM layout by `feature_count` features and its labels.
void set_libsvm_columns(std::size_t feature_count, TableLayout& layout);

/// Throws unless the table's blocks are consistent, and on options that apply only to a file.
void read_memory_layout(const TableOptions& options, TableLayout& layout);

/// Throws if `count` exceeds limits::columns.
void check_column_count(const SourceText& source, const char* position, std::size_t count);
/// Normalizes the names. A column without one gets "x" and its number.
void assign_column_names(TableLayout& layout);
/// Returns the indices of the columns that `selectors`, the value of `option`, select.
std::vector<std::size_t> select_columns(const TableLayout& layout, const OptionReference& option,
                                        const std::vector<ColumnSelector>& selectors);
/// Applies the column options, and finalizes each role, slot and numeric_run_length.
void assign_column_roles(const TableOptions& options, TableLayout& layout, const Control& control);

}  // namespace percert::inline formats_module
