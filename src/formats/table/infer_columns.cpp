// Infers each column's type, and detects row indices, identifiers and unlikely labels.
#include "formats/table/inference.hpp"
#include "formats/table/memory_cells.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

/// With fewer rows or values, chance explains the pattern that a note reports.
constexpr std::size_t min_rows_for_note = 20;
/// Likewise for the errors about a column of distinct values, or an unnamed one of row numbers.
constexpr std::size_t min_distinct_rows = 3;
constexpr std::size_t min_counted_rows = 8;

/// The last word of a name, in lower case: "id" for "PassengerId", "case id" and "ID.".
std::string get_last_word(std::string_view name) {
  const auto is_lower = [](char character) { return character >= 'a' && character <= 'z'; };
  const auto is_upper = [](char character) { return character >= 'A' && character <= 'Z'; };
  name = name.substr(0, name.find_last_not_of("._ ") + 1);
  std::size_t start = name.find_last_of("._- ") + 1;
  for (std::size_t index = start + 1; index < name.size(); ++index) {
    if (is_lower(name[index - 1]) && is_upper(name[index])) start = index;
  }
  return fold_case(name.substr(start));
}

std::int64_t get_stored_word(const MatrixStorage& storage, std::size_t row, std::size_t feature) {
  std::size_t index = row * storage.columns.size() + feature;
  if (storage.is_sparse()) {
    const std::uint32_t* const columns = storage.word_columns.data();
    const std::uint32_t* const end = columns + storage.row_starts[row + 1];
    const auto* const match = std::lower_bound(columns + storage.row_starts[row], end, feature);
    if (match == end || *match != feature) return 0;
    index = static_cast<std::size_t>(match - columns);
  }
  return std::visit([&](const auto& words) { return std::int64_t{words[index]}; }, storage.words);
}

bool has_distinct_words(const MatrixStorage& storage, std::size_t feature) {
  // Growing prefixes let a column with early repeats, the usual case, cost almost nothing.
  std::vector<std::int64_t> words;
  for (std::size_t count = min_rows_for_note; words.size() < storage.row_count; count *= 8) {
    for (std::size_t row = words.size(); row < std::min(count, storage.row_count); ++row)
      words.push_back(get_stored_word(storage, row, feature));
    if (!std::ranges::is_sorted(words)) std::ranges::sort(words);
    if (std::ranges::adjacent_find(words) != words.end()) return false;
  }
  return true;
}

/// A name that R, Spark, Excel, SAS or the like gives to an unnamed first column. Beside a column
/// Y, X is a coordinate, and so is X1 beside X2.
bool is_placeholder_name(const std::string& name, const Dataset& data) {
  if (name == "X") return !std::ranges::contains(data.feature_names, "Y");
  if (name == "X1") return !std::ranges::contains(data.feature_names, "X2");
  return is_in_word_list(name, "X.1 V1 C1 _c0 Column1 column0 field_1 VAR1");
}

