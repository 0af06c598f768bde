#include "formats/table/row_collector.hpp"

#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

bool allows_level(const TableColumn& column, std::string_view text) {
  return column.is_declared_text &&
         (column.declared_levels.empty() || std::ranges::contains(column.declared_levels, text));
}

}  // namespace

RowCollector::RowCollector(const TableLayout& layout, const RowFilter& filter)
    : layout_(layout), filter_(filter), number_writer_(layout.is_sparse) {
  for (const std::size_t column : layout.filled_columns) {
    if (layout.columns[column].role == ColumnRole::response)
      response_writers_.emplace_back(/*is_sparse=*/false);
  }
}

void RowCollector::add_cell(std::size_t column, std::string_view text, const char* position) {
  const TableColumn& schema = layout_.columns[column];
  if (layout_.dialect.keeps_quoted_question_mark && text == quoted_question_mark &&
      !allows_level(schema, text))
    text = "?";
  if (schema.is_number()) {
    add_number_cell(number_writer_, column, text, position);
  } else if (schema.role == ColumnRole::response) {
    add_number_cell(response_writers_[schema.slot], column, text, position);
  } else if (schema.is_coded()) {
    add_coded_cell(column, text, position);
  } else if (schema.role == ColumnRole::blank && !text.empty()) {
    layout_.locate_cell(position, column)
        .throw_error(ErrorCode::invalid_value, "{} is in an empty margin column; see {}",
                     quote_text(text), make_column_option("ignore", column));
  }
}

void RowCollector::add_number_cell(RowWriter& writer, std::size_t column, std::string_view text,
                                   const char* position) {
  const TableColumn& schema = layout_.columns[column];
  const ParsedCell cell = parse_cell(text, layout_.style, &writer.get_big_values());
  if (cell.kind == CellKind::missing || (!layout_.na_values.empty() && layout_.is_na_value(text))) {
    record_missing_cell(column, position);
  } else if (schema.is_date) {
    const std::string& pattern = layout_.date_patterns.at(column);
    const auto time = layout_.is_sparse && text == "0" ? 0 : parse_date(text, pattern);
    if (!time)
      layout_.locate_cell(position, column)
          .throw_error(ErrorCode::invalid_value,
                       "{} does not match the date pattern {}; correct it, or use {} or {}",
                       quote_text(text), quote_text(pattern), make_column_option("ignore", column),
                       make_column_option("categorical", column));
    writer.add_cell(schema.slot, Rational(*time));
  } else if (cell.syntax == NumberParseStatus::ok) {
    if (schema.is_declared_text && schema.is_number()) check_binary_cell(column, text, position);
    writer.add_cell(schema.slot, cell.number);
  } else if (cell.kind == CellKind::number) {
    layout_.locate_cell(position, column)
        .throw_error(to_error_code(cell.syntax), "{} {}", quote_text(text),
                     describe_parse_status(cell.syntax));
  } else if (schema.role == ColumnRole::response) {
    layout_.source.require_utf8(position, text);
    layout_.locate_cell(position, column)
        .throw_error(ErrorCode::invalid_value, "{} is not a number, which {} requires",
                     quote_text(text), OptionReference{"regression", "true"});
  } else {
    throw_text_error(position, column, text);
  }
}

void RowCollector::check_binary_cell(std::size_t column, std::string_view text,
                                     const char* position) const {
  const std::vector<std::string>& levels = layout_.columns[column].declared_levels;
  if (std::ranges::contains(levels, text)) return;
  const auto number = CategoryValue(text, layout_.style).number;
  if (number && (*number == 0 || *number == 1)) return;
  layout_.locate_cell(position, column)
      .throw_error(ErrorCode::invalid_value, "{} is not one of the declared levels {}",
                   quote_text(text), format_name_list(levels));
}

void RowCollector::add_coded_cell(std::size_t column, std::string_view text, const char* position) {
  const TableColumn& schema = layout_.columns[column];
  const std::uint32_t code = intern_text(text, position);
  chunk_.codes.push_back(code);
  DistinctText& entry = chunk_.texts[code];
  if (entry.is_missing_in(schema) && filter_.missing != MissingPolicy::category) {
    record_missing_cell(column, position);
  } else if (schema.role == ColumnRole::text && entry.looks_numeric && !schema.is_declared_text) {
    if (entry.kind != CellKind::number) throw_text_error(position, column, text);
    const auto& [first_position, first_text] = layout_.first_texts.at(column);
    throw_text_error(first_position, column, first_text);
  } else if (schema.is_label() && !filter_.classes.empty()) {
    if (!entry.is_selected_class) {
      entry.is_selected_class =
          contains_ignoring_case(filter_.classes, entry.to_value(layout_, column));
    }
    row_.has_unselected_class = !*entry.is_selected_class;
  }
}

std::optional<std::uint32_t> RowCollector::try_encode_cell(std::size_t column,
                                                           std::string_view text,
                                                           const char* position) {
  const ColumnRole role = layout_.columns[column].role;
  if (role == ColumnRole::label && !filter_.classes.empty()) return std::nullopt;
  const std::uint32_t code = intern_text(text, position);
  const DistinctText& entry = chunk_.texts[code];
  if (role == ColumnRole::text && entry.looks_numeric) return std::nullopt;
  return entry.is_missing_in(layout_.columns[column]) ? std::nullopt : std::optional(code);
}

