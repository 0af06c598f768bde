/// @file
/// Time limits, cancellation, progress reports and thread count for every long-running call.
#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace percert::inline support_module {

/// The reason why a computation stopped early. It implies nothing about the data.
enum class StopReason {
  time_limit,  ///< `Control::deadline` has passed.
  cancelled,   ///< The cancellation flag is set.
};

/// Returns "time-limit" or "cancelled".
std::string_view to_string(StopReason reason);

/// Thrown on timeout or cancellation by calls that have no partial result, such as the readers.
/// Decision procedures return an undecided result instead.
class Stopped : public std::exception {
 public:
  /// Stores `reason`.
  explicit Stopped(StopReason reason) : reason_(reason) {}
  /// Returns the reason for the stop.
  StopReason get_reason() const { return reason_; }
  /// Returns a description of the reason.
  const char* what() const noexcept override;

 private:
  StopReason reason_;
};

/// Limits that any number of calls can share. Copies share the deadline and the cancellation flag.
struct Control {
  using Clock = std::chrono::steady_clock;  ///< The clock of `deadline`.

  std::optional<Clock::time_point> deadline;  ///< When work stops; empty means no time limit.
  /// The cancellation flag, or null. Another thread or a signal handler may set it to true.
  const std::atomic<bool>* cancel = nullptr;
  /// Receives a one-line progress message at most ten times a second, from one thread at a time.
  std::function<void(std::string_view)> progress;
  unsigned threads = 0;  ///< The thread limit; 0 means all cores. Results do not depend on it.

  /// Returns a copy whose deadline is at most `seconds` from now.
  Control within(double seconds) const;

  /// Returns the reason to stop, or nothing if work may continue.
  std::optional<StopReason> get_stop_reason() const;
  /// Throws Stopped on timeout or cancellation.
  void throw_if_stopped() const;
  /// Throws Stopped at a limit, and passes `format_progress()` to `progress` when a report is due.
  template <class FormatProgress>
  void throw_if_stopped(const FormatProgress& format_progress) const {
    throw_if_stopped();
    if (progress && is_progress_due()) report_progress(format_progress());
  }

 private:
  static bool is_progress_due();
  void report_progress(const std::string& message) const;
};

}  // namespace percert::inline support_module
