#include <algorithm>

#include "formats/model/json_node.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

/// Consumes and returns the first number outside the strings of `remainder`, or "" at the end.
std::string_view consume_number(std::string_view& remainder) {
  bool in_string = false;
  for (std::size_t offset = 0; offset < remainder.size(); ++offset) {
    const char character = remainder[offset];
    if (character == '"') in_string = !in_string;
    if (in_string && character == '\\') ++offset;
    if (in_string || (character != '-' && (character < '0' || character > '9'))) continue;
    remainder.remove_prefix(offset);
    const auto number = remainder.substr(0, remainder.find_first_not_of("0123456789+-.eE"));
    remainder.remove_prefix(number.size());
    return number;
  }
  return remainder = {};
}

/// The parser rejects numbers that overflow a double, so each one is replaced by 0.
std::string mask_json_numbers(std::string_view text) {
  std::string masked_text(text);
  std::string_view remainder = text;
  for (auto number = consume_number(remainder); !number.empty();
       number = consume_number(remainder)) {
    const auto position = masked_text.begin() + (number.data() - text.data());
    std::fill_n(position, number.size(), ' ');
    *position = '0';
  }
  return masked_text;
}

class ExactJsonBuilder final : public nlohmann::json_sax<Json> {
 public:
  ExactJsonBuilder(Json& root, std::string_view text, std::string_view skipped_pointer,
                   const Control& control)
      : next_slot_(&root), remainder_(text), skipped_pointer_(skipped_pointer), control_(control) {}

  bool null() override { return add_value(nullptr); }
  bool boolean(bool value) override { return add_value(value); }
  bool number_integer(number_integer_t) override { return add_value(consume_number(remainder_)); }
  bool number_unsigned(number_unsigned_t) override { return number_integer(0); }
  bool number_float(number_float_t, const string_t&) override { return number_integer(0); }
  bool string(string_t& value) override { return add_value(std::move(value)); }
  bool binary(binary_t&) override { return false; }
  bool start_object(std::size_t) override { return open_container(Json::object()); }
  bool start_array(std::size_t) override { return open_container(Json::array()); }
  bool end_object() override { return end_array(); }

  bool end_array() override {
    open_containers_.pop_back();
    return true;
  }

  bool key(string_t& name) override {
    Json* const object = open_containers_.back();
    next_slot_ = nullptr;
    if (object == nullptr) return true;
    if (object->contains(name))
      throw_input_error(ErrorCode::syntax_error, "duplicate key {}", quote_text(name));
    check_limit(object->size() + 1, limits::json_keys, "keys in one object");
    next_slot_ = &(*object)[name];
    const std::size_t depth = open_containers_.size();
    if (depth == 1) top_level_pointer_ = "/" + name;
    if (depth <= 2 && skipped_pointer_ == top_level_pointer_ + (depth == 1 ? "" : "/" + name))
      next_slot_ = nullptr;
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const Json::exception& error) override {
    constexpr std::size_t max_cause_length = 200;
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find(' ') + 1);
    throw_input_error(ErrorCode::syntax_error, "invalid JSON: {}",
                      escape_unprintable(cause.substr(0, max_cause_length)));
  }

 private:
  static void check_limit(std::size_t count, std::size_t limit, std::string_view description) {
    if (count <= limit) return;
    throw_input_error(ErrorCode::limit_exceeded, "over the limit of {} {}", limit, description);
  }

  /// Returns the stored value, or null within a skipped value.
  Json* store_value(Json value) {
    constexpr std::size_t check_interval = 4096;
    if (++parsed_count_ % check_interval == 0)
      control_.throw_if_stopped([] { return "reading the model"; });
    Json* const parent = open_containers_.empty() ? nullptr : open_containers_.back();
    Json* const slot = parent && parent->is_array() ? &parent->emplace_back() : next_slot_;
    if (slot == nullptr) return nullptr;
    check_limit(++stored_count_, limits::json_values, "JSON values");
    *slot = std::move(value);
    return slot;
  }

  bool add_value(Json value) {
    store_value(std::move(value));
    return true;
  }

  bool open_container(Json container) {
    check_limit(open_containers_.size() + 1, limits::json_depth, "levels of nesting");
    open_containers_.push_back(store_value(std::move(container)));
    return true;
  }

  std::vector<Json*> open_containers_;
  Json* next_slot_;  ///< The destination for the value of the last key.
  std::string_view remainder_;
  std::string_view skipped_pointer_;
  std::string top_level_pointer_;  ///< The JSON pointer of the outermost object's current key.
  const Control& control_;
  std::size_t parsed_count_ = 0;
  std::size_t stored_count_ = 0;
};

}  // namespace

Json parse_exact_json(std::string_view text, std::string_view skipped_pointer,
                      const Control& control) {
  Json root;
  ExactJsonBuilder builder(root, text, skipped_pointer, control);
  Json::sax_parse(mask_json_numbers(text), &builder);
  return root;
}

}  // namespace percert::inline formats_module