void RowCollector::add_encoded_rows(RowBlock numbers, std::span<const std::uint32_t> codes) {
  flush_written_rows();
  chunk_.row_count += numbers.row_count;
  chunk_.blocks.push_back(std::move(numbers));
  chunk_.codes.insert(chunk_.codes.end(), codes.begin(), codes.end());
  row_.first_code = chunk_.codes.size();
}

void RowCollector::flush_written_rows() {
  chunk_.blocks.append_range(number_writer_.finish_blocks() | std::views::as_rvalue);
}

std::uint32_t RowCollector::intern_text(std::string_view text, const char* position) {
  std::uint32_t* const single_byte_code =
      text.size() == 1 ? &single_byte_codes_[static_cast<unsigned char>(text.front())] : nullptr;
  if (single_byte_code != nullptr && *single_byte_code != 0) return *single_byte_code - 1;
  if (const auto match = codes_.find(text); match != codes_.end()) return match->second;

  layout_.source.require_utf8(position, text);
  const auto code = static_cast<std::uint32_t>(chunk_.texts.size());
  const CellKind kind = parse_cell(text, layout_.style, nullptr).kind;
  const bool is_null =
      text.empty() || (text == "?" && layout_.dialect.is_arff) || layout_.is_na_value(text);
  const bool looks_numeric = !is_null && (kind == CellKind::number || is_formatted_number(text));
  chunk_.texts.push_back({std::string(text), position, kind, looks_numeric, is_null});
  codes_.emplace(chunk_.texts.back().text, code);
  if (single_byte_code != nullptr) *single_byte_code = code + 1;
  return code;
}

void RowCollector::record_missing_cell(std::size_t column, const char* position) {
  if (row_.missing_position != nullptr) return;
  row_.missing_position = position;
  row_.missing_column = column;
}

void RowCollector::end_row() {
  if (row_.has_unselected_class || row_.missing_position != nullptr) {
    if (!row_.has_unselected_class) {
      if (filter_.missing != MissingPolicy::drop_rows) throw_missing_error();
      ++chunk_.incomplete_row_count;
    }
    number_writer_.discard_row();
    for (RowWriter& writer : response_writers_) writer.discard_row();
    chunk_.codes.resize(row_.first_code);
    chunk_.dropped_rows.push_back(chunk_.row_count);
  } else {
    number_writer_.end_row();
    for (RowWriter& writer : response_writers_) writer.end_row();
  }
  ++chunk_.row_count;
  row_ = {.first_code = chunk_.codes.size()};
}

void RowCollector::add_sparse_cell(std::size_t column, std::string_view text,
                                   const char* position) {
  if (column < row_.next_column)
    layout_.locate_cell(position, column).throw_syntax_error("the indices must be ascending");
  fill_omitted_cells(column, position);
  add_cell(column, text, position);
  row_.next_column = column + 1;
}

void RowCollector::end_sparse_row(const char* position) {
  fill_omitted_cells(layout_.columns.size(), position);
  end_row();
}

void RowCollector::fill_omitted_cells(std::size_t column, const char* position) {
  const auto& filled_columns = layout_.filled_columns;
  for (; row_.next_filled < filled_columns.size() && filled_columns[row_.next_filled] < column;
       ++row_.next_filled) {
    const std::size_t index = filled_columns[row_.next_filled];
    if (index >= row_.next_column)
      add_cell(index, layout_.columns[index].get_omitted_value(), position);
  }
}

RowChunk RowCollector::release_chunk() {
  flush_written_rows();
  for (auto& writer : response_writers_) chunk_.response_blocks.push_back(writer.finish_blocks());
  return std::move(chunk_);
}

void RowCollector::throw_text_error(const char* position, std::size_t column,
                                    std::string_view text) const {
  layout_.source.require_utf8(position, text);
  const bool is_file = !layout_.is_in_memory();
  if (is_file && classify_cell(text) == CellKind::number)
    throw_decimal_mark_error(layout_.locate_cell(position, column), text);
  const char* cause = is_formatted_number(text)
                          ? "is a formatted number; remove its units and separators"
                          : "is text in a numeric column; correct it";
  const bool may_be_name = is_file && !layout_.has_header &&
                           find_line_end(position) == find_line_end(layout_.body_start);
  layout_.locate_cell(position, column)
      .throw_error(
          ErrorCode::invalid_value, "{} {}, or use {}{}, {} or {}", quote_text(text), cause,
          may_be_name ? format_message("{}, ", OptionReference{"header", "true"}) : Message(),
          OptionReference{"na_values"}, make_column_option("ignore", column),
          make_column_option("categorical", column));
}

void RowCollector::throw_missing_error() const {
  const std::size_t column = row_.missing_column;
  const ColumnRole role = layout_.columns[column].role;
  Message remedies = OptionReference{"missing", "drop-rows"};
  if (role != ColumnRole::label && role != ColumnRole::response) {
    remedies += format_message(", {}", OptionReference{"missing", "category"});
    if (role == ColumnRole::number)
      remedies += format_message(" with {}", make_column_option("categorical", column));
    remedies += format_message(" or {}", make_column_option("ignore", column));
  }
  layout_.locate_cell(row_.missing_position, column)
      .throw_error(ErrorCode::missing_value, "missing value; use {}", remedies);
}

}  // namespace percert::inline formats_module
