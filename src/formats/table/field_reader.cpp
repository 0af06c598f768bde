#include "formats/table/field_reader.hpp"

#include <csv.h>

#include "formats/source_text.hpp"
#include "support/limits.hpp"

namespace percert::inline formats_module {
namespace {

std::shared_ptr<csv_parser> make_csv_parser(char delimiter) {
  std::shared_ptr<csv_parser> parser(new csv_parser{}, [](csv_parser* instance) {
    csv_free(instance);
    delete instance;
  });
  csv_init(parser.get(), CSV_STRICT);
  csv_set_delim(parser.get(), static_cast<unsigned char>(delimiter));
  csv_set_blk_size(parser.get(), std::size_t{1} << 16);
  if (delimiter == ' ') {
    csv_set_term_func(parser.get(), [](unsigned char character) -> int {
      return character == '\t' || is_line_end(static_cast<char>(character));
    });
  }
  return parser;
}

}  // namespace

FieldReader::FieldReader(FieldDialect dialect, const char* end) : dialect_(dialect), end_(end) {
  for (const unsigned char byte : {'\n', '\r', dialect.delimiter}) terminators_[byte] = true;
  if (dialect.delimiter == ' ') terminators_['\t'] = true;
  if (dialect.is_arff) terminators_['{'] = terminators_['}'] = terminators_['%'] = true;
}

ParsedField FieldReader::read_field(const char*& position) {
  while (is_padding(*position)) ++position;
  ParsedField field;
  if (*position == '"' ||
      (*position == '\'' && (dialect_.is_arff || dialect_.allows_single_quotes))) {
    const char* cursor = position;
    field.is_malformed = !(dialect_.is_arff ? unquote_arff(cursor) : unquote_csv(cursor));
    if (field.is_malformed) return field;
    position = cursor;
    field.text =
        dialect_.keeps_quoted_question_mark && unquoted_ == "?" ? quoted_question_mark : unquoted_;
    while (!field.text.empty() && is_padding(field.text.front())) field.text.remove_prefix(1);
  } else {
    const char* field_end = position;
    while (!is_terminator(*field_end)) ++field_end;
    field.text = {position, field_end};
    position = field_end;
  }
  while (!field.text.empty() && is_padding(field.text.back())) field.text.remove_suffix(1);
  while (is_padding(*position)) ++position;
  return field;
}

// Feeds libcsv the text up to each candidate terminator, until it reports a field.
bool FieldReader::unquote_csv(const char*& position) {
  if (!parser_) parser_ = make_csv_parser(dialect_.delimiter);
  csv_set_quote(parser_.get(), static_cast<unsigned char>(*position));
  std::optional<std::string_view> parsed_field;
  const auto store_field = [](void* text, std::size_t size, void* result) {
    static_cast<decltype(parsed_field)*>(result)->emplace(static_cast<const char*>(text), size);
  };
  for (const char* segment = position; segment != end_; segment = ++position) {
    while (!is_terminator(*position)) ++position;
    const auto size = static_cast<std::size_t>(position + 1 - segment);
    if (csv_parse(parser_.get(), segment, size, store_field, nullptr, &parsed_field) != size) break;
    if (parsed_field) {
      unquoted_ = *parsed_field;  // It points into libcsv's buffer, valid until the next call.
      return true;
    }
  }
  parser_.reset();
  return false;
}

bool FieldReader::unquote_arff(const char*& position) {
  const char quote = *position++;
  unquoted_.clear();
  for (; *position != quote; ++position) {
    const bool is_escaped = *position == '\\';
    if (is_escaped) ++position;
    if (is_line_end(*position)) return false;
    const auto index = is_escaped ? std::string_view("ntr").find(*position) : std::string::npos;
    unquoted_ += index == std::string::npos ? *position : "\n\t\r"[index];
  }
  ++position;
  return is_terminator(*position) || is_terminator(*skip_spaces(position));
}

bool FieldReader::read_record(const char*& position, std::vector<std::string>& fields) {
  do {
    const ParsedField field = read_field(position);
    if (field.is_malformed) return false;
    fields.emplace_back(field.text);
  } while (fields.size() <= limits::columns && skip_delimiter(position));
  return true;
}

bool FieldReader::is_blank_line(const char* position) const {
  while (true) {
    if (position[0] == '"' && position[1] == '"') position += 2;
    if (!is_padding(*position) && *position != dialect_.delimiter) return is_line_end(*position);
    ++position;
  }
}

std::optional<std::vector<std::string>> split_csv_line(const std::string& text) {
  const std::string line = text + '\n';
  const char* position = line.data();
  std::vector<std::string> fields;
  const bool is_valid = FieldReader({}, line.data() + line.size()).read_record(position, fields);
  return is_valid && position == &line.back() ? std::optional(fields) : std::nullopt;
}

}  // namespace percert::inline formats_module
