// The text of an input file, and errors with locations in it.
#pragma once

#include "formats/input_bytes.hpp"

namespace percert::inline formats_module {

inline bool is_line_end(char character) {
  return character == '\n' || character == '\r';
}

inline const char* find_line_end(const char* position) {
  while (!is_line_end(*position)) ++position;
  return position;
}

inline std::string_view get_line_remainder(const char* position) {
  return {position, find_line_end(position)};
}

inline const char* skip_spaces(const char* position) {
  while (*position == ' ' || *position == '\t') ++position;
  return position;
}

/// Decompressed, decoded text without a byte-order mark. It ends with a line end, which is a
/// sentinel for scans, and it is padded for vector loads at any position.
class SourceText : public ErrorLocation {
 public:
  SourceText(const InputSource& input, const std::string& encoding, const Control& control);
  /// For an in-memory table, which has no text; `begin() + row` is the position of a row.
  explicit SourceText(const InputSource& input);

  /// Whether the rules of percert 0.1.0 apply. See InputSource::with_reader_version.
  bool is_version_1() const { return is_version_1_; }
  const MemoryTable* get_table() const { return table_; }  ///< Null for a file.
  std::size_t get_row_count() const { return text_.size(); }

  /// Records that `count` lines of the input are omitted just before `position`.
  void record_skipped_lines(const char* position, std::size_t count) {
    skipped_lines_ = {position, count};
  }

  const char* begin() const { return text_.data(); }
  const char* end() const { return text_.data() + text_.size(); }

  /// Returns the start of the first line from `position` on that is not blank and does not begin
  /// with one of `comment_characters`, or `end()`.
  const char* find_content_line(const char* position, std::string_view comment_characters) const;

  /// One-based. It takes linear time, so it is for messages only.
  std::size_t get_line_number(const char* position) const;

  /// `column` is empty, or a phrase such as "column 2 (age)".
  ErrorLocation locate(const char* position, std::string_view column = {}) const;

  /// Throws unless `text`, found at `position`, is UTF-8.
  void require_utf8(const char* position, std::string_view text) const;

 private:
  bool is_version_1_;
  const MemoryTable* table_ = nullptr;
  PaddedBytes bytes_;
  std::string_view text_;
  std::pair<const char*, std::size_t> skipped_lines_{};
};

}  // namespace percert::inline formats_module
