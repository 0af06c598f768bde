// Infers the titles, the header and the columns of a delimited file from its first records.
#include <set>

#include "formats/table/inference.hpp"
#include "support/format_count.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

/// The column's cells below the first record.
std::vector<std::string_view> get_cells_below(SampledRecords records, std::size_t column) {
  std::vector<std::string_view> cells;
  for (const SampledRecord& row : records.subspan(1)) {
    if (column < row.cells.size()) cells.emplace_back(row.cells[column]);
  }
  return cells;
}

std::size_t count_distinct_cells(const std::vector<std::string_view>& cells) {
  return std::set(cells.begin(), cells.end()).size();
}

/// Whether the record's numbers are strictly ordered, as years and wavelengths are.
bool has_ordered_numbers(const SampledRecord& record, const auto& is_out_of_order) {
  std::vector<Rational> numbers;
  for (const std::string& cell : record.cells) {
    if (auto number = CategoryValue(cell, {}).number) numbers.push_back(std::move(*number));
  }
  return std::ranges::adjacent_find(numbers, is_out_of_order) == numbers.end();
}

[[noreturn]] void throw_header_error(const ErrorLocation& location, const std::string& cause) {
  location.throw_error(ErrorCode::ambiguous_input, "ambiguous header: {}; use {} or {}", cause,
                       OptionReference{"header", "true"}, OptionReference{"header", "false"});
}

class HeaderInference {
 public:
  explicit HeaderInference(TableLayout& layout) : source_(layout.source), layout_(layout) {}

  /// R's write.table and pandas' space-delimited output give the row index no cell in the header.
  bool has_unnamed_index(const RecordSample& sample) const {
    const SampledRecords records = sample.records;
    const SampledRecord& first_row = records[0];
    const std::size_t width = first_row.cells.size() + 1;
    if (records.size() < 2 || !records[1].matches_width(width) || !is_all_text(first_row))
      return false;
    const std::vector<std::string_view> names = get_cells_below(records, 0);
    const auto has_width = [&](const auto& row) { return row.cells.size() == width; };
    const bool is_uniform = names.size() > 1 && std::ranges::all_of(records.subspan(1), has_width);
    const auto is_sequence_from = [&](std::size_t number) {
      const auto is_next = [&](auto name) { return name == std::to_string(number++); };
      return is_uniform && std::ranges::all_of(names, is_next);
    };
    if (sample.dialect.delimiter == ' ' && *first_row.begin == ' ' && is_sequence_from(0))
      return true;
    if (width != sample.width || find_text_above_numbers(records.subspan(1))) return false;
    if (*first_row.begin == '"' && *records[1].begin == '"')
      return names[0] == "1" || is_text(names[0]);
    const bool has_row_names = is_uniform && names.size() > 2 &&
                               count_distinct_cells(names) == names.size() &&
                               std::ranges::all_of(names, [&](auto name) { return is_text(name); });
    return first_row.cells.size() > 1 && (is_sequence_from(1) || has_row_names);
  }

  /// The records above the first full one are titles if that is a header or each is one text.
  std::size_t count_titles(const RecordSample& sample, bool may_have_header) const {
    const SampledRecords records = sample.records;
    std::size_t max_cells = 0;
    for (const SampledRecord& record : records) {
      if (record.matches_width(sample.width))
        max_cells = std::max(max_cells, record.count_nonempty_cells());
    }
    const auto first_full = std::ranges::find_if(records, [&](const auto& record) {
      return record.matches_width(sample.width) && 2 * record.count_nonempty_cells() > max_cells;
    });
    if (first_full == records.begin() || first_full == records.end()) return 0;
    const auto is_title = [&](const auto& record) {
      return !record.is_malformed && record.count_nonempty_cells() == 1 &&
             is_text(record.cells[record.count_used_cells() - 1]) &&
             (max_cells > 2 || !record.matches_width(sample.width));
    };
    if (may_have_header && find_text_above_numbers({first_full, records.end()}))
      return first_full - records.begin();
    return std::all_of(records.begin(), first_full, is_title) ? first_full - records.begin() : 0;
  }

