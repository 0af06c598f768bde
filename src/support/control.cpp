#include "percert/core/control.hpp"

#include <algorithm>
#include <mutex>

namespace percert::inline support_module {

std::string_view to_string(StopReason reason) {
  return reason == StopReason::time_limit ? "time-limit" : "cancelled";
}

const char* Stopped::what() const noexcept {
  return reason_ == StopReason::time_limit ? "the time limit was reached"
                                           : "the work was interrupted";
}

Control Control::within(double seconds) const {
  constexpr double max_seconds = 100 * 365.25 * 24 * 3600;  // Prevents clock overflow.
  const std::chrono::duration<double> timeout(seconds < max_seconds ? std::max(seconds, 0.0)
                                                                    : max_seconds);
  const auto new_deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(timeout);
  Control limited_control = *this;
  limited_control.deadline = deadline ? std::min(*deadline, new_deadline) : new_deadline;
  return limited_control;
}

std::optional<StopReason> Control::get_stop_reason() const {
  if (cancel != nullptr && cancel->load(std::memory_order_relaxed)) return StopReason::cancelled;
  if (deadline && Clock::now() >= *deadline) return StopReason::time_limit;
  return std::nullopt;
}

void Control::throw_if_stopped() const {
  if (const auto reason = get_stop_reason()) throw Stopped(*reason);
}

bool Control::is_progress_due() {
  static std::atomic<Clock::time_point> next_report_time{};
  const auto now = Clock::now();
  auto due_time = next_report_time.load();
  return now >= due_time &&
         next_report_time.compare_exchange_strong(due_time, now + std::chrono::milliseconds(100));
}

void Control::report_progress(const std::string& message) const {
  static std::mutex progress_mutex;
  const std::lock_guard lock(progress_mutex);
  progress(message);
}

}  // namespace percert::inline support_module
