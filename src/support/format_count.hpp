// Formats a count with its noun, for messages.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <string>
#include <string_view>

namespace percert::inline support_module {

/// Returns, for example, "1 row" or "1,200 rows".
inline std::string format_count(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

}  // namespace percert::inline support_module
