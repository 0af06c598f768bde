// The interface between the epoch loop and a learning rule.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "percert/core/control.hpp"
#include "percert/core/numbers.hpp"

namespace percert::inline perceptron_module {

using WeightState = std::vector<Integer>;  ///< Weights minus initial weights, in step sizes.

/// Checks the limits within an epoch, with a grace period of 50 ms to complete the epoch.
class DeadlineGracePeriod {
 public:
  DeadlineGracePeriod() = default;
  explicit DeadlineGracePeriod(const Control& control) : control_(&control) {}

  /// A null `control` disables the checks.
  void set_control(const Control* control) {
    control_ = control;
    limit_time_.reset();
  }

  bool has_reached_limit() const { return limit_time_.has_value(); }

  void check_limits() {
    const auto reason = control_ != nullptr ? control_->get_stop_reason() : std::nullopt;
    if (!reason) return;
    const auto now = Control::Clock::now();
    if (!limit_time_) limit_time_ = now;
    if (now - *limit_time_ > std::chrono::milliseconds(50)) throw Stopped(*reason);
  }

 private:
  const Control* control_ = nullptr;
  std::optional<Control::Clock::time_point> limit_time_;
};

/// Any method may throw Stopped; the next call must then be restore_state().
class Learner {
 public:
  virtual ~Learner() = default;

  /// Processes each row, in `order` or, if that is null, in index order. Returns the rows that
  /// caused an update; the span is valid until the next epoch.
  virtual std::span<const std::size_t> run_epoch(const std::size_t* order) = 0;
  /// Returns the number of misclassified rows, at most `max_count`.
  virtual std::size_t count_errors(std::size_t max_count) = 0;

  /// Equal states have equal fingerprints.
  virtual std::uint64_t get_fingerprint() const = 0;
  virtual WeightState get_state() = 0;
  virtual void restore_state(const WeightState& state) = 0;
};

}  // namespace percert::inline perceptron_module
