// The error code and option of a failed call or command.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "percert/core/error.hpp"

namespace percert::testing {

template <std::invocable Call>
std::optional<InputError> catch_input_error(Call&& call) {
  try {
    call();
  } catch (const InputError& error) {
    return error;
  }
  return std::nullopt;
}

/// The code of the InputError that `call` throws, such as "io_error", or "none".
template <std::invocable Call>
std::string get_error_code(Call&& call) {
  const auto error = catch_input_error(call);
  return std::string(error ? to_string(error->get_code()) : "none");
}

/// The option that the InputError of `call` concerns, or an empty string.
template <std::invocable Call>
std::string get_error_option(Call&& call) {
  const auto error = catch_input_error(call);
  return std::string(error ? error->get_option() : "");
}

/// The code in a command's "percert: error[CODE]: ...", or "none".
inline std::string get_error_code(std::string_view standard_error) {
  constexpr std::string_view prefix = "percert: error[";
  const std::size_t prefix_offset = standard_error.find(prefix);
  if (prefix_offset == std::string_view::npos) return "none";
  standard_error.remove_prefix(prefix_offset + prefix.size());
  return std::string(standard_error.substr(0, standard_error.find(']')));
}

}  // namespace percert::testing
