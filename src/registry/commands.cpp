#include "registry/commands.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "support/message.hpp"
#include "support/utf8.hpp"

#define PERCERT_KINDS(feature)
#define PERCERT_COMMAND(feature, make_entry)   \
  namespace percert::inline feature##_module { \
    CommandEntry make_entry();                 \
  }
#include "registry/commands.inc"
#undef PERCERT_COMMAND

namespace percert::inline registry_module {

std::span<const CommandEntry> get_command_entries() {
  static const std::array entries{
#define PERCERT_COMMAND(feature, make_entry) make_entry(),
#include "registry/commands.inc"
#undef PERCERT_COMMAND
#undef PERCERT_KINDS
  };
  return entries;
}

/// The Levenshtein distance, by the Wagner-Fischer recurrence with one row of the table.
static std::size_t compute_edit_distance(std::string_view left_text, std::string_view right_text) {
  std::vector<std::size_t> row(right_text.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char character : left_text) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace_cost = diagonal + (character == right_text[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace_cost, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

const CommandEntry& find_command_entry(std::string_view name) {
  std::vector<std::string_view> names;
  for (const CommandEntry& entry : get_command_entries()) {
    if (entry.name == name) return entry;
    names.push_back(entry.name);
  }
  const std::string folded_name = fold_case(name);
  const auto compute_distance = [&](std::string_view candidate) -> std::size_t {
    const bool is_prefix = folded_name.size() > 2 && candidate.starts_with(folded_name);
    return is_prefix ? 0 : compute_edit_distance(folded_name, candidate);
  };
  const std::string_view nearest_name = std::ranges::min(names, {}, compute_distance);
  const bool is_similar = 2 * compute_distance(nearest_name) <= nearest_name.size();
  throw_input_error(ErrorCode::unknown_name, "unknown command {}; {}", quote_text(name),
                    is_similar ? fmt::format("did you mean {}?", quote_text(nearest_name))
                               : fmt::format("the commands are {}", fmt::join(names, ", ")));
}

}  // namespace percert::inline registry_module
