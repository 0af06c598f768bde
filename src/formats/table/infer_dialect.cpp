// Infers the format, the delimiter, the quote character, the decimal mark and the comment lines.
#include "formats/table/inference.hpp"
#include "numeric/digits.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

/// The sample ends after 50 lines, or earlier once 4 lines have ended past `target_bytes`.
const char* find_sample_end(const SourceText& source) {
  constexpr std::ptrdiff_t target_bytes = 2048;
  const char* const start = source.find_content_line(source.begin(), "#");
  const char* position = start;
  for (int line_count = 0, extra_line_count = 0;
       position != source.end() && line_count < 50 && extra_line_count < 4; ++line_count) {
    position = source.find_content_line(find_line_end(position) + 1, "#");
    if (position - start > target_bytes) ++extra_line_count;
  }
  return position;
}

RecordSample split_records(const SourceText& source, std::string_view text, FieldDialect dialect) {
  RecordSample sample{dialect};
  FieldReader reader(dialect, source.end());
  std::map<std::size_t, std::size_t> cells_by_width;
  std::size_t max_cells = 0;
  for (const char* position = text.data();
       position < text.end() || (position < source.end() && max_cells == 0);
       position = find_line_end(position) + 1) {
    if (reader.is_blank_line(position) || is_comment_line(position, reader, 0)) continue;
    SampledRecord record{position, nullptr, {}};
    record.is_malformed = !reader.read_record(position, record.cells);
    check_column_count(source, record.begin, record.cells.size());
    if (record.is_malformed) record.cells = {std::string(get_line_remainder(record.begin))};
    record.end = find_line_end(position) + 1;
    const std::size_t width = record.cells.size();
    if ((cells_by_width[width] += width) > max_cells) sample.width = width;
    max_cells = cells_by_width[sample.width];
    sample.records.push_back(std::move(record));
  }
  std::erase_if(sample.records,
                [&](auto& record) { return is_comment_line(record.begin, reader, sample.width); });
  if (sample.records.empty()) source.throw_error(ErrorCode::missing_value, "the file has no rows");
  return sample;
}

/// An apostrophe is a quote if some field starts with one, and each is closed on its line.
RecordSample split_with_quotes(const SourceText& source, std::string_view text, char delimiter) {
  RecordSample default_sample = split_records(source, text, {delimiter});
  if (source.is_version_1() || !text.contains('\'')) return default_sample;
  RecordSample quoted_sample =
      split_records(source, text, {.delimiter = delimiter, .allows_single_quotes = true});
  const bool is_same = std::ranges::equal(default_sample.records, quoted_sample.records, {},
                                          &SampledRecord::cells, &SampledRecord::cells);
  const bool is_closed = quoted_sample.records.size() == default_sample.records.size() &&
                         std::ranges::none_of(quoted_sample.records, &SampledRecord::is_malformed);
  return is_closed && !is_same ? quoted_sample : default_sample;
}

/// The percentage of records that have the table's width, if that is more than one.
std::size_t measure_width_agreement(const RecordSample& sample) {
  const auto has_width = [&](const auto& record) { return record.matches_width(sample.width); };
  if (sample.width < 2) return 0;
  return 100 * std::ranges::count_if(sample.records, has_width) / sample.records.size();
}

/// The percentage of the last record that is numbers. It counts bytes, so that splitting a number
/// at its decimal comma lowers it.
std::size_t measure_numeric_percentage(const SourceText& source, const RecordSample& sample) {
  const SampledRecord& last_record = sample.records.back();
  std::size_t size = 0;
  for (const std::string& cell : last_record.cells)
    if (classify_cell(cell) == CellKind::number) size += source.is_version_1() ? 1 : cell.size();
  return 100 * size /
         (source.is_version_1() ? last_record.cells.size() : last_record.end - last_record.begin);
}

/// Locales with a decimal comma write 1500 as 1.500, and never delimit fields by commas. If all
/// numbers with a point have that form, it is ambiguous between semicolons, or in a column with an
/// integer that a fixed or a shortest decimal format would not have printed beside it.
void reject_thousands_points(const TableLayout& layout, const Control& control) {
  const SourceText& source = layout.source;
  const std::string_view body(layout.body_start, source.end());
  std::size_t point_offset = body.find('.');
  while (point_offset != body.npos && !is_digit(body[point_offset + 1]))
    point_offset = body.find('.', point_offset + 1);
  if (point_offset == body.npos) return;
  struct GroupingEvidence {
    std::size_t integer_digits = 0;
    bool has_final_zero = false;
    const char* position = nullptr;
  };
  std::vector<GroupingEvidence> columns(layout.columns.size());
  FieldReader reader(layout.dialect, source.end());
  std::size_t row_count = 0;
  for (const char* position = layout.body_start; position != source.end();
       position = find_line_end(position) + 1) {
    control.throw_if_stopped();
    // 1000 rows after the first point, skip to a suffix as long as the text scanned since then.
    if (position > &body[point_offset] && ++row_count == 1000)
      position = std::max(position, find_line_end(source.end() - (position - &body[point_offset])));
    if (is_comment_line(position, reader, columns.size())) continue;
    for (GroupingEvidence& column : columns) {
      const char* const start = position;
      const std::string_view cell = reader.read_field(position).text;
      if (has_digit_grouping(cell, '.')) {
        column.has_final_zero |= cell.ends_with('0');
        if (column.position == nullptr) column.position = start;
      } else if (!cell.empty() && cell.find_first_not_of("+-0123456789") == cell.npos) {
        column.integer_digits = std::max(column.integer_digits, cell.size() - (cell[0] < '0'));
      } else if (cell.contains('.') && classify_cell(cell) == CellKind::number) {
        return;
      }
      if (!reader.skip_delimiter(position)) break;
    }
  }
  for (auto [index, column] : std::views::enumerate(columns)) {
    const bool is_mixed = column.integer_digits > (column.has_final_zero ? 0 : 1);
    if (column.position == nullptr || !(is_mixed || layout.dialect.delimiter == ';')) continue;
    const ErrorLocation location = layout.locate_cell(column.position, index);
    throw_decimal_mark_error(location, reader.read_field(column.position).text);
  }
}

}  // namespace

