// Parsing of decimal counts and indices.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace percert::inline support_module {

/// Returns nothing unless `text` consists of digits whose value fits 64 bits.
inline std::optional<std::uint64_t> parse_unsigned(std::string_view text) {
  std::uint64_t value = 0;
  const char* const end = text.data() + text.size();
  const auto [parse_end, error] = std::from_chars(text.data(), end, value);
  return error == std::errc() && parse_end == end ? std::optional(value) : std::nullopt;
}

/// Like parse_unsigned(), but saturates at UINT64_MAX, for a count that is compared with a limit.
inline std::optional<std::uint64_t> parse_count(std::string_view text) {
  if (text.empty() || text.find_first_not_of("0123456789") != text.npos) return std::nullopt;
  return parse_unsigned(text).value_or(UINT64_MAX);
}

}  // namespace percert::inline support_module
