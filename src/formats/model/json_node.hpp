// Exact parsing of a model file's JSON, and typed access with errors that name the location.
#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "formats/json.hpp"
#include "percert/core/control.hpp"
#include "support/error_location.hpp"
#include "support/limits.hpp"
#include "support/parse_unsigned.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {

/// Each number becomes the string of its literal. The value at the JSON pointer `skipped_pointer`,
/// at most two keys deep, becomes null. Throws InputError, with the location, for a syntax error, a
/// duplicate key, or a document past the limits.
Json parse_exact_json(std::string_view text, std::string_view skipped_pointer,
                      const Control& control);

/// A JSON value and its location for error messages.
struct JsonNode : ErrorLocation {
  const Json& json;

  JsonNode make_child(const Json& value, const std::string& name) const {
    return {{location.empty() ? name : location + ", " + name}, value};
  }

  bool has_key(const char* key) const { return json.contains(key); }

  JsonNode operator[](const char* key) const {
    if (!json.is_object()) throw_error(ErrorCode::invalid_value, "expected an object");
    if (!has_key(key)) throw_error(ErrorCode::missing_value, "missing key \"{}\"", key);
    return make_child(json[key], key);
  }

  const Json& get_array() const {
    if (!json.is_array()) throw_error(ErrorCode::invalid_value, "expected an array");
    return json;
  }

  std::vector<JsonNode> get_items(std::string_view noun, const JsonNode& parent) const {
    std::vector<JsonNode> children;
    for (const Json& item : get_array()) {
      children.push_back(parent.make_child(item, fmt::format("{} {}", noun, children.size() + 1)));
    }
    return children;
  }

  const std::string& get_text() const {
    if (!json.is_string()) throw_error(ErrorCode::invalid_value, "expected a number or a string");
    return json.get_ref<const std::string&>();
  }

  std::vector<std::string> get_distinct_texts() const {
    std::vector<std::string> texts;
    std::unordered_set<std::string_view> seen_texts;
    for (const JsonNode& item : get_items("entry", *this)) {
      if (!seen_texts.insert(item.get_text()).second)
        item.throw_error(ErrorCode::invalid_value, "duplicate {}", quote_text(item.get_text()));
      texts.push_back(item.get_text());
    }
    return texts;
  }

  bool get_bool() const {
    if (!json.is_boolean()) throw_error(ErrorCode::invalid_value, "expected true or false");
    return json.get<bool>();
  }

  std::size_t get_count() const {
    const std::string& digits = get_text();
    if (auto value = parse_unsigned(digits); value && *value <= limits::columns) return *value;
    throw_error(ErrorCode::invalid_value, "expected a count up to {}, found {}", limits::columns,
                quote_text(digits));
  }

  Rational get_number() const {
    const std::string& literal = get_text();
    return call_with_location([this] { return *this; }, [&] { return parse_number(literal); });
  }
};

}  // namespace percert::inline formats_module
