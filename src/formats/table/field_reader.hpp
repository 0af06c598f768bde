// Splits a line into fields.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error_location.hpp"

struct csv_parser;  // NOLINT(readability-identifier-naming): declared by libcsv

namespace percert::inline formats_module {

struct FieldDialect {
  char delimiter = ',';  ///< A space denotes any sequence of spaces and tabs.
  bool is_arff = false;  ///< Quotes with ' or ", escapes with \, and ends a field at {, } and %.
  bool allows_single_quotes = false;        ///< Whether ' may quote a field, as " may.
  bool keeps_quoted_question_mark = false;  ///< Returns a quoted ? as `quoted_question_mark`.
};

/// In ARFF only an unquoted ? is always missing.
inline constexpr std::string_view quoted_question_mark = "'?'";

struct ParsedField {
  std::string_view text;      ///< Without quotes and padding. Valid until the next field is read.
  bool is_malformed = false;  ///< Its quote is not closed, or text follows the closing quote.
};

[[noreturn]] inline void throw_quote_error(const ErrorLocation& location) {
  location.throw_syntax_error("unclosed quote, or text after the closing quote");
}

/// The text must have a line end just before `end`.
class FieldReader {
 public:
  FieldReader(FieldDialect dialect, const char* end);

  /// Reads the field at `position`, and advances `position` to its terminator.
  ParsedField read_field(const char*& position);

  /// Moves past the delimiter after a field. Returns false at the end of the record.
  bool skip_delimiter(const char*& position) const {
    if (dialect_.delimiter == ' ') return !is_terminator(*position);
    if (*position != dialect_.delimiter) return false;
    ++position;
    return true;
  }

  /// Appends to `fields`, stopping past limits::columns. Returns false if a field is malformed.
  bool read_record(const char*& position, std::vector<std::string>& fields);

  /// Whether the line at `position` has only empty fields.
  bool is_blank_line(const char* position) const;

 private:
  bool is_terminator(char byte) const { return terminators_[static_cast<unsigned char>(byte)]; }
  bool is_padding(char character) const {
    return character == ' ' || (character == '\t' && dialect_.delimiter != '\t');
  }
  bool unquote_csv(const char*& position);
  bool unquote_arff(const char*& position);

  FieldDialect dialect_;
  const char* end_;
  std::array<bool, 256> terminators_{};
  std::shared_ptr<csv_parser> parser_;
  std::string unquoted_;
};

/// Returns the fields of one comma-delimited record, or nullopt if it is malformed.
std::optional<std::vector<std::string>> split_csv_line(const std::string& text);

}  // namespace percert::inline formats_module
