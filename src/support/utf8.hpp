// Validation, escaping and normalization of untrusted text.
#pragma once

#include <string>
#include <string_view>

namespace percert::inline support_module {

bool is_utf8(std::string_view text);

/// Returns valid single-line UTF-8: invalid bytes and control characters become \xNN or \uNNNN.
std::string escape_unprintable(std::string_view text);

/// Returns `text` escaped, truncated to 48 code points, and enclosed in double quotes.
std::string quote_text(std::string_view text);

// The following functions do not depend on the locale. Invalid UTF-8 is returned unchanged.

std::string fold_case(std::string_view text);  ///< In NFC: a key for case-insensitive comparison.

/// Unicode normalization form C, in which a letter and its combining accent are one code point.
std::string normalize_nfc(std::string_view text);

std::string to_upper_case(std::string_view text);

constexpr bool is_ascii_alphanumeric(char character) {
  return (character >= '0' && character <= '9') || (character >= 'a' && character <= 'z') ||
         (character >= 'A' && character <= 'Z');
}

}  // namespace percert::inline support_module
