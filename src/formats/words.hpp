// String helpers of the readers.
#pragma once

#include <algorithm>
#include <functional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "support/utf8.hpp"

namespace percert::inline formats_module {

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

/// `words` is delimited by single spaces.
inline bool is_in_word_list(std::string_view word, std::string_view words) {
  return std::ranges::any_of(std::views::split(words, ' '),
                             [&](auto candidate) { return std::string_view(candidate) == word; });
}

/// Returns the first few `names`, quoted and separated by commas.
template <class Item, class GetName = std::identity>
std::string format_name_list(const std::vector<Item>& names, GetName get_name = {}) {
  constexpr std::size_t max_listed_names = 12;
  std::string list;
  for (const auto& item : names | std::views::take(max_listed_names))
    list += ", " + quote_text(std::invoke(get_name, item));
  if (names.size() > max_listed_names)
    list += " and " + std::to_string(names.size() - max_listed_names) + " more";
  return list.erase(0, 2);
}

/// Removes leading and trailing spaces and tabs.
inline std::string_view trim_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

}  // namespace percert::inline formats_module
