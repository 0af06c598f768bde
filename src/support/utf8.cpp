#include "support/utf8.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

namespace percert::inline support_module {
namespace {

constexpr utf8proc_int32_t invalid_code_point = -1;
constexpr int nfc_options = UTF8PROC_STABLE | UTF8PROC_COMPOSE;

const utf8proc_uint8_t* get_bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// Removes one code point from `text`, or one invalid byte and returns `invalid_code_point`.
utf8proc_int32_t consume_code_point(std::string_view& text) {
  utf8proc_int32_t code_point = invalid_code_point;
  const utf8proc_ssize_t length = utf8proc_iterate(get_bytes(text), std::ssize(text), &code_point);
  text.remove_prefix(length > 0 ? static_cast<std::size_t>(length) : 1);
  return code_point;
}

/// The C1 controls, the line and paragraph separators, and the bidirectional controls.
bool is_non_ascii_control(utf8proc_int32_t code_point) {
  return (code_point >= 0x80 && code_point <= 0x9f) ||
         (code_point >= 0x2028 && code_point <= 0x202e) ||
         (code_point >= 0x2066 && code_point <= 0x2069);
}

bool is_ascii_text(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

/// Applies `map_code_point`, if given, and then utf8proc's `options`.
std::string transform_text(std::string_view text, int options,
                           utf8proc_custom_func map_code_point = nullptr) {
  utf8proc_uint8_t* bytes = nullptr;
  const auto length = utf8proc_map_custom(get_bytes(text), std::ssize(text), &bytes,
                                          utf8proc_option_t(options), map_code_point, nullptr);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> buffer_owner(bytes, std::free);
  if (length == UTF8PROC_ERROR_NOMEM) throw std::bad_alloc();
  return length < 0 ? std::string(text) : std::string(bytes, bytes + length);
}

}  // namespace

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (consume_code_point(text) == invalid_code_point) return false;
  }
  return true;
}

std::string escape_unprintable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const char* const begin = text.data();
    const utf8proc_int32_t code_point = consume_code_point(text);
    if (code_point < ' ' || code_point == 0x7f) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(*begin));
    } else if (is_non_ascii_control(code_point)) {
      result += fmt::format("\\u{:04x}", code_point);
    } else {
      result.append(begin, text.data());
    }
  }
  return result;
}

std::string quote_text(std::string_view text) {
  constexpr int max_code_points = 48;
  std::string_view remainder = text;
  for (int count = 0; count < max_code_points && !remainder.empty(); ++count) {
    consume_code_point(remainder);
  }
  text.remove_suffix(remainder.size());
  return '"' + escape_unprintable(text) + (remainder.empty() ? "\"" : "...\"");
}

std::string fold_case(std::string_view text) {
  if (!is_ascii_text(text)) return transform_text(text, nfc_options | UTF8PROC_CASEFOLD);
  std::string folded_text(text);
  for (char& byte : folded_text) byte |= byte >= 'A' && byte <= 'Z' ? 0x20 : 0;
  return folded_text;
}

std::string normalize_nfc(std::string_view text) {
  return is_ascii_text(text) ? std::string(text) : transform_text(text, nfc_options);
}

std::string to_upper_case(std::string_view text) {
  return transform_text(
      text, 0, [](utf8proc_int32_t code_point, void*) { return utf8proc_toupper(code_point); });
}

}  // namespace percert::inline support_module
