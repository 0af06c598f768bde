// The header of Weka's ARFF: "@relation", an "@attribute name type" for each column, then "@data".
// MEKA declares the labels in the relation's name, and KEEL in "@inputs" and "@outputs".
#include <charconv>

#include "formats/table/table_layout.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

bool is_zero_or_one(const std::string& text) {
  return text == "0" || text == "1" ||
         (classify_cell(text) == CellKind::number && text.find_first_of("0123456789") == text.npos);
}

/// A nominal attribute over 0 and 1, or false and true, is one feature if its levels differ.
bool is_binary_attribute(const SourceText& source, const std::vector<std::string>& levels) {
  return std::ranges::all_of(levels, is_zero_or_one) &&
         (source.is_version_1() || !needs_literal_reading(levels));
}

/// Weka separates nominal values by commas or spaces.
std::vector<std::string> read_levels(const SourceText& source, const char* start) {
  for (const char delimiter : {',', ' '}) {
    std::vector<std::string> levels;
    const char* position = start;
    FieldReader reader({delimiter, true, false, !source.is_version_1()}, source.end());
    if (!reader.read_record(position, levels) || *position != '}') continue;
    if (levels.size() > 1 || delimiter == ' ' || source.is_version_1()) return levels;
  }
  source.locate(start).throw_syntax_error("expected a list of levels such as {{a, b}}");
}

void read_attribute(const SourceText& source, const char* position, FieldReader& word_reader,
                    TableLayout& layout) {
  const ParsedField name = word_reader.read_field(position);
  if (name.is_malformed) throw_quote_error(source.locate(position));
  source.require_utf8(position, name.text);
  auto& column = layout.columns.emplace_back(escape_unprintable(name.text), ColumnRole::number);
  if (*position == '{') {
    column.declared_levels = read_levels(source, position + 1);
    column.is_declared_text = !source.is_version_1();
    if (!is_binary_attribute(source, column.declared_levels)) column.role = ColumnRole::category;
    layout.has_binary_attributes |= column.is_number() && column.is_declared_text;
    return;
  }
  std::string type = fold_case(word_reader.read_field(position).text);
  type = type.substr(0, type.find('['));
  if (is_one_of(type, {"numeric", "real", "integer"})) return;
  if (type != "string" && type != "date") {
    source.locate(position).throw_error(
        ErrorCode::unsupported,
        "the attribute type {} is not numeric, real, integer, string, date or a list of levels",
        quote_text(type));
  }
  if (source.is_version_1()) {
    column.role = ColumnRole::undecided;
  } else if (type == "string") {
    column.role = ColumnRole::text;
    column.is_declared_text = true;
  } else {
    const std::string_view pattern = word_reader.read_field(position).text;
    column.is_date = true;
    layout.date_patterns[layout.columns.size() - 1] =
        pattern.empty() ? "yyyy-MM-dd'T'HH:mm:ss" : pattern;
  }
}

/// In "name: -C n", the first n attributes are labels, or the last -n. Weka's filters append their
/// own options to the name, and those have a -C too.
void mark_meka_labels(std::string_view relation, TableLayout& layout) {
  relation = relation.substr(0, relation.find("-weka."));
  const std::size_t option_offset = std::min(relation.find(" -C "), relation.find(":-C "));
  if (option_offset == relation.npos || layout.is_version_1()) return;
  int signed_label_count = 0;
  std::from_chars(skip_spaces(&relation[option_offset + 3]), relation.end(), signed_label_count);
  const std::size_t label_count = std::abs(std::int64_t{signed_label_count});
  if (label_count >= layout.columns.size())
    layout.source.throw_error(ErrorCode::invalid_value, "-C in @relation leaves no features");
  const std::size_t first_label = signed_label_count > 0 ? 0 : layout.columns.size() - label_count;
  for (std::size_t index = 0; index < label_count; ++index)
    layout.columns[first_label + index].is_declared_label = true;
}

void mark_keel_columns(const SourceText& source, const char* position, bool are_outputs,
                       TableLayout& layout) {
  std::vector<std::string> names;
  if (!FieldReader({',', true}, source.end()).read_record(position, names))
    throw_quote_error(source.locate(position));
  std::ranges::sort(names);
  std::size_t found_count = 0;
  for (TableColumn& column : layout.columns) {
    const bool is_listed = std::ranges::binary_search(names, column.name);
    found_count += is_listed ? 1 : 0;
    if (are_outputs) column.is_declared_label = is_listed;
    if (!are_outputs && !is_listed) column.exclusion_reason = "not in @inputs";
  }
  if (found_count != names.size())
    source.locate(position).throw_error(ErrorCode::unknown_name,
                                        "each name must match exactly one preceding attribute");
}

}  // namespace

void read_arff_layout(TableLayout& layout) {
  const SourceText& source = layout.source;
  layout.has_header = true;
  FieldReader word_reader({' ', true}, source.end());
  std::string_view relation;
  for (const char* position = source.begin(); layout.body_start == nullptr;
       position = find_line_end(position) + 1) {
    position = source.find_content_line(position, "%");
    if (position == source.end()) source.throw_syntax_error("the ARFF header has no @data line");
    const std::string keyword = fold_case(word_reader.read_field(position).text);
    if (keyword == "@attribute") {
      read_attribute(source, position, word_reader, layout);
      check_column_count(source, position, layout.columns.size());
    } else if (keyword == "@data" && !layout.columns.empty()) {
      if (!is_line_end(*position) && *position != '%')
        source.locate(position).throw_syntax_error("the rows must start on the line after @data");
      layout.body_start = source.find_content_line(find_line_end(position) + 1, "%");
    } else if (keyword == "@relation") {
      relation = get_line_remainder(position);
    } else if (is_one_of(keyword, {"@inputs", "@input", "@outputs", "@output"})) {
      mark_keel_columns(source, position, keyword.starts_with("@output"), layout);
    } else {
      source.locate(position).throw_syntax_error("unknown keyword {}", quote_text(keyword));
    }
  }
  mark_meka_labels(relation, layout);
  const auto row = layout.body_start == source.end() ? "" : get_line_remainder(layout.body_start);
  layout.is_sparse = !row.empty() && *skip_spaces(layout.body_start) == '{';
  layout.dialect = {!layout.is_sparse && !row.contains(',') ? ' ' : ',', true, false,
                    !source.is_version_1()};
}

}  // namespace percert::inline formats_module
