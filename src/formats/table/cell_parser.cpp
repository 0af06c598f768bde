#include "formats/table/cell_parser.hpp"

#include <array>
#include <chrono>
#include <map>
#include <set>
#include <sstream>

#include "numeric/digits.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

using namespace std::string_view_literals;

bool is_missing_marker(std::string_view text) {
  return is_one_of(
      text, {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "NULL", "null", "#N/A", "<NA>"});
}

std::optional<bool> parse_boolean_cell(std::string_view text) {
  if (text.size() < "true"sv.size() || text.size() > "истина"sv.size()) return std::nullopt;
  const std::string word = fold_case(text);
  if (word == "true" || word == "истина") return true;
  if (word == "false" || word == "ложь") return false;
  return std::nullopt;
}

/// Text copied from a web page or a spreadsheet often has invisible padding, which must not create
/// a class. A cell that would be missing without its padding is unchanged.
std::string_view trim_invisible_padding(std::string_view text) {
  constexpr std::array paddings{" "sv, "\u00a0"sv, "\u200b"sv, "\u202f"sv, "\u3000"sv, "\ufeff"sv};
  std::string_view trimmed_text = text;
  for (std::size_t previous_size = 0; previous_size != trimmed_text.size();) {
    previous_size = trimmed_text.size();
    for (const std::string_view padding : paddings) {
      if (trimmed_text.starts_with(padding)) trimmed_text.remove_prefix(padding.size());
      if (trimmed_text.ends_with(padding)) trimmed_text.remove_suffix(padding.size());
    }
  }
  return is_missing_marker(trimmed_text) ? text : trimmed_text;
}

}  // namespace

ParsedCell parse_cell(std::string_view text, CellStyle style, std::vector<Rational>* big_values) {
  const char separator = style.decimal_mark == '.' ? ',' : '.';
  std::string ungrouped_text;
  if (style.allows_grouping && has_digit_grouping(text, separator)) {
    std::ranges::remove_copy(text, std::back_inserter(ungrouped_text), separator);
    text = ungrouped_text;
  }
  const ScannedNumber scanned = scan_complete_number(text, style.decimal_mark, big_values);
  if (scanned.status != NumberParseStatus::not_a_number)
    return {CellKind::number, scanned.status, scanned.number};
  if (style.normalizes_unicode && text.contains("−")) {
    std::string ascii_text(text);
    for (std::size_t index = 0; (index = ascii_text.find("−", index)) != text.npos;)
      ascii_text.replace(index, "−"sv.size(), "-");
    return parse_cell(ascii_text, style, big_values);
  }
  if (const auto boolean = parse_boolean_cell(text))
    return {CellKind::number, NumberParseStatus::ok, {.significand = *boolean ? 1U : 0U}};
  return {is_missing_marker(text) ? CellKind::missing : CellKind::text};
}

CellKind classify_cell(std::string_view text) {
  const CellKind kind = parse_cell(text, {'.', true}, nullptr).kind;
  return kind == CellKind::text ? parse_cell(text, {',', true}, nullptr).kind : kind;
}

bool has_digit_grouping(std::string_view text, char separator) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t leading_digit_count = text.find(separator);
  if (leading_digit_count == 0 || leading_digit_count > 3 || text.front() == '0') return false;
  const std::string_view integer_part = text.substr(0, text.find(separator == ',' ? '.' : ','));
  if (integer_part.size() % 4 != leading_digit_count) return false;
  for (std::size_t index = 0; index < integer_part.size(); ++index) {
    const bool is_separator = index % 4 == leading_digit_count;
    if (is_separator ? text[index] != separator : !is_digit(text[index])) return false;
  }
  return text.rfind(separator) < integer_part.size();
}

bool is_formatted_number(std::string_view text) {
  constexpr std::array symbols{"."sv, ","sv, " "sv, "'"sv, "%"sv, "$"sv,      "("sv,     ")"sv,
                               "€"sv, "£"sv, "¥"sv, "₽"sv, "−"sv, "\u00a0"sv, "\u202f"sv};
  const std::size_t length = scan_number(text, '.', nullptr).length;
  const std::string_view unit = text.substr(length);
  const bool is_measurement = unit.starts_with(' ') || text.substr(0, length).contains('.');
  if (length != 0 && is_measurement && unit.size() <= " km/h"sv.size()) return true;
  bool has_digit = false;
  while (!text.empty()) {
    auto symbol = std::ranges::find_if(symbols, [&](auto item) { return text.starts_with(item); });
    const bool is_sign = !has_digit && (text.front() == '-' || text.front() == '+');
    has_digit = has_digit || is_digit(text.front());
    if (symbol == symbols.end() && !is_sign && !is_digit(text.front())) return false;
    text.remove_prefix(symbol == symbols.end() ? 1 : symbol->size());
  }
  return has_digit;
}