  /// Orange writes a row of types and a row of roles below the names.
  void reject_orange_header(SampledRecords records) const {
    // A cell with spaces lists a discrete column's values, and one with "=" is an attribute.
    const auto has_only_words = [](const SampledRecord& record, std::string_view words) {
      const auto is_listed = [&](std::string_view cell) { return is_in_word_list(cell, words); };
      return std::ranges::any_of(record.cells, is_listed) &&
             std::ranges::all_of(record.cells, [&](std::string_view cell) {
               return is_listed(cell) || cell.empty() || cell.find_first_of(" =") != cell.npos;
             });
    };
    if (source_.is_version_1() || records.size() < 3) return;
    if (!has_only_words(records[1], "c d s t continuous discrete string time")) return;
    if (!has_only_words(records[2], "class meta ignore weight") &&
        !(layout_.dialect.delimiter == '\t' && find_text_above_numbers(records.subspan(1))))
      return;
    source_.locate(records[1].begin)
        .throw_error(ErrorCode::unsupported, "delete rows 2 and 3 of Orange's header; see {}",
                     OptionReference{"label"});
  }

  /// The names in a comment just above the first row, as NumPy's savetxt writes them.
  std::optional<SampledRecord> find_commented_header(const SampledRecord& first_row) const {
    const std::string_view preamble(source_.begin(), first_row.begin);
    const std::size_t last_offset = preamble.find_last_not_of("\r\n");
    if (last_offset == preamble.npos) return std::nullopt;
    const char* position = preamble.data() + (preamble.find_last_of("\r\n", last_offset) + 1);
    if (position[0] != '#' || position[1] != ' ') return std::nullopt;
    SampledRecord header{position, first_row.begin, {}};
    const bool is_header =
        FieldReader(layout_.dialect, source_.end()).read_record(++position, header.cells) &&
        header.cells.size() == first_row.cells.size() && is_all_text(header);
    return is_header ? std::optional(header) : std::nullopt;
  }

  /// Throws InputError if the first record could be either names or data.
  bool starts_with_header(SampledRecords records) const {
    const SampledRecord& first_row = records.front();
    if (const auto column = find_text_above_numbers(records)) {
      if (!is_data_with_invalid_cell(records)) return true;
      layout_.locate_cell(first_row.begin, *column)
          .throw_error(ErrorCode::ambiguous_input,
                       "{} is text in a row that looks like data; correct it, or use {}",
                       quote_text(first_row.cells[*column]), OptionReference{"header", "true"});
    }
    if (may_be_column_numbers(records))
      throw_header_error(source_.locate(first_row.begin), "it counts 0, 1, ... as in pandas");
    return has_names_above_text(records);
  }

  void apply_header(const SampledRecord& header) const {
    layout_.has_header = true;
    layout_.body_start = header.end;
    for (auto [column, cell] : std::views::zip(layout_.columns, header.cells)) {
      source_.require_utf8(header.begin, cell);
      column.name = escape_unprintable(cell);
    }
    if (const std::size_t count = count_numbers(header); count != 0) {
      layout_.notes.push_back(fmt::format("Line {} was read as the header, though it has {}.",
                                          source_.get_line_number(header.begin),
                                          format_count(count, "number")));
    }
  }

 private:
  bool is_text(const auto& cell) const { return layout_.classify_text(cell) == CellKind::text; }
  bool is_all_text(const SampledRecord& record) const {
    return std::ranges::all_of(record.cells, [&](const auto& cell) { return is_text(cell); });
  }
  static std::size_t count_numbers(const SampledRecord& record) {
    return std::ranges::count(record.cells, CellKind::number, classify_cell);
  }

