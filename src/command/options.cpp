#include "command/options.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "support/message.hpp"
#include "support/parse_unsigned.hpp"
#include "support/utf8.hpp"

namespace percert::inline command_module {

OptionReference to_option_reference(std::string_view name) {
  std::string snake_name(name.contains("--") ? name.substr(name.find("--") + 2) : name);
  std::ranges::replace(snake_name, '-', '_');
  return {snake_name};
}

[[noreturn]] static void throw_option_error(std::string_view name, const Message& cause) {
  throw_input_error(ErrorCode::invalid_option, "{}: {}", to_option_reference(name), cause);
}

Rational parse_number_option(std::string_view name, const std::string& text) {
  try {
    return parse_number(text);
  } catch (const InputError& error) {
    throw_option_error(name, error.get_message());
  }
}

std::uint64_t parse_count_option(std::string_view name, std::string_view text,
                                 std::uint64_t minimum) {
  if (const auto number = parse_unsigned(text); number && *number >= minimum) return *number;
  throw_option_error(
      name, fmt::format("{} is not an integer from {} to 2^64 - 1", quote_text(text), minimum));
}

double parse_seconds_option(std::string_view name, const std::string& text) {
  const Rational seconds = parse_number_option(name, text);
  if (seconds < 0) throw_option_error(name, text + " is negative");
  return std::min(seconds, Rational(1'000'000'000)).convert_to<double>();
}

std::vector<std::string> split_option_list(std::string_view list) {
  return list | std::views::split(',') | std::ranges::to<std::vector<std::string>>();
}

void OptionSpec::parse_value(const std::string& text) const {
  if (text.empty()) throw_option_error(name, "the value is empty");
  std::get<OptionParser>(destination)(text);
}

void OptionBinder::add_indexed_choice(StringView name, const std::vector<StringView>& choices,
                                      const std::function<void(std::size_t)>& set_index,
                                      StringView help) {
  const auto parse_text = [=](const std::string& text) {
    const auto match = std::ranges::find(choices, text);
    if (match != choices.end()) return set_index(match - choices.begin());
    throw_option_error(
        name, fmt::format("{} is not one of {}", quote_text(text), fmt::join(choices, ", ")));
  };
  bind_option({Kind::scalar, name, {}, help, parse_text, choices});
}

void OptionBinder::add_count(StringView name, std::uint64_t minimum,
                             std::optional<std::uint64_t>& value, StringView help) {
  const auto parse_text = [=, &value](auto& text) {
    value = parse_count_option(name, text, minimum);
  };
  bind_option({Kind::scalar, name, "N", help, parse_text});
}

void OptionBinder::add_number(StringView name, StringView metavar, std::optional<Rational>& value,
                              StringView help) {
  const auto parse_text = [=, &value](auto& text) { value = parse_number_option(name, text); };
  bind_option({Kind::scalar, name, metavar, help, parse_text});
}

}  // namespace percert::inline command_module
