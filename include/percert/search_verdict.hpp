/// @file
/// The outcome of a counterexample search over functions or samples.
#pragma once

#include <cstdint>
#include <string_view>

namespace percert::inline sample_search_module {

/// The outcome of a counterexample search.
enum class SearchVerdict : std::uint8_t {
  refuted,   ///< A counterexample was found.
  holds,     ///< The conjecture was decided true for every member of the space.
  undecided  ///< No counterexample was found, but not every member was decided.
};

/// Returns the JSON value of `verdict`.
std::string_view to_string(SearchVerdict verdict);

}  // namespace percert::inline sample_search_module
