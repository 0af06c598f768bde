// The delimiters of 64 bytes are found at once, so cells have no serial dependency. A cell of up to
// eight characters is then one machine word, whose sign and point are removed arithmetically:
// branches on them would be mispredicted about once per cell. Longer cells use the general scanner.
#include <bit>

#include "formats/table/row_readers.hpp"
#include "numeric/digits.hpp"
#include "simd/table_cells.hpp"

namespace percert::inline formats_module {
namespace {

constexpr std::ptrdiff_t window_bytes = simd::text_window_bytes;

bool read_short_number(const char* start, const char* cell_end, char decimal_mark,
                       std::int64_t& word, DecimalPlaces& decimal_places) {
  const bool is_negative = *start == '-';
  start += static_cast<int>(is_negative);
  const auto length = static_cast<std::size_t>(cell_end - start);
  if (length - 1 >= 8) return false;
  std::uint64_t digits = load_digits(start) << (64 - 8 * length);
  int fraction_digit_count = 0;
  if (const std::uint64_t non_digit_mask = find_non_digits(digits); non_digit_mask != 0) {
    const int digits_after_mark = 7 - std::countr_zero(non_digit_mask) / 8;
    if ((non_digit_mask & (non_digit_mask - 1)) != 0 ||
        cell_end[-1 - digits_after_mark] != decimal_mark || length == 1)
      return false;
    const std::uint64_t integer_part = digits & ((non_digit_mask >> 7) - 1);
    const std::uint64_t fraction = digits & (0 - (non_digit_mask << 1));
    const int trailing_zero_count = std::countl_zero(fraction | non_digit_mask) / 8;
    digits = (fraction | integer_part << 8) << (8 * trailing_zero_count);
    fraction_digit_count = digits_after_mark - trailing_zero_count;
  }
  word = apply_sign_flag(parse_eight_digits(digits), is_negative);
  decimal_places = static_cast<DecimalPlaces>(fraction_digit_count);
  return true;
}

/// Iterates over the cells of a line.
struct CellCursor {
  const char* start;
  const char* window;
  std::uint64_t delimiters;  ///< The delimiters in the window from `start` on.

  const char* get_cell_end() const { return window + std::countr_zero(delimiters); }
  void advance_cell() {
    start = get_cell_end() + 1;
    delimiters &= delimiters - 1;
  }
};

/// Reads short cells that end in the window. Not inlined, so that the loop stays in registers.
[[gnu::noinline]] std::size_t read_short_numbers(CellCursor& caller_cursor,
                                                 std::size_t parsed_count, std::size_t count,
                                                 char decimal_mark, RowWriter::CellSlots output) {
  CellCursor cursor = caller_cursor;
  for (; parsed_count < count && cursor.delimiters != 0; ++parsed_count, cursor.advance_cell()) {
    if (!read_short_number(cursor.start, cursor.get_cell_end(), decimal_mark,
                           output.words[parsed_count], output.decimal_places[parsed_count]))
      break;
  }
  caller_cursor.start = cursor.start;
  caller_cursor.delimiters = cursor.delimiters;
  return parsed_count;
}

}  // namespace

std::size_t read_numeric_run(const char*& position, const char* end, std::size_t count,
                             char delimiter, char decimal_mark, RowWriter& writer) {
  constexpr std::ptrdiff_t max_short_length = 9;
  const RowWriter::CellSlots output = writer.reserve_cells(count);
  const auto find_character = simd::get_kernels<simd::TableCellKernels>().find_character;
  CellCursor cursor{position, position, find_character(position, delimiter)};
  std::size_t parsed_count = 0;
  while (parsed_count < count) {
    if (cursor.delimiters == 0) {
      cursor.window += window_bytes;
      if (cursor.window >= end || cursor.window - cursor.start > window_bytes) break;
      cursor.delimiters = find_character(cursor.window, delimiter);
      continue;
    }
    const char* const cell_end = cursor.get_cell_end();
    while (*cursor.start == ' ' && cursor.start != cell_end) ++cursor.start;
    if (cell_end - cursor.start <= max_short_length) {
      const std::size_t previous_count = parsed_count;
      parsed_count = read_short_numbers(cursor, parsed_count, count, decimal_mark, output);
      if (parsed_count != previous_count) continue;
    }
    if (cursor.start != cell_end || delimiter != ' ') {
      const auto result = scan_number({cursor.start, end}, decimal_mark, &writer.get_big_values());
      if (result.status != NumberParseStatus::ok || cursor.start + result.length != cell_end) break;
      writer.encode_cell(result.number, output.words[parsed_count],
                         output.decimal_places[parsed_count]);
      ++parsed_count;
    }
    cursor.advance_cell();
  }
  writer.commit_cells(parsed_count);
  position = cursor.start;
  return parsed_count;
}

}  // namespace percert::inline formats_module
