// Parses the text of one cell.
#pragma once

#include <optional>

#include "formats/words.hpp"
#include "numeric/parsed_number.hpp"

namespace percert::inline formats_module {

struct CellStyle {
  char decimal_mark = '.';
  /// Whether the point or comma that is not `decimal_mark` may separate thousands.
  bool allows_grouping = false;
  /// Whether a CategoryValue is compared as text, so that 0117 is not 117 and NA is not missing.
  bool is_literal = false;
  bool normalizes_unicode = true;  ///< Composes accents, and reads U+2212 as a minus sign.
};

enum class CellKind : std::uint8_t { missing, number, text };

struct ParsedCell {
  CellKind kind;
  /// An invalid number such as 1/0 has CellKind::number, and its error here.
  NumberParseStatus syntax = NumberParseStatus::not_a_number;
  ParsedNumber number = {};
};

/// True and false are numbers. `big_values`, if not null, receives numbers that exceed a word.
ParsedCell parse_cell(std::string_view text, CellStyle style, std::vector<Rational>* big_values);

/// Returns the kind under either decimal mark, for use before the file's decimal mark is known.
CellKind classify_cell(std::string_view text);

/// Whether `text` is a number with `separator` between its thousands.
bool has_digit_grouping(std::string_view text, char separator);

/// Whether `text` is digits with separators, a currency symbol, a percent sign or a short unit.
bool is_formatted_number(std::string_view text);

/// A class or a category. Numbers are equal if their values are, unless both are literal.
struct CategoryValue {
  std::string name;
  std::optional<Rational> number;
  bool is_literal;

  CategoryValue(std::string_view text, CellStyle style);

  bool is_text() const { return !number; }
  bool operator==(const CategoryValue& other) const {
    return compares_as_number(other) ? number == other.number : name == other.name;
  }
  bool equals_ignoring_case(const CategoryValue& other) const;
  bool compares_as_number(const CategoryValue& other) const {
    return (number || other.number) && !(is_literal && other.is_literal);
  }
};

using CategoryValues = std::vector<CategoryValue>;

inline auto find_ignoring_case(const CategoryValues& values, const CategoryValue& value) {
  return std::ranges::find_if(values, [&](auto& item) { return value.equals_ignoring_case(item); });
}
inline bool contains_ignoring_case(const CategoryValues& values, const CategoryValue& value) {
  return find_ignoring_case(values, value) != values.end();
}

/// Whether the distinct `texts` stay distinct and non-missing only if they are compared literally.
bool needs_literal_reading(const std::vector<std::string>& texts);

/// Parses a date in a `pattern` of Java's SimpleDateFormat, as ARFF does. Returns milliseconds
/// since 1970, by default in UTC, or nullopt on a mismatch or an unsupported field.
std::optional<std::int64_t> parse_date(std::string_view text, std::string_view pattern);

}  // namespace percert::inline formats_module