/// For a column of integers, if they are distinct. An identifier's name suffices. With an index's
/// name the values must ascend or have few gaps. With a name that a measurement may have too, or
/// with none, they must increase by 1 with each row of the file.
bool is_identifier(const TableLayout& layout, const Dataset& data, std::size_t feature) {
  const std::string& name = data.feature_names[feature];
  const std::string word = get_last_word(name);
  if (is_in_word_list(word, "id uid rowid identifier") || fold_case(name).starts_with("id_"))
    return true;
  const MatrixStorage& storage = data.features.get_storage();
  const ColumnScale& scale = storage.columns[feature];
  const auto rows = std::views::iota(0UZ, storage.row_count);
  const auto get_value = [&](std::size_t row) { return get_stored_word(storage, row, feature); };
  if (is_in_word_list(fold_case(name), "index idx level_0 obs # № _n _n_ rn")) {
    return std::cmp_less(scale.max_value - scale.min_value, 2 * storage.row_count) ||
           std::ranges::is_sorted(rows, {}, get_value);
  }
  // R keeps the original row names of a subset, and reads them back as the first column X.
  const bool is_r_index = feature == 0 && is_one_of(name, {"X", "X.1"}) &&
                          !std::ranges::contains(layout.columns, "Y", &TableColumn::name) &&
                          scale.min_value > 0 && data.features.columns() > 1;
  const bool has_many_rows = storage.row_count >= min_counted_rows;
  if (is_r_index && has_many_rows && std::ranges::is_sorted(rows, {}, get_value)) return true;
  const std::size_t offset = data.row_number(0) - get_value(0);
  for (const std::size_t row : rows) {
    if (data.row_number(row) - get_value(row) != offset) return false;
  }
  if (scale.step != storage.denominator) return false;
  if (word.ends_with("id")) return !is_in_word_list(word, "acid lipid fluid liquid solid paid");
  constexpr auto counter_words =
      "index idx row no nr num number # observation case record sample subject patient participant "
      "serial";
  if (is_in_word_list(word, counter_words) || (is_r_index && offset == 0)) return true;
  // An array with separate labels holds only features.
  return (layout.has_header ? is_placeholder_name(name, data) : layout.separate_labels.empty()) &&
         offset <= 1 && has_many_rows && data.features.columns() > 1;
}

void check_text_column(const TableLayout& layout, const CodedColumn& column) {
  const CategoryValues& values = column.values;
  if (column.codes.size() >= min_distinct_rows && values.size() == column.codes.size()) {
    layout.locate_cell(std::ranges::min(column.positions), column.column_index)
        .throw_error(ErrorCode::ambiguous_input,
                     "every row has a distinct text, like an identifier; use {} or {}",
                     make_column_option("ignore", column.column_index),
                     make_column_option("categorical", column.column_index));
  }
  for (std::size_t index = 1; index < values.size(); ++index) {
    if (!column.is_case_variant(index)) continue;
    column.locate_later_variant(layout, index)
        .throw_error(ErrorCode::ambiguous_input,
                     "{} and {} differ only in case; correct one, or use {} to keep both levels",
                     quote_text(values[index - 1].name), quote_text(values[index].name),
                     make_column_option("categorical", column.column_index));
  }
}

/// Among numeric codes, NA is more likely to be missing than a code.
void check_na_level(const TableLayout& layout, const CodedColumn& column, Dataset& data) {
  const auto level = std::ranges::find(column.values, "NA", &CategoryValue::name);
  if (level == column.values.end()) return;

  if (std::ranges::count_if(column.values, &CategoryValue::is_text) == 1) {
    column.locate_value(layout, level - column.values.begin())
        .throw_error(ErrorCode::missing_value, "missing value among numeric codes; use {} or {}",
                     OptionReference{"missing", "drop-rows"},
                     OptionReference{"missing", "category"});
  }
  data.notes.push_back(fmt::format("NA was read as a level of {}, not as missing.",
                                   layout.describe_column(column.column_index)));
}

/// Many data sets put the class first, and end with a numeric feature.
void reject_label_in_first_column(const TableLayout& layout, const CodedColumn& text_column,
                                  const CodedColumn& label) {
  const TableColumn& last_column = layout.columns[label.column_index];
  if (!last_column.is_label() || last_column.is_declared_text || last_column.is_literal) return;
  if (last_column.is_separate_label || last_column.is_declared_label) return;
  if (label.values.size() < 3 || text_column.values.size() < 2) return;
  // Numbers sort first, so the last value tells whether all are numbers.
  if (!label.values.back().number || text_column.values.size() == text_column.codes.size()) return;
  const auto first_column = std::ranges::find_if(layout.columns, &TableColumn::is_used);
  const bool is_nominal = layout.format == LayoutFormat::arff && first_column->is_coded();
  if (first_column->role != ColumnRole::text && !is_nominal) return;
  constexpr auto words =
      "y label class target outcome response category group type grade quality rating";
  if (is_in_word_list(get_last_word(last_column.name), words)) return;
  layout.source.throw_error(
      ErrorCode::ambiguous_input,
      "the label may be the last column, with {} numeric values, or {}; use {} or {}",
      label.values.size(), layout.describe_column(text_column.column_index),
      make_column_option("label", text_column.column_index),
      make_column_option("label", label.column_index));
}

