// Formatting of messages that refer to options, and throwing them as errors.
#pragma once

#include <fmt/format.h>

#include <type_traits>

#include "percert/core/error.hpp"

namespace percert::inline support_module {

/// The output of format_message() while fmt is writing it.
struct MessageBuffer {
  fmt::memory_buffer text;
  std::vector<Message::Insertion> insertions;

  Message format(fmt::string_view format_string, fmt::format_args arguments);
};

/// A Message or an OptionReference as an argument of format_message().
struct NestedMessage {
  Message message;
  MessageBuffer* buffer;

  void append_to_buffer() const;
};

template <class Value>
concept MessagePart = std::same_as<Value, Message> || std::same_as<Value, OptionReference>;

template <class Value>
using MessageArgument = std::conditional_t<MessagePart<Value>, NestedMessage, const Value&>;

template <class... Values>
using MessageFormat = fmt::format_string<std::decay_t<MessageArgument<Values>>...>;

template <class Value>
MessageArgument<Value> to_message_argument(const Value& value, MessageBuffer& buffer) {
  if constexpr (MessagePart<Value>) {
    return {value, &buffer};
  } else {
    return value;  // NOLINT(bugprone-return-const-ref-from-parameter): outlives the format call
  }
}

/// Like fmt::format, but an argument may also be an OptionReference or a Message.
template <class... Values>
Message format_message(MessageFormat<Values...> format_string, const Values&... values) {
  MessageBuffer buffer;
  return [&](const auto&... arguments) {
    return buffer.format(format_string, fmt::make_format_args(arguments...));
  }(to_message_argument(values, buffer)...);
}

template <class... Values>
[[noreturn]] void throw_input_error(ErrorCode code, MessageFormat<Values...> format_string,
                                    const Values&... values) {
  throw InputError(code, format_message<Values...>(format_string, values...));
}

}  // namespace percert::inline support_module

template <>
struct fmt::formatter<percert::NestedMessage> {
  static constexpr auto parse(fmt::format_parse_context& context) { return context.begin(); }
  static auto format(const percert::NestedMessage& nested_message, fmt::format_context& context) {
    nested_message.append_to_buffer();
    return context.out();
  }
};
