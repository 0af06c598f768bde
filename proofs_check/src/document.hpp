// A strict JSON reader: every key must be read with its exact type, and no key may remain unread.
#pragma once

#include <deque>

#include "failure.hpp"
#include "number.hpp"

namespace percert_check {

struct JsonValue {
  enum Type : char { object, array, string, count, boolean, other };
  Type type = other;
  bool was_read = false;
  // `key` is set for an object member. `text` is a string's content, or else the value's JSON text.
  std::string_view key, text;
  // The members of an object are sorted by key.
  std::vector<JsonValue> items;
};

// An object within a Document. It records which keys have been read.
class JsonObject {
 public:
  explicit JsonObject(JsonValue& value) : value_(&value) {}

  bool has_key(std::string_view key) const { return find_member(key) != nullptr; }
  bool read_boolean(std::string_view key) {
    return read_member(key, JsonValue::boolean).text == "true";
  }
  std::string_view read_string(std::string_view key) {
    return read_member(key, JsonValue::string).text;
  }
  Integer read_integer(std::string_view key) { return parse_integer(read_string(key)); }
  Fraction read_fraction(std::string_view key) {
    return NumberLiteral(read_string(key), LiteralSyntax::fraction).to_fraction();
  }
  JsonObject read_object(std::string_view key) {
    return JsonObject(read_member(key, JsonValue::object));
  }
  std::uint64_t read_count(std::string_view key);
  std::vector<std::uint64_t> read_counts(std::string_view key);
  std::vector<std::string_view> read_strings(std::string_view key);
  std::vector<JsonObject> read_objects(std::string_view key);
  // Returns the JSON text of an object that may have any keys.
  std::string_view read_opaque_object(std::string_view key);
  // Rejects, with `key` as the rule name, unless the value equals `expected`.
  void require_string(const char* key, std::string_view expected);

 private:
  friend class Document;
  JsonValue* find_member(std::string_view key) const;
  JsonValue& read_member(std::string_view key, JsonValue::Type type);
  std::vector<JsonValue>& read_array(std::string_view key, JsonValue::Type type);

  JsonValue* value_;
};

// A version 1 certificate. It references `text`, which must outlive it.
class Document {
 public:
  explicit Document(std::string_view text);
  Document(const Document&) = delete;

  JsonObject get_root() { return JsonObject(root_); }
  void require_all_read() const { require_keys_read(root_); }

 private:
  static void require_keys_read(const JsonValue& value);
  void parse_value(JsonValue& value, std::size_t depth);
  std::string_view parse_string();
  bool consume_token(char token);
  void require_json(bool condition) const;

  std::string_view text_;
  std::size_t position_ = 0;
  JsonValue root_;
  std::deque<std::string> unescaped_strings_;
  std::optional<std::string_view> duplicate_key_;
};

}  // namespace percert_check