bool determines_label(const CodedColumn& text_column, const CodedColumn& label) {
  if (text_column.values.size() <= min_rows_for_note || label.values.size() < 2) return false;
  std::vector<std::optional<std::uint32_t>> labels(text_column.values.size());
  for (const auto [code, label_code] : std::views::zip(text_column.codes, label.codes)) {
    if (std::exchange(labels[code], label_code).value_or(label_code) != label_code) return false;
  }
  return true;
}

/// A level that occurs in only one of many rows may be a typo.
std::vector<std::string> find_singletons(const CodedColumn& column, const std::string& name) {
  if (column.codes.size() < min_rows_for_note || column.values.size() < 3) return {};
  std::vector<std::size_t> counts(column.values.size());
  for (const std::uint32_t code : column.codes) ++counts[code];
  std::vector<std::string> names;
  for (const auto& [value, count] : std::views::zip(column.values, counts)) {
    if (count == 1 && !value.number && value.name != "?") names.push_back(name + "=" + value.name);
  }
  return names;
}

}  // namespace

void mark_row_indices(TableLayout& layout) {
  if (!layout.has_header) return;
  if (layout.is_version_1() && layout.format != LayoutFormat::delimited) return;
  constexpr auto names = "rownames rowname row.names row_names __index_level_0__ unnamed..0";
  for (TableColumn& column : layout.columns) {
    if (column.name.starts_with("Unnamed: 0") || column.name == "...1" ||
        (!layout.is_version_1() && is_in_word_list(fold_case(column.name), names))) {
      column.exclusion_reason = "a row index";
    }
  }
}

void infer_column_types(TableLayout& layout, const Control& control) {
  const SourceText& source = layout.source;
  std::vector<TableColumn>& columns = layout.columns;
  auto undecided_count = layout.count_columns(ColumnRole::undecided);
  // A cell that disagrees later is an error.
  const auto decide_type = [&](std::size_t index, std::string_view text, const char* position) {
    const CellKind kind = layout.classify_text(text);
    if (kind == CellKind::missing) return;
    columns[index].role = kind == CellKind::number ? ColumnRole::number : ColumnRole::text;
    if (kind == CellKind::text) layout.first_texts[index] = {position, std::string(text)};
    --undecided_count;
  };
  if (layout.is_in_memory()) {
    CellFormatter formatter(source.get_table()->float_conversion);
    for (const auto [block, offset] : index_blocks(*source.get_table())) {
      for (std::size_t index = 0; index < block->column_count && !block->is_sparse(); ++index) {
        const ColumnRole& role = columns[offset + index].role;
        for (std::size_t row = 0; row < block->row_count && role == ColumnRole::undecided; ++row) {
          if (row % 4096 == 0) control.throw_if_stopped();
          const std::string_view text = formatter.format_cell(*block, row, index);
          if (!is_infinity_literal(text)) decide_type(offset + index, text, source.begin() + row);
        }
      }
    }
  } else if (!layout.is_sparse) {
    FieldReader reader(layout.dialect, source.end());
    for (const char* position = layout.body_start; undecided_count != 0 && position != source.end();
         position = find_line_end(position) + 1) {
      control.throw_if_stopped();
      if (is_comment_line(position, reader, columns.size())) continue;
      std::size_t index = 0;
      do {
        const char* const start = position;
        const ParsedField field = reader.read_field(position);
        if (field.is_malformed) throw_quote_error(layout.locate_cell(start, index));
        if (columns[index].role == ColumnRole::undecided) decide_type(index, field.text, start);
      } while (++index < columns.size() && reader.skip_delimiter(position));
    }
  }
  const bool is_sparse_file = layout.is_sparse && !layout.is_in_memory();
  for (TableColumn& column : columns) {
    if (column.role == ColumnRole::undecided)
      column.role = is_sparse_file ? ColumnRole::category : ColumnRole::number;
  }
}

