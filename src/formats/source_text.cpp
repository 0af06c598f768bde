#include "formats/source_text.hpp"

#include "percert/memory_table.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

/// Returns the format whose signature starts `bytes`, as in "a Parquet file", or "".
std::string_view identify_binary_format(std::string_view bytes) {
  using namespace std::string_view_literals;
  constexpr std::pair<std::string_view, std::string_view> signatures[]{
      {"PK\x03\x04", "a spreadsheet or a zip archive"},
      {"\xd0\xcf\x11\xe0", "an Excel spreadsheet"},
      {"PAR1", "a Parquet file"},
      {"ARROW1", "an Arrow or Feather file"},
      {"FEA1", "a Feather file"},
      {"ORC", "an ORC file"},
      {"Obj\x01", "an Avro file"},
      {"RDX", "an R data file"},
      {"X\n\0\0\0"sv, "an R data (RDS) file"},
      {"\x89HDF", "an HDF5 file"},
      {"CDF", "a NetCDF file"},
      {"\x93NUMPY", "a NumPy array file"},
      {"MATLAB", "a MATLAB file"},
      {"$FL", "an SPSS file"},
      {"<stata_dta>", "a Stata file"},
      {"q\x02\x01\0"sv, "a Stata file"},
      {"r\x02\x01\0"sv, "a Stata file"},
      {"s\x02\x01\0"sv, "a Stata file"},
      {"HEADER RECORD", "a SAS transport file"},
      {"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea"sv, "a SAS file"},
      {"SQLite", "an SQLite database"},
      {"\x80\x04", "a Python pickle"},
      {"\x80\x05", "a Python pickle"},
      {"7z\xbc\xaf", "a 7-Zip archive"},
      {"\x04\x22\x4d\x18", "an LZ4 file"}};
  // A CSV header may start with PAR1, but text has none of these control characters.
  if (bytes.substr(0, 1024).find_first_of("\0\1\2\3\4\5\x11\x15"sv) == bytes.npos) return "";
  for (const auto& [signature, name] : signatures) {
    if (bytes.starts_with(signature)) return name;
  }
  const bool is_tar = bytes.size() > 512 && bytes.substr(257, 5) == "ustar" && bytes[99] == '\0';
  return is_tar ? "a tar archive" : "";
}

}  // namespace

SourceText::SourceText(const InputSource& input, const std::string& encoding,
                       const Control& control)
    : ErrorLocation(locate_input(input)), is_version_1_(input.get_reader_version() == 1) {
  const auto get_location = [this] { return ErrorLocation(*this); };
  bytes_ = call_with_location(get_location, [&] { return load_decompressed(input, control); });
  const std::string_view format = identify_binary_format(bytes_.get_view());
  if (!format.empty()) throw_error(ErrorCode::unsupported, "this is {}; export it as CSV", format);
  if (!encoding.empty())
    bytes_ = call_with_location(
        get_location, [&] { return decode_to_utf8(bytes_.get_view(), encoding, control); });
  if (!bytes_.get_view().ends_with('\n')) bytes_.data.get()[bytes_.size++] = '\n';
  text_ = bytes_.get_view();
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  while (text_.starts_with(byte_order_mark)) text_.remove_prefix(byte_order_mark.size());
  const std::string_view start = text_.substr(0, 1024);
  if (!start.contains('\0')) return;
  // UTF-16 starts with a byte-order mark or, in a Latin script, has one NUL in each pair of bytes.
  const auto has_one_nul = [](const char* pair) { return (pair[0] == 0) != (pair[1] == 0); };
  const bool is_wide_encoding = start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff") ||
                                (has_one_nul(begin()) && has_one_nul(begin() + 2));
  if (is_wide_encoding) {
    throw_syntax_error("this is UTF-16 or UTF-32 text; set the encoding, as in {}",
                       OptionReference{"encoding", "UTF-16"});
  }
  throw_error(ErrorCode::unsupported, "this is binary data; export the table as CSV");
}

SourceText::SourceText(const InputSource& input)
    : ErrorLocation(locate_input(input)),
      is_version_1_(input.get_reader_version() == 1),
      table_(input.get_table()) {
  bytes_.size = table_->blocks.empty() ? 0 : table_->blocks.front().row_count;
  // Never accessed, so it occupies only address space.
  bytes_.data = {new char[bytes_.size], std::default_delete<char[]>()};
  text_ = bytes_.get_view();
}

const char* SourceText::find_content_line(const char* position,
                                          std::string_view comment_characters) const {
  for (; position != end(); position = find_line_end(position) + 1) {
    const char first_character = *skip_spaces(position);
    if (!is_line_end(first_character) && !comment_characters.contains(first_character)) break;
  }
  return position;
}

std::size_t SourceText::get_line_number(const char* position) const {
  const auto [gap_position, gap_size] = skipped_lines_;
  std::size_t line = 1 + (gap_size != 0 && position >= gap_position ? gap_size : 0);
  for (const char* cursor = begin(); cursor < position; ++cursor) {
    if (*cursor == '\n' || (*cursor == '\r' && cursor[1] != '\n')) ++line;
  }
  return line;
}

ErrorLocation SourceText::locate(const char* position, std::string_view column) const {
  const std::string row = table_ == nullptr ? fmt::format("line {}", get_line_number(position))
                                            : format_position("row", position - begin());
  return {fmt::format("{}, {}{}{}", location, row, column.empty() ? "" : ", ", column)};
}

void SourceText::require_utf8(const char* position, std::string_view text) const {
  if (is_utf8(text)) return;
  locate(position).throw_syntax_error(
      "{} is not valid UTF-8{}", quote_text(text),
      table_ != nullptr ? Message()
                        : format_message("; set the encoding, as in {}",
                                         OptionReference{"encoding", "windows-1252"}));
}

}  // namespace percert::inline formats_module