void throw_decimal_mark_error(const ErrorLocation& location, std::string_view text) {
  location.throw_error(ErrorCode::ambiguous_input, "{} has an ambiguous separator; use {} or {}",
                       quote_text(text), OptionReference{"decimal", "point"},
                       OptionReference{"decimal", "comma"});
}

LayoutFormat infer_format(const SourceText& source) {
  const char* position = source.find_content_line(source.begin(), "#");
  const auto line = position == source.end() ? "" : get_line_remainder(skip_spaces(position));
  if (line.starts_with(".i ") || line.starts_with(".i\t") || line.starts_with(".type ")) {
    source.throw_error(ErrorCode::ambiguous_input, "the file looks like a PLA; use {}",
                       OptionReference{"format", "pla"});
  }
  position = source.find_content_line(source.begin(), "%");
  if (position != source.end() && *skip_spaces(position) == '@') {
    const auto word = fold_case(FieldReader({' ', true}, source.end()).read_field(position).text);
    if (word == "@relation" || word == "@attribute") return LayoutFormat::arff;
  }
  return has_libsvm_syntax(source) ? LayoutFormat::libsvm : LayoutFormat::delimited;
}

// The best delimiter gives the most records one width and leaves the most numbers. Spaces also pad
// cells and separate words, so they count only where nothing else splits half the records.
RecordSample sample_records(const SourceText& source, std::optional<char> delimiter) {
  std::string_view text(source.begin(), find_sample_end(source));
  const char* const sep_line = text.data() + (text.starts_with('"') ? 1 : 0);
  if (!source.is_version_1() && fold_case({sep_line, 4}) == "sep=" && !is_line_end(sep_line[4]) &&
      std::string_view(sep_line + 5, find_line_end(sep_line)).find_first_not_of(",;\t\" ") ==
          text.npos) {
    text = {find_line_end(sep_line) + 1, text.end()};  // Excel's declaration of the delimiter.
    if (static_cast<unsigned char>(sep_line[4]) < 128) delimiter = delimiter.value_or(sep_line[4]);
  }
  if (delimiter) return split_with_quotes(source, text, *delimiter);
  const auto compute_score = [&](const RecordSample& sample) {
    const std::size_t agreement = measure_width_agreement(sample);
    return agreement == 0 ? 0 : 2 * agreement + measure_numeric_percentage(source, sample);
  };
  std::optional<RecordSample> best;
  for (const char candidate : {'\t', ';', ',', '|', ' '}) {
    if (!text.contains(candidate)) continue;
    if (candidate == ' ' && best && measure_width_agreement(*best) >= 50) break;
    RecordSample sample = split_with_quotes(source, text, candidate);
    if (!best || compute_score(sample) > compute_score(*best)) best = std::move(sample);
  }
  return best ? std::move(*best) : split_records(source, text, {});
}

// A comma if numbers have commas and no points, unless they could all be thousands in a file that
// does not use semicolons. Whichever it is, a number with the other mark is an error later.
char infer_decimal_mark(const TableLayout& layout, SampledRecords rows, const Control& control) {
  const char delimiter = layout.dialect.delimiter;
  if (delimiter != ',' && !layout.is_version_1()) reject_thousands_points(layout, control);
  bool has_comma = false;
  for (const SampledRecord& record : rows) {
    for (const std::string& cell : record.cells) {
      if (cell.find_first_of(".,") == cell.npos || classify_cell(cell) != CellKind::number)
        continue;
      if (cell.contains('.')) return '.';
      has_comma = has_comma || delimiter == ';' || !has_digit_grouping(cell, ',');
    }
  }
  if (has_comma) return ',';
  if (delimiter != ';' || rows.empty()) return '.';
  const std::string_view remainder(rows.back().end, layout.source.end());
  return !remainder.contains('.') && remainder.contains(',') ? ',' : '.';
}

bool is_comment_line(const char* position, FieldReader& reader, std::size_t width) {
  position = skip_spaces(position);
  if (position[0] == '`' && position[1] == '`' && position[2] == '`') return true;
  if (*position != '#') return false;
  if (position[1] == ' ' || position[1] == '#' || is_line_end(position[1])) return true;
  SampledRecord record{};
  return !reader.read_record(position, record.cells) || (width > 0 && !record.matches_width(width));
}

void reject_ambiguous_comment(const TableLayout& layout, const char* position,
                              FieldReader& reader) {
  SampledRecord record{position, nullptr, {}};
  if (layout.is_version_1() || !reader.read_record(position, record.cells)) return;
  if (!record.matches_width(layout.columns.size()) || record.count_nonempty_cells() < 2) return;
  for (const auto& [column, cell] : std::views::zip(layout.columns, record.cells)) {
    if (column.is_number() && layout.classify_text(cell) == CellKind::text) return;
  }
  layout.source.locate(record.begin)
      .throw_error(ErrorCode::ambiguous_input,
                   "{} may be a comment or a row; delete it, or quote its first cell",
                   quote_text(get_line_remainder(record.begin)));
}

}  // namespace percert::inline formats_module