void check_default_label(const TableLayout& layout, const TableOptions& options, std::size_t column,
                         std::size_t class_count) {
  const bool is_explicit = !options.label.empty() || layout.columns[column].is_separate_label ||
                           layout.columns[column].is_declared_label;
  if (is_explicit || !options.classes.empty() || class_count <= max_default_classes) return;
  layout.source.throw_error(ErrorCode::ambiguous_input,
                            "the default label, {}, has {} values; use {} or {}",
                            layout.describe_column(column), class_count, OptionReference{"label"},
                            OptionReference{"no_label", "true"});
}

void check_coded_columns(const TableLayout& layout, const TableOptions& options,
                         const CodedColumns& coded_columns, Dataset& data) {
  if (coded_columns.size() == 2 && options.label.empty() && !options.has_class_selection() &&
      !layout.is_version_1()) {
    reject_label_in_first_column(layout, coded_columns[0], coded_columns[1]);
  }
  const auto is_label = [&](auto& coded) { return layout.columns[coded.column_index].is_label(); };
  const auto label = std::ranges::find_if(coded_columns, is_label);
  std::vector<std::string> singletons;
  for (const CodedColumn& text_column : coded_columns) {
    const TableColumn& column = layout.columns[text_column.column_index];
    if (column.has_na_level && !column.is_declared_text) check_na_level(layout, text_column, data);
    if (column.role == ColumnRole::text) check_text_column(layout, text_column);
    if (column.role != ColumnRole::category)
      singletons.append_range(find_singletons(text_column, column.name));
    if (label == coded_columns.end() || column.is_label()) continue;
    if (!determines_label(text_column, *label)) continue;
    data.notes.push_back(fmt::format("The {} levels of {} determine the label, like an identifier.",
                                     text_column.values.size(), quote_text(column.name)));
  }
  if (singletons.empty()) return;
  data.notes.push_back(fmt::format(
      "Only one row has {}{}, which may be a typo{}.", singletons.size() > 1 ? "each of " : "",
      format_name_list(singletons),
      layout.has_header || layout.format != LayoutFormat::delimited ? "" : " or a column name"));
}

void check_identifiers(const TableLayout& layout, Dataset& data) {
  const MatrixStorage& storage = data.features.get_storage();
  std::vector<std::string> names;
  for (const auto& [index, column] : std::views::enumerate(layout.columns)) {
    if (!column.is_number() || column.is_selected || column.is_date) continue;
    const std::size_t feature = column.first_feature;
    const ColumnScale& scale = storage.columns[feature];
    const auto value_range = static_cast<std::uint64_t>(scale.max_value - scale.min_value);
    if (storage.row_count < min_distinct_rows || value_range + 1 < storage.row_count) continue;
    if (scale.min_value < 0 || scale.step % storage.denominator != 0) continue;
    const bool is_error = !layout.is_version_1() && is_identifier(layout, data, feature);
    // Measurements with a wide range are distinct too, so it must come first or have few gaps.
    const bool is_likely_identifier = storage.row_count >= min_rows_for_note &&
                                      scale.step == storage.denominator &&
                                      (feature == 0 || value_range < 2 * storage.row_count);
    if (!(is_error || is_likely_identifier) || !has_distinct_words(storage, feature)) continue;
    names.push_back(column.name);
    if (!is_error) continue;
    layout.source.throw_error(ErrorCode::ambiguous_input,
                              "{} may be an identifier; use {}, or list it in {}",
                              layout.describe_column(index), make_column_option("ignore", index),
                              OptionReference{"features"});
  }
  if (names.empty()) return;
  data.notes.push_back(fmt::format("Distinct integers, used as features, may be identifiers: {}.",
                                   format_name_list(names)));
}

}  // namespace percert::inline formats_module
