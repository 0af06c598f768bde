// The JSON type and the serializers that model files, answers and certificates share.
#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <vector>

#include "percert/model/dataset.hpp"

namespace percert::inline formats_module {

using Json = nlohmann::ordered_json;

/// Returns the label column and class names of `target`.
Json serialize_target(const Target& target);

/// Returns a value that format_json writes verbatim as `text`.
Json make_raw_json(std::string_view text);

/// Returns indented JSON, with arrays of primitives on one line.
std::string format_json(const Json& value);

Json to_json(const std::vector<TextColumn>& columns);

template <class Number>
Json to_json_strings(const std::vector<Number>& numbers) {
  Json strings = Json::array();
  for (const Number& number : numbers) strings.push_back(to_string(number));
  return strings;
}

}  // namespace percert::inline formats_module
