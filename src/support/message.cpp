#include "support/message.hpp"

namespace percert::inline support_module {

Message& Message::operator+=(const Message& suffix) {
  for (const auto& [offset, option] : std::vector(suffix.insertions_)) {
    insertions_.emplace_back(text_.size() + offset, option);
  }
  text_ += suffix.text_;
  return *this;
}

std::string Message::render(const OptionRenderer& renderer) const {
  std::string rendered_text;
  std::size_t copied_size = 0;
  for (const auto& [offset, option] : insertions_) {
    rendered_text.append(text_, copied_size, offset - copied_size);
    copied_size = offset;
    const char* const separator = option.value.empty() ? "" : "=";
    rendered_text +=
        renderer ? renderer(option) : fmt::format("`{}{}{}`", option.name, separator, option.value);
  }
  return rendered_text.append(text_, copied_size);
}

Message MessageBuffer::format(fmt::string_view format_string, fmt::format_args arguments) {
  fmt::vformat_to(fmt::appender(text), format_string, arguments);
  return {fmt::to_string(text), std::move(insertions)};
}

void NestedMessage::append_to_buffer() const {
  for (const auto& [offset, option] : message.get_insertions()) {
    buffer->insertions.emplace_back(buffer->text.size() + offset, option);
  }
  buffer->text.append(message.get_text());
}

}  // namespace percert::inline support_module
