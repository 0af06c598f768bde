#include "percert/core/error.hpp"

#include <array>

namespace percert::inline support_module {

std::string_view to_string(ErrorCode code) {
  static constexpr std::array names{"invalid_option",  "io_error",      "file_conflict",
                                    "syntax_error",    "invalid_value", "missing_value",
                                    "ambiguous_input", "unknown_name",  "input_mismatch",
                                    "unsupported",     "limit_exceeded"};
  static_assert(names.size() == std::to_underlying(ErrorCode::limit_exceeded) + 1);
  return names[std::to_underlying(code)];
}

InputError::InputError(ErrorCode code, Message message)
    : std::runtime_error(message.render()),
      code_(code),
      message_(std::make_shared<const Message>(std::move(message))) {}

std::string_view InputError::get_option() const {
  const auto& insertions = message_->get_insertions();
  return insertions.empty() ? std::string_view() : insertions.front().second.name;
}

InputError InputError::with_context(Message context) const {
  context += ": ";
  context += *message_;
  return {code_, std::move(context)};
}

}  // namespace percert::inline support_module
