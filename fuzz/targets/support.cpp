#include "targets/support.hpp"

#include <algorithm>
#include <charconv>

#include "report/answer_content.hpp"
#include "support/utf8.hpp"

namespace percert::fuzz {
namespace {

std::optional<Integer> parse_reference_digits(std::string_view text) {
  if (text.empty() || text.find_first_not_of("0123456789") != text.npos) return std::nullopt;
  Integer value;
  for (const char digit : text) value = value * 10 + (digit - '0');
  return value;
}

int consume_reference_sign(std::string_view& text) {
  const int sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  return sign;
}

}  // namespace

void expect_printable(std::string_view message) {
  const auto is_control = [](unsigned char byte) { return byte < ' ' && byte != '\n'; };
  if (!message.empty() && is_utf8(message) && std::ranges::none_of(message, is_control)) return;
  expect_true(false, "a printable message, not " + escape_unprintable(message));
}

Control make_timeout_control() {
  return Control{.threads = 1}.within(0.5);
}

bool is_selected_by_hash(std::size_t sampling_period, std::string_view bytes) {
  return std::hash<std::string_view>()(bytes) % sampling_period == 0;
}

std::vector<std::string_view> split_text(std::string_view text, char separator) {
  std::vector<std::string_view> fields;
  for (std::size_t offset = 0; offset <= text.size(); offset += fields.back().size() + 1) {
    fields.push_back(text.substr(offset, text.find(separator, offset) - offset));
  }
  return fields;
}

bool contains_integer_in_range(std::string_view text, std::string_view prefix,
                               std::size_t min_value, std::size_t max_value,
                               std::string_view suffix) {
  constexpr std::string_view digits = "0123456789";
  for (std::size_t offset = text.find_first_of(digits); offset != text.npos;) {
    std::size_t value = 0;
    const auto end_offset =
        std::from_chars(&text[offset], text.data() + text.size(), value).ptr - text.data();
    if (value >= min_value && value <= max_value && text.substr(end_offset).starts_with(suffix) &&
        text.substr(0, text.substr(0, offset).find_last_not_of(" \t") + 1).ends_with(prefix)) {
      return true;
    }
    offset = text.find_first_of(digits, end_offset);
  }
  return false;
}

TableOptions consume_options_line(std::string_view& text) {
  if (!text.starts_with("--")) return {};
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  Json options_json = Json::object();
  while (!line.empty()) {
    const std::string_view option = line.substr(2, line.find(" --", 2) - 2);
    line.remove_prefix(std::min(option.size() + 3, line.size()));
    std::string option_name(option.substr(0, option.find(' ')));
    const std::string_view value = option.substr(std::min(option_name.size() + 1, option.size()));
    std::ranges::replace(option_name, '-', '_');
    if (option_name == "no_header") {
      options_json["header"] = false;
    } else {
      options_json[option_name] = value.empty() ? Json(true) : Json(value);
    }
  }
  try {
    return parse_table_options(options_json);
  } catch (const Json::exception&) {
    return {};
  }
}

std::optional<Rational> parse_reference_number(std::string_view text) {
  const int sign = consume_reference_sign(text);
  if (const auto fields = split_text(text, '/'); fields.size() == 2) {
    const auto numerator_value = parse_reference_digits(fields[0]);
    const auto denominator_value = parse_reference_digits(fields[1]);
    if (!numerator_value || !denominator_value || *denominator_value == 0) return std::nullopt;
    return Rational(sign * *numerator_value, *denominator_value);
  }
  long exponent = 0;
  if (const std::size_t exponent_offset = text.find_first_of("eE"); exponent_offset != text.npos) {
    std::string_view exponent_text = text.substr(exponent_offset + 1);
    const int exponent_sign = consume_reference_sign(exponent_text);
    const auto exponent_magnitude = parse_reference_digits(exponent_text);
    if (!exponent_magnitude || *exponent_magnitude > 9999) return std::nullopt;
    exponent = exponent_sign * exponent_magnitude->convert_to<long>();
    text = text.substr(0, exponent_offset);
  }
  std::string digits(text);
  if (const std::size_t point_offset = digits.find('.'); point_offset != digits.npos) {
    exponent -= static_cast<long>(digits.erase(point_offset, 1).size() - point_offset);
  }
  const auto significand = parse_reference_digits(digits);
  if (!significand) return std::nullopt;
  const Integer scale = pow(Integer(10), static_cast<unsigned>(std::abs(exponent)));
  return exponent < 0 ? Rational(sign * *significand, scale)
                      : Rational(sign * *significand * scale);
}

}  // namespace percert::fuzz