  /// Whether the first five cells below the first record are numbers at least as often as text.
  bool has_numbers_below(SampledRecords records, std::size_t column) const {
    std::size_t number_count = 0, text_count = 0;
    for (const std::string_view cell : get_cells_below(records, column)) {
      if (number_count + text_count == 5) break;
      const CellKind kind = layout_.classify_text(cell);
      if (kind != CellKind::missing) ++(kind == CellKind::number ? number_count : text_count);
    }
    return number_count != 0 && number_count >= text_count;
  }

  std::optional<std::size_t> find_text_above_numbers(SampledRecords records) const {
    for (const auto& [column, cell] : std::views::enumerate(records.front().cells)) {
      if (is_text(cell) && has_numbers_below(records, column)) return column;
    }
    return std::nullopt;
  }

  /// For a first record with text above numbers. Numeric names ascend, and names do not recur.
  bool is_data_with_invalid_cell(SampledRecords records) const {
    std::size_t invalid_cell_count = 0;
    bool is_recurring = false;
    for (const auto& [column, cell] : std::views::enumerate(records.front().cells)) {
      if (!is_text(cell)) continue;
      if (!has_numbers_below(records, column)) {
        is_recurring |= std::ranges::contains(get_cells_below(records, column), cell);
      } else if (++invalid_cell_count > 1) {
        return false;
      }
    }
    return count_numbers(records[0]) != 0 &&
           (is_recurring || !has_ordered_numbers(records[0], std::greater_equal()));
  }

  /// Whether the first record is 0, 1, ... and is too long for chance or unlike the rows below: it
  /// has an integer above decimals only, or a last value that no other row has.
  bool may_be_column_numbers(SampledRecords records) const {
    const SampledRecord& first_row = records.front();
    const std::size_t first_column = first_row.cells.front().empty() ? 1 : 0;
    const std::size_t width = first_row.count_used_cells();
    bool is_atypical = false;
    for (std::size_t column = first_column; column < width; ++column) {
      if (first_row.cells[column] != std::to_string(column - first_column)) return false;
      const auto cells_below = get_cells_below(records, column);
      const auto is_decimal = [](auto cell) { return cell.find_first_of(".,") != cell.npos; };
      is_atypical |= cells_below.size() > 1 && std::ranges::all_of(cells_below, is_decimal);
      is_atypical |= column + 1 == width && count_distinct_cells(cells_below) > 1 &&
                     !std::ranges::contains(cells_below, first_row.cells[column]);
    }
    return width > (first_column == 1 ? 2 : 4) ||
           (width > first_column + 1 && is_atypical && !source_.is_version_1());
  }

  /// For each text cell of `first_row`, whether it recurs in its column, anywhere in the file.
  std::vector<bool> find_recurring_texts(const SampledRecord& first_row) const {
    std::vector<bool> is_recurring(first_row.cells.size());
    auto remaining_count =
        std::ranges::count_if(first_row.cells, [&](const auto& cell) { return is_text(cell); });
    FieldReader reader(layout_.dialect, source_.end());
    for (const char* position = first_row.end; position != source_.end() && remaining_count > 0;
         position = find_line_end(position) + 1) {
      std::size_t column = 0;
      do {
        const ParsedField field = reader.read_field(position);
        if (field.is_malformed) return is_recurring;
        if (is_recurring[column] || field.text != first_row.cells[column]) continue;
        if (!is_text(field.text)) continue;
        is_recurring[column] = true;
        --remaining_count;
      } while (++column < first_row.cells.size() && reader.skip_delimiter(position));
    }
    return is_recurring;
  }

