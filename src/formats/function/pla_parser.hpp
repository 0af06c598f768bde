// The syntax tree of an Espresso PLA file.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "formats/source_text.hpp"

namespace percert::inline formats_module {

struct PlaTerm {
  const char* position;  ///< The start of the term in the source.
  /// For each input 0, 1 or -. Then for each output the set that contains the term: f for the
  /// on-set, r for the off-set, d for the don't-care set, or ~ for none.
  std::string symbols;
};

struct PlaFile {
  std::size_t input_count = 0;
  std::size_t output_count = 0;
  std::string type = "fd";  ///< The sets that the terms list.
  /// The names of the leading inputs and outputs. Empty if not given.
  std::vector<std::string> input_names;
  std::vector<std::string> output_names;
  std::string phase;  ///< From `#.phase`, if any: 0 for each output whose complement is listed.
  std::vector<PlaTerm> terms;
  std::vector<std::string> notes;

  bool has_set(char set_symbol) const { return type.contains(set_symbol); }
};

PlaFile parse_pla(const SourceText& source, const Control& control);

}  // namespace percert::inline formats_module