CategoryValue::CategoryValue(std::string_view text, CellStyle style)
    : is_literal(style.is_literal) {
  text = trim_invisible_padding(text);
  std::vector<Rational> big_values;
  const ParsedCell cell = parse_cell(text, style, &big_values);
  name = cell.kind == CellKind::missing && !is_literal ? "?" : escape_unprintable(text);
  if (style.normalizes_unicode) name = normalize_nfc(name);
  if (cell.syntax != NumberParseStatus::ok) return;
  number = to_rational(cell.number, big_values);
  const bool is_short_integer = !cell.number.is_big && cell.number.exponent < 20 &&
                                mpz_cmp_ui(mpq_denref(number->backend().data()), 1) == 0;
  if (is_short_integer && !is_literal && !parse_boolean_cell(text)) name = number->str();
}

// Case folding also composes accents, which reader version 1 distinguishes.
bool CategoryValue::equals_ignoring_case(const CategoryValue& other) const {
  if (compares_as_number(other)) return *this == other;
  return fold_case(name) == fold_case(other.name) &&
         (name == other.name || normalize_nfc(name) != normalize_nfc(other.name));
}

bool needs_literal_reading(const std::vector<std::string>& texts) {
  std::set<Rational> numbers;
  return std::ranges::any_of(texts, [&](const std::string& text) {
    const auto [name, number, is_literal] = CategoryValue(text, {});
    return number ? !numbers.insert(*number).second : name == "?" && text.size() > 1;
  });
}

// The pattern becomes a std::chrono format. Absent fields default to 1970-01-01 00:00:00.
std::optional<std::int64_t> parse_date(std::string_view text, std::string_view pattern) {
  static const std::map<std::string_view, std::string_view> fields{
      {"yyyy", "%Y"}, {"yy", "%y"}, {"MMMM", "%B"}, {"MMM", "%b"}, {"MM", "%m"},
      {"M", "%m"},    {"dd", "%d"}, {"d", "%d"},    {"HH", "%H"},  {"H", "%H"},
      {"hh", "%I"},   {"h", "%I"},  {"a", "%p"},    {"mm", "%M"},  {"ss", "%S"},
      {"EEE", "%a"},  {"Z", "%z"},  {"XXX", "%Ez"}, {".SSS", ""}};
  std::string format;
  for (bool is_quoted = false; !pattern.empty();) {
    const bool is_letter = std::isalpha(static_cast<unsigned char>(pattern[0])) != 0;
    const bool is_field = !is_quoted && (is_letter || pattern.starts_with(".S"));
    const std::string_view token =
        pattern.substr(0, is_field ? pattern.find_first_not_of(pattern[pattern[0] == '.'], 1) : 1);
    pattern.remove_prefix(token.size());
    if (is_field && !fields.contains(token)) return std::nullopt;
    is_quoted ^= token == "'";
    if (token != "'") format += is_field ? fields.at(token) : token == "%" ? "%%" : token;
  }
  std::string input(text);
  constexpr std::pair<std::string_view, std::string_view> defaults[]{
      {"Yy", "|1970"}, {"mbB", "|1"}, {"d", "|1"}, {"HI", "|0"}, {"M", "|0"}, {"S", "|0"}};
  for (const auto& [specifiers, value] : defaults) {
    const auto is_present = [&](char letter) { return format.contains(std::string{'%', letter}); };
    if (std::ranges::any_of(specifiers, is_present)) continue;
    format += {'|', '%', specifiers[0]};
    input += value;
  }
  std::istringstream stream(input + "|");
  std::chrono::sys_time<std::chrono::milliseconds> time;
  if (!(stream >> std::chrono::parse(format + "|", time)) || stream.peek() != EOF) return {};
  return time.time_since_epoch().count();
}

}  // namespace percert::inline formats_module
