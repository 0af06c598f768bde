// Nearly all of a certificate is brackets, counts and unescaped ASCII strings. Those are parsed
// here, in place and many times faster than by the JSON library, which validates every other token.
#include "document.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace percert_check {
namespace {

constexpr const char* usage_hint = "; a command's --certificate FILE writes a certificate";

void require_type(const JsonValue& value, JsonValue::Type type, std::string_view key,
                  const char* message_infix) {
  constexpr std::array type_names = {"an object", "a list", "a string", "a count", "true or false"};
  if (value.type != type)
    throw Rejected("type", quote_text(key) + message_infix + type_names.at(type));
}

std::uint64_t to_count(const JsonValue& value) {
  std::uint64_t count = 0;
  parse_count(value.text, count);
  return count;
}

}  // namespace

Document::Document(std::string_view text) : text_(text) {
  if (text.starts_with("\xef\xbb\xbf")) position_ = 3;
  parse_value(root_, 0);
  require_json(!consume_token('\0') && position_ == text_.size());
  JsonValue* const format =
      root_.type == JsonValue::object ? get_root().find_member("format") : nullptr;
  if (format == nullptr || format->text != "percert-certificate") {
    throw Unreadable(std::string("not a percert certificate") + usage_hint);
  }
  JsonValue* const version = get_root().find_member("version");
  if (version == nullptr || version->type != JsonValue::count || version->text != "1") {
    throw Unreadable("unknown version: this checker reads version 1");
  }
  format->was_read = version->was_read = true;
  if (duplicate_key_)
    throw Rejected("duplicate-key", quote_text(*duplicate_key_) + " occurs twice");
}

void Document::require_json(bool condition) const {
  if (!condition)
    throw Unreadable("not JSON: error at byte " + std::to_string(position_ + 1) + usage_hint);
}

// Skips whitespace, and then consumes `token` if it is next.
bool Document::consume_token(char token) {
  const auto is_space = [](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; };
  while (position_ < text_.size() && is_space(text_[position_])) ++position_;
  return position_ < text_.size() && text_[position_] == token && ++position_ > 0;
}

// The opening quote has already been consumed.
std::string_view Document::parse_string() {
  const std::size_t start_offset = position_;
  std::string_view content =
      text_.substr(start_offset, text_.find('"', start_offset) - start_offset);
  unsigned char needs_unescaping = 0;
  for (const char c : content)
    needs_unescaping |= (static_cast<signed char>(c) < ' ') | (c == '\\');
  if (needs_unescaping != 0) {
    while (position_ < text_.size() && text_[position_] != '"')
      position_ += text_[position_] == '\\' ? 2 : 1;
    const auto token = nlohmann::json::parse(
        text_.substr(start_offset - 1, position_ - start_offset + 2), {}, false);
    require_json(token.is_string());
    content = unescaped_strings_.emplace_back(token.get<std::string>());
  } else {
    position_ += content.size();
  }
  require_json(consume_token('"'));
  return content;
}

void Document::parse_value(JsonValue& value, std::size_t depth) {
  if (consume_token('"')) {
    value.type = JsonValue::string;
    value.text = parse_string();
    return;
  }
  const std::size_t start_offset = position_;
  if (const bool is_object = consume_token('{'); is_object || consume_token('[')) {
    require_within_limit(depth + 1, limits::nesting, "levels of nesting");
    poll_cancellation();
    value.type = is_object ? JsonValue::object : JsonValue::array;
    while (!consume_token(is_object ? '}' : ']')) {
      value.items.empty() ? value.items.reserve(3) : require_json(consume_token(','));
      JsonValue& item = value.items.emplace_back();
      if (is_object) {
        require_json(consume_token('"'));
        item.key = parse_string();
        require_json(consume_token(':'));
      }
      parse_value(item, depth + 1);
    }
    if (is_object) {
      std::ranges::sort(value.items, {}, &JsonValue::key);
      const auto duplicate = std::ranges::adjacent_find(value.items, {}, &JsonValue::key);
      if (duplicate != value.items.end()) duplicate_key_ = duplicate->key;
    }
  } else {
    const auto is_literal_character = [](char c) {
      return c >= '+' && c <= 'z' && c != ',' && c != ']';
    };
    while (position_ < text_.size() && is_literal_character(text_[position_])) ++position_;
    const std::string_view literal = text_.substr(start_offset, position_ - start_offset);
    std::uint64_t count = 0;
    if (literal == "true" || literal == "false") value.type = JsonValue::boolean;
    if (parse_count(literal, count) && (literal[0] != '0' || literal == "0"))
      value.type = JsonValue::count;
    require_json(value.type != JsonValue::other || nlohmann::json::accept(literal));
  }
  value.text = text_.substr(start_offset, position_ - start_offset);
}

void Document::require_keys_read(const JsonValue& value) {
  for (const JsonValue& item : value.items) {
    if (value.type == JsonValue::object && !item.was_read) {
      throw Rejected("unknown-key", quote_text(item.key) + " is not allowed here");
    }
    require_keys_read(item);
  }
}

JsonValue* JsonObject::find_member(std::string_view key) const {
  const auto position = std::ranges::lower_bound(value_->items, key, {}, &JsonValue::key);
  return position != value_->items.end() && position->key == key ? &*position : nullptr;
}

JsonValue& JsonObject::read_member(std::string_view key, JsonValue::Type type) {
  JsonValue* const member = find_member(key);
  if (member == nullptr) throw Rejected("missing-key", quote_text(key) + " is missing");
  require_type(*member, type, key, " must be ");
  member->was_read = true;
  return *member;
}

std::vector<JsonValue>& JsonObject::read_array(std::string_view key, JsonValue::Type type) {
  std::vector<JsonValue>& items = read_member(key, JsonValue::array).items;
  for (const JsonValue& item : items) require_type(item, type, key, " has an item that is not ");
  return items;
}

std::uint64_t JsonObject::read_count(std::string_view key) {
  return to_count(read_member(key, JsonValue::count));
}

std::vector<std::uint64_t> JsonObject::read_counts(std::string_view key) {
  std::vector<std::uint64_t> items;
  for (const JsonValue& item : read_array(key, JsonValue::count)) items.push_back(to_count(item));
  return items;
}

std::vector<std::string_view> JsonObject::read_strings(std::string_view key) {
  std::vector<std::string_view> items;
  for (const JsonValue& item : read_array(key, JsonValue::string)) items.push_back(item.text);
  return items;
}

std::vector<JsonObject> JsonObject::read_objects(std::string_view key) {
  std::vector<JsonValue>& items = read_array(key, JsonValue::object);
  return std::vector<JsonObject>(items.begin(), items.end());
}

std::string_view JsonObject::read_opaque_object(std::string_view key) {
  JsonValue& member = read_member(key, JsonValue::object);
  member.items.clear();
  return member.text;
}

void JsonObject::require_string(const char* key, std::string_view expected) {
  if (read_string(key) != expected) throw Rejected(key, "it must be " + quote_text(expected));
}

}  // namespace percert_check
