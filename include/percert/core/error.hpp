/// @file
/// The exception for invalid input, and its error codes.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string_view>

#include "percert/core/message.hpp"

namespace percert::inline support_module {

/// The cause of an InputError.
enum class ErrorCode : std::uint8_t {
  invalid_option,   ///< An option or argument is missing, out of range, or conflicts with another.
  io_error,         ///< A file cannot be read or written.
  file_conflict,    ///< An output would replace an input or another output, or is stale.
  syntax_error,     ///< The input does not follow the grammar of its format.
  invalid_value,    ///< A well-formed value is not allowed where it occurs.
  missing_value,    ///< A required cell, key, row or class is absent.
  ambiguous_input,  ///< The input has several readings, and an option must select one.
  unknown_name,     ///< No column, class, command or other named item has the given name.
  input_mismatch,   ///< Two inputs do not fit together, such as a model and a table.
  unsupported,      ///< The input is valid, but the operation does not apply to it.
  limit_exceeded    ///< The input is past a documented limit of size or nesting.
};

/// The name of the enumerator, such as "io_error".
std::string_view to_string(ErrorCode code);

/// Invalid input or usage, or a file I/O error. The message names the location and the cause.
class InputError : public std::runtime_error {
 public:
  /// what() returns `message` in its default rendering.
  InputError(ErrorCode code, Message message);
  /// An error with the code ErrorCode::invalid_value.
  explicit InputError(const std::string& text) : InputError(ErrorCode::invalid_value, text) {}

  /// The cause.
  ErrorCode get_code() const { return code_; }
  /// The message, for a front end that renders options in its own syntax.
  const Message& get_message() const { return *message_; }
  /// The name of the first option that the message refers to, or an empty string.
  std::string_view get_option() const;
  /// The same error, with `context` and a colon before the message.
  InputError with_context(Message context) const;

 private:
  ErrorCode code_;
  std::shared_ptr<const Message> message_;  ///< Shared, so that copying cannot throw.
};

}  // namespace percert::inline support_module
