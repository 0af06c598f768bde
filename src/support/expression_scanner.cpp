#include "support/expression_scanner.hpp"

#include "support/utf8.hpp"

namespace percert::inline support_module {
namespace {

bool starts_code_point(char byte) {
  return (byte & 0xC0) != 0x80;
}

}  // namespace

std::string quote_first_character(std::string_view text) {
  return quote_text({text.begin(), std::find_if(text.begin() + 1, text.end(), starts_code_point)});
}

void ExpressionScanner::skip_whitespace() {
  offset_ = std::min(text_.find_first_not_of(" \t\r\n", offset_), text_.size());
}

bool ExpressionScanner::consume_symbol(std::string_view symbol) {
  skip_whitespace();
  if (!get_remainder().starts_with(symbol)) return false;
  offset_ += symbol.size();
  return true;
}

ErrorLocation ExpressionScanner::locate() const {
  return {quote_text(text_)};
}

ErrorLocation ExpressionScanner::locate(std::size_t offset) const {
  return {fmt::format("{}, character {}", quote_text(text_),
                      std::ranges::count_if(text_.substr(0, offset), starts_code_point) + 1)};
}

void ExpressionScanner::throw_expected(std::string_view description) const {
  const auto actual_text =
      get_remainder().empty() ? "the end" : quote_first_character(get_remainder());
  locate(offset_).throw_syntax_error("expected {}, found {}", description, actual_text);
}

void ExpressionScanner::require_end(std::string_view description) {
  skip_whitespace();
  if (!get_remainder().empty()) throw_expected(description);
}

void ExpressionScanner::throw_depth_error(std::size_t max_depth) const {
  const ErrorLocation location = locate(offset_ - 1);
  location.throw_error(ErrorCode::limit_exceeded, "the nesting depth exceeds the limit of {}",
                       max_depth);
}

}  // namespace percert::inline support_module
