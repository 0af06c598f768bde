// The text is split at line ends, speculating that each one ends a record. The first chunk starts
// at a record, and each chunk that ends at its boundary proves the same for the next. If one
// overruns, a quoted field contains that line end, and the boundaries are found by parsing fields.
#include "formats/table/inference.hpp"
#include "formats/table/row_readers.hpp"
#include "support/format_count.hpp"
#include "support/parallel.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

constexpr std::ptrdiff_t text_chunk_bytes = std::ptrdiff_t{1} << 18;

struct SplitInsideQuotes : std::exception {};

[[noreturn]] void throw_row_length_error(const TableLayout& layout, const char* row_start,
                                         std::size_t cell_count) {
  const std::size_t width = layout.columns.size();
  std::string reference_line = "the header";
  if (layout.first_line)
    reference_line = fmt::format("line {}", layout.source.get_line_number(layout.first_line));
  layout.source
      .locate(row_start, cell_count < width ? layout.describe_column(cell_count)
                                            : fmt::format("column {}", width + 1))
      .throw_syntax_error("the row {} has {}, but {} has {}; correct it, or see {}",
                          quote_text(get_line_remainder(row_start)),
                          format_count(cell_count, "cell"), reference_line, width,
                          OptionReference{"format"});
}

/// The fast path ignores declared levels, so a cell that is not 0 or 1 is parsed again.
void check_binary_cells(const char* position, std::size_t first_column, std::size_t count,
                        RowWriter::CellSlots cells, FieldReader& reader, RowCollector& collector) {
  const std::vector<TableColumn>& columns = collector.get_layout().columns;
  const auto get_bits = [&](std::size_t i) {
    return cells.words[i] | 2 * static_cast<std::int64_t>(cells.decimal_places[i]);
  };
  std::int64_t combined_bits = 0;
  for (std::size_t index = 0; index < count; ++index) combined_bits |= get_bits(index);
  for (std::size_t index = 0, reader_index = 0; index < count && combined_bits >> 1 != 0; ++index) {
    if (get_bits(index) >> 1 == 0 || !columns[first_column + index].is_declared_text) continue;
    for (; reader_index < index; ++reader_index, reader.skip_delimiter(position))
      reader.read_field(position);
    const char* cell = position;
    collector.check_binary_cell(first_column + index, reader.read_field(cell).text, position);
  }
}

void read_dense_row(const char*& position, FieldReader& reader, RowCollector& collector) {
  const TableLayout& layout = collector.get_layout();
  const std::size_t width = layout.columns.size();
  const char delimiter = layout.dialect.delimiter;
  const char decimal_mark = layout.style.decimal_mark;
  const bool use_fast_path = !layout.is_sparse && decimal_mark != delimiter;
  const char* const row_start = position;
  std::size_t column = 0;
  std::size_t cell_count = 0;
  do {
    if (use_fast_path && column < width && layout.columns[column].numeric_run_length != 0) {
      const char* const run_start = position;
      const std::size_t run_length = layout.columns[column].numeric_run_length;
      RowWriter& writer = collector.get_number_writer();
      const auto output_cells = writer.reserve_cells(run_length);
      const std::size_t count = read_numeric_run(position, layout.source.end(), run_length,
                                                 delimiter, decimal_mark, writer);
      if (layout.has_binary_attributes)
        check_binary_cells(run_start, column, count, output_cells, reader, collector);
      cell_count = column += count;
      if (delimiter == ' ' && is_line_end(*skip_spaces(position))) break;
    }
    const char* const cell = position;
    const ParsedField field = reader.read_field(position);
    if (field.is_malformed)
      throw_quote_error(layout.locate_cell(cell, std::min(column, width - 1)));
    if (column < width) collector.add_cell(column, field.text, cell);
    if (++column <= width || !field.text.empty()) cell_count = column;
  } while (reader.skip_delimiter(position));
  if (cell_count != width) throw_row_length_error(layout, row_start, cell_count);
  collector.end_row();
}

/// Reads one record, which may span lines, and leaves `position` on its last line.
void read_table_line(const char*& position, FieldReader& reader, RowCollector& collector) {
  const TableLayout& layout = collector.get_layout();
  // A multilabel row without labels and features is a single space.
  if (reader.is_blank_line(position) && (layout.multilabels.empty() || *position != ' ')) return;
  const char first_character = *skip_spaces(position);
  if (layout.is_libsvm()) {
    if (first_character != '#') read_libsvm_row(position, collector);
  } else if (layout.format == LayoutFormat::arff) {
    if (first_character == '%') return;
    first_character == '{' ? read_sparse_arff_row(position, reader, collector)
                           : read_dense_row(position, reader, collector);
    if (!is_line_end(*skip_spaces(position)) && *position != '%') {
      layout.source.locate(position).throw_error(
          ErrorCode::unsupported, "{} follows the row; instance weights are not supported",
          quote_text(get_line_remainder(position)));
    }
  } else if (is_comment_line(position, reader, layout.columns.size())) {
    reject_ambiguous_comment(layout, position, reader);
    if (position > layout.first_line) collector.count_comment();
  } else {
    read_dense_row(position, reader, collector);
  }
}

std::vector<const char*> split_at_lines(const TableLayout& layout) {
  std::vector<const char*> boundaries{layout.body_start};
  while (boundaries.back() != layout.source.end()) {
    const auto size = std::min(text_chunk_bytes, layout.source.end() - boundaries.back() - 1);
    boundaries.push_back(find_line_end(boundaries.back() + size) + 1);
  }
  return boundaries;
}

std::vector<const char*> split_at_records(const TableLayout& layout, const Control& control) {
  const SourceText& source = layout.source;
  std::vector<const char*> boundaries{layout.body_start};
  FieldReader reader(layout.dialect, source.end());
  for (const char* position = layout.body_start; position != source.end();) {
    if (!is_comment_line(position, reader, layout.columns.size()))
      while (!reader.read_field(position).is_malformed && reader.skip_delimiter(position)) continue;
    position = find_line_end(position) + 1;
    if (position - boundaries.back() < text_chunk_bytes && position != source.end()) continue;
    control.throw_if_stopped();
    boundaries.push_back(position);
  }
  return boundaries;
}

}  // namespace

RowChunks read_text_rows(const TableLayout& layout, const RowFilter& filter,
                         const Control& control) {
  const auto read_chunks = [&](const std::vector<const char*>& boundaries) {
    RowChunks chunks(boundaries.size() - 1);
    parallel_for(control, chunks.size(), [&](std::size_t index) {
      control.throw_if_stopped(
          [&] { return fmt::format("reading, {}%", 100 * index / chunks.size()); });
      FieldReader reader(layout.dialect, layout.source.end());
      RowCollector collector(layout, filter);
      for (const char* position = boundaries[index]; position != boundaries[index + 1];
           position = find_line_end(position) + 1) {
        read_table_line(position, reader, collector);
        if (position >= boundaries[index + 1]) throw SplitInsideQuotes();
      }
      chunks[index] = collector.release_chunk();
    });
    return chunks;
  };
  try {
    return read_chunks(split_at_lines(layout));
  } catch (const SplitInsideQuotes&) {
    return read_chunks(split_at_records(layout, control));
  }
}

}  // namespace percert::inline formats_module
