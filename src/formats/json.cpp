#include "formats/json.hpp"

#include <algorithm>

namespace percert::inline formats_module {
namespace {

void append_json(const Json& value, std::size_t depth, std::string& text) {
  if (value.is_binary()) {
    text.append(value.get_binary().begin(), value.get_binary().end());
    return;
  }
  const bool is_object_array = value.is_array() && !value.empty() && value[0].is_object();
  const bool is_flat_object =
      value.is_object() && depth > 0 && std::ranges::all_of(value, [](const Json& element) {
        return element.is_primitive() && !element.is_binary();
      });
  if (!is_object_array && (is_flat_object || !value.is_object())) {
    text += value.dump(-1, ' ', false, Json::error_handler_t::replace);
    return;
  }
  const std::string line_prefix = std::string("\n").append(2 * depth, ' ');
  text += is_object_array ? '[' : '{';
  for (auto element = value.begin(); element != value.end(); ++element) {
    text += (element == value.begin() ? "" : ",") + line_prefix + "  ";
    if (!is_object_array) text.append(Json(element.key()).dump()).append(": ");
    append_json(*element, depth + 1, text);
  }
  text += line_prefix + (is_object_array ? ']' : '}');
}

}  // namespace

Json make_raw_json(std::string_view text) {
  return Json::binary(std::vector<std::uint8_t>(text.begin(), text.end()));
}

std::string format_json(const Json& value) {
  std::string text;
  append_json(value, 0, text);
  return text + "\n";
}

Json serialize_target(const Target& target) {
  return {{"label", target.column}, {"positive", target.positive}, {"negative", target.negative}};
}

Json to_json(const std::vector<TextColumn>& columns) {
  Json array = Json::array();
  for (const TextColumn& column : columns)
    array.push_back({{"name", column.name}, {"values", column.values}});
  return array;
}

}  // namespace percert::inline formats_module
