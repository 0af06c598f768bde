// The exceptions that end a check early.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "percert_check/limits.hpp"

namespace percert_check {

// The certificate violates `rule`, one of the documented rule names.
struct Rejected : std::runtime_error {
  Rejected(const std::string& rule, const std::string& cause)
      : std::runtime_error("rule " + rule + ": " + cause) {}
  Rejected with_location(const std::string& location) const {
    return Rejected(what() + (" (" + location + ")"));
  }

 private:
  using std::runtime_error::runtime_error;
};

// The input is not a certificate that this checker can process.
struct Unreadable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void require(bool condition, const char* rule, const char* cause) {
  if (!condition) throw Rejected(rule, cause);
}

inline void require_within_limit(std::uint64_t size, std::uint64_t limit,
                                 const char* quantity_name) {
  if (size > limit)
    throw Unreadable("limit exceeded: more than " + std::to_string(limit) + " " + quantity_name);
}

// The callback of the check on this thread. Every long loop calls poll_cancellation().
inline thread_local const std::function<void()>* current_poll = nullptr;
inline void poll_cancellation() {
  if (*current_poll) (*current_poll)();
}

// Quotes and truncates UTF-8 input for a message, and escapes its control characters.
inline std::string quote_text(std::string_view text) {
  constexpr std::size_t max_length = 200;
  constexpr std::string_view hex_digits = "0123456789abcdef";
  std::string quoted_text = "\"";
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    if (i >= max_length && (byte & 0xc0) != 0x80) return quoted_text + "\"...";
    const bool is_c1_control = byte == 0xc2 && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80;
    if (is_c1_control) byte = static_cast<unsigned char>(text[++i]);
    if (is_c1_control || byte < 0x20 || byte == 0x7f) {
      quoted_text += {'\\', 'u', '0', '0', hex_digits[byte / 16], hex_digits[byte % 16]};
    } else {
      if (byte == '"' || byte == '\\') quoted_text += '\\';
      quoted_text += text[i];
    }
  }
  return quoted_text + '"';
}

}  // namespace percert_check
