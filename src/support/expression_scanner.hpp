// The scanner of the parsers for Boolean expressions, voting games, conjectures and real numbers.
#pragma once

#include <algorithm>
#include <string_view>

#include "support/error_location.hpp"

namespace percert::inline support_module {

std::string quote_first_character(std::string_view text);  ///< Of nonempty UTF-8 `text`.

/// A cursor in a text that outlives it. The consume functions skip leading whitespace.
class ExpressionScanner {
 public:
  explicit ExpressionScanner(std::string_view text, std::size_t offset = 0)
      : text_(text), offset_(offset) {}

  std::size_t get_offset() const { return offset_; }
  std::string_view get_remainder() const { return text_.substr(offset_); }
  void skip_whitespace();
  /// Returns false, and stays before the next token, unless that starts with `symbol`.
  bool consume_symbol(std::string_view symbol);

  std::string_view consume_while(const auto& predicate) {
    skip_whitespace();
    const std::string_view remainder = get_remainder();
    const std::string_view token(remainder.begin(), std::ranges::find_if_not(remainder, predicate));
    offset_ += token.size();
    return token;
  }

  /// Returns `parse_inner()`, for a subexpression whose operator or bracket was just consumed.
  /// Limits the recursion to `max_depth` levels.
  auto parse_nested(std::size_t max_depth, const auto& parse_inner) {
    if (++depth_ > max_depth) throw_depth_error(max_depth);
    auto result = parse_inner();
    --depth_;
    return result;
  }

  /// The quoted text, and the number of the character at the byte `offset`.
  ErrorLocation locate() const;
  ErrorLocation locate(std::size_t offset) const;
  /// Throws a syntax error that names `description` and the next character.
  [[noreturn]] void throw_expected(std::string_view description) const;
  void require_end(std::string_view description);  ///< Throws unless only whitespace remains.

 protected:
  std::string_view text_;
  std::size_t offset_;

 private:
  [[noreturn]] void throw_depth_error(std::size_t max_depth) const;

  std::size_t depth_ = 0;
};

}  // namespace percert::inline support_module