  /// For a first record without text above numbers. Names do not recur in their columns, while
  /// classes do; a record with signs of both is an error.
  bool has_names_above_text(SampledRecords records) const {
    const SampledRecord& first_row = records.front();
    const bool is_text_record = count_numbers(first_row) == 0;
    if (!has_ordered_numbers(first_row, std::greater_equal()) &&
        !has_ordered_numbers(first_row, std::less_equal()))
      return false;
    const std::vector<bool> is_recurring = find_recurring_texts(first_row);
    const std::size_t recurring_count = std::ranges::count(is_recurring, true);
    std::vector<std::size_t> name_columns;
    for (const auto& [column, cell] : std::views::enumerate(first_row.cells)) {
      if (!is_text(cell) || is_recurring[column]) continue;
      const auto cells_below = get_cells_below(records, column);
      if (count_distinct_cells(cells_below) < cells_below.size()) name_columns.push_back(column);
    }
    const bool is_header = is_text_record && recurring_count == 0;
    if (!is_header && name_columns.size() > recurring_count) {
      throw_header_error(layout_.locate_cell(first_row.begin, name_columns[0]),
                         quote_text(first_row.cells[name_columns[0]]) + " does not recur");
    }
    if (!is_text_record) return false;
    layout_.notes.push_back(fmt::format("Line {} is all text, and was read as {}.",
                                        source_.get_line_number(first_row.begin),
                                        is_header ? "the header" : "data"));
    return is_header;
  }

  const SourceText& source_;
  TableLayout& layout_;
};

void mark_unnamed_columns(SampledRecords rows, TableLayout& layout) {
  bool is_leading = true;
  for (auto [index, column] : std::views::enumerate(layout.columns)) {
    const auto is_empty = [&](const auto& row) {
      return index >= std::ssize(row.cells) || row.cells[index].empty();
    };
    if (column.name.empty() && (is_leading || layout.has_header) &&
        std::ranges::all_of(rows, is_empty)) {
      column.role = ColumnRole::blank;
    } else if (is_leading && layout.has_header && column.name.empty()) {
      // pandas writes one unnamed column for each level of its index.
      column.exclusion_reason = "a row index";
      is_leading = !layout.is_version_1();
    } else {
      is_leading = false;
    }
  }
}

}  // namespace

void infer_delimited_layout(std::optional<char> delimiter, const TableOptions& options,
                            TableLayout& layout, const Control& control) {
  const SourceText& source = layout.source;
  RecordSample sample = sample_records(source, delimiter);
  layout.dialect = sample.dialect;
  const HeaderInference inference(layout);
  std::optional<bool> header = options.header;
  if (header != false && inference.has_unnamed_index(sample)) {
    sample.records[0].cells.emplace(sample.records[0].cells.begin());
    header = true;
  }
  inference.reject_orange_header(sample.records);
  const std::size_t title_count = inference.count_titles(sample, header != false);
  SampledRecords records = SampledRecords(sample.records).subspan(title_count);
  const SampledRecord& first_row = records.front();
  if (first_row.is_malformed) throw_quote_error(source.locate(first_row.begin));
  if (title_count != 0) {
    layout.notes.push_back(fmt::format("The text above line {} was skipped as a title.",
                                       source.get_line_number(first_row.begin)));
  }

  std::size_t width = 0;
  for (const SampledRecord& record : records) {
    if (record.count_used_cells() <= first_row.cells.size())
      width = std::max(width, record.count_used_cells());
  }
  layout.columns.resize(width);
  layout.first_line = layout.body_start = first_row.begin;

  const std::optional<SampledRecord> comment = inference.find_commented_header(first_row);
  if (header != false && ((header && !comment) || inference.starts_with_header(records))) {
    inference.apply_header(first_row);
    records = records.subspan(1);
  } else if (comment && header != false) {
    inference.apply_header(*comment);
  } else if (title_count == 0 && *source.begin() == '#' && !comment) {
    layout.body_start = source.begin();  // A leading comment may be the first row.
  }
  if (!layout.has_header && first_row.cells.size() > width)
    layout.notes.push_back(fmt::format("The empty cells after column {} were ignored.", width));
  mark_unnamed_columns(records, layout);
  if (!options.decimal) layout.style.decimal_mark = infer_decimal_mark(layout, records, control);
}

}  // namespace percert::inline formats_module
