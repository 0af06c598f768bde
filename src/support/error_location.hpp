// The location that prefixes an input error.
#pragma once

#include <string>

#include "support/message.hpp"

namespace percert::inline support_module {

struct ErrorLocation {
  std::string location;  ///< Such as "iris.csv, line 3". If it is empty, errors have no prefix.

  template <class... Values>
  [[noreturn]] void throw_error(ErrorCode code, MessageFormat<Values...> format_string,
                                const Values&... values) const {
    rethrow_error(InputError(code, format_message<Values...>(format_string, values...)));
  }

  template <class... Values>
  [[noreturn]] void throw_syntax_error(MessageFormat<Values...> format_string,
                                       const Values&... values) const {
    throw_error<Values...>(ErrorCode::syntax_error, format_string, values...);
  }

  /// `unit_name` is a plural noun, such as "rows".
  [[noreturn]] void throw_limit_error(std::size_t limit, std::string_view unit_name) const {
    throw_error(ErrorCode::limit_exceeded, "the input exceeds the limit of {} {}", limit,
                unit_name);
  }

  [[noreturn]] void rethrow_error(const InputError& error) const {
    throw location.empty() ? error : error.with_context(location);
  }
};

/// Returns `callback()`, and prefixes its InputError with `get_location()`, an ErrorLocation.
template <class GetLocation, class Call>
decltype(auto) call_with_location(const GetLocation& get_location, const Call& callback) {
  try {
    return callback();
  } catch (const InputError& error) {
    get_location().rethrow_error(error);
  }
}

}  // namespace percert::inline support_module
