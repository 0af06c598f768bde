// Turns the exception Stopped into a value, for calls that return an undecided result at a limit.
#pragma once

#include <expected>
#include <optional>
#include <type_traits>

#include "percert/core/control.hpp"

namespace percert::inline support_module {

/// The result of `callback()`, or the limit that interrupted it.
template <class Compute>
std::expected<std::invoke_result_t<Compute&>, StopReason> try_until_stopped(Compute&& callback) {
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<Compute&>>) {
      callback();
      return {};
    } else {
      return callback();
    }
  } catch (const Stopped& stopped) {
    return std::unexpected(stopped.get_reason());
  }
}

/// Calls `callback()`, and returns the limit that interrupted it, if any.
template <class Work>
std::optional<StopReason> run_until_stopped(Work&& callback) {
  const auto result = try_until_stopped(callback);
  return result ? std::nullopt : std::optional(result.error());
}

}  // namespace percert::inline support_module
