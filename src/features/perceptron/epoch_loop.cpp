// Detects cycles in constant memory (Sedgewick, Szymanski and Yao). The states after epochs 0, s,
// 2s, ... are checkpoints; s doubles when the table is full. Each epoch's state is looked up, so
// the first checkpoint in the cycle recurs after exactly one minimal period, under s epochs after
// the first repetition. Bisection finds the cycle's start between it and the previous checkpoint.
//
// The callback must not receive epochs after the first repetition, so it lags by s epochs.
#include "features/perceptron/epoch_loop.hpp"
#include "support/stop.hpp"

#include <fmt/format.h>

namespace percert::inline perceptron_module {
namespace {

class CheckpointTable {
 public:
  explicit CheckpointTable(std::size_t state_size) : capacity_(state_size < (1 << 18) ? 16 : 4) {}

  std::uint64_t get_stride() const { return stride_; }
  const EpochCheckpoint& operator[](std::size_t index) const { return entries_[index]; }
  const EpochCheckpoint& back() const { return entries_.back(); }
  const EpochCheckpoint& find_floor(std::uint64_t epoch) const { return entries_[epoch / stride_]; }
  bool is_checkpoint_epoch(std::uint64_t epoch_count) const {
    return (epoch_count & (stride_ - 1)) == 0;
  }

  void add_checkpoint(EpochCheckpoint checkpoint, std::uint64_t fingerprint) {
    if (entries_.size() == capacity_) {
      for (std::size_t i = 1; i < capacity_ / 2; ++i) {
        entries_[i] = std::move(entries_[2 * i]);
        fingerprints_[i] = fingerprints_[2 * i];
      }
      entries_.resize(capacity_ / 2);
      fingerprints_.resize(capacity_ / 2);
      stride_ *= 2;
    }
    entries_.push_back(std::move(checkpoint));
    fingerprints_.push_back(fingerprint);
  }

  /// Returns the index of the checkpoint whose state equals that of `learner`.
  std::optional<std::size_t> find_state(Learner& learner) const {
    const std::uint64_t fingerprint = learner.get_fingerprint();
    for (std::size_t i = 0; i < fingerprints_.size(); ++i) {
      if (fingerprints_[i] == fingerprint && entries_[i].state == learner.get_state()) return i;
    }
    return std::nullopt;
  }

 private:
  std::size_t capacity_;
  std::uint64_t stride_ = 1;
  std::vector<EpochCheckpoint> entries_;
  std::vector<std::uint64_t> fingerprints_;
};

class EpochLoop {
 public:
  EpochLoop(Learner& learner, DeadlineGracePeriod& grace_period, const EpochLoopConfig& config)
      : learner_(learner),
        grace_period_(grace_period),
        config_(config),
        control_(&config.training_control),
        row_order_(config.options.shuffle ? config.row_count : 0),
        generator_{config.options.seed},
        reported_checkpoint_(make_checkpoint()),
        checkpoints_(reported_checkpoint_.state.size()),
        epochs_per_check_((1 << 20) / (config.row_count * reported_checkpoint_.state.size() + 64) +
                          1) {
    checkpoints_.add_checkpoint(reported_checkpoint_, learner.get_fingerprint());
  }

  TrainingTermination run_training() {
    TrainingTermination termination;
    const auto stop_reason = run_until_stopped([&] {
      termination.outcome = run_until_termination(termination.cycle);
      if (termination.outcome == Outcome::undecided)
        termination.exhausted_limit = TrainingLimit::max_epochs;
      if (config_.on_epoch) report_epochs_up_to(epoch_count_);
    });
    grace_period_.set_control(nullptr);
    if (stop_reason) {
      termination = {};
      termination.exhausted_limit = get_exhausted_limit(*stop_reason, config_.caller_control);
      if (config_.on_epoch || !is_between_epochs_)
        restore_checkpoint(config_.on_epoch ? reported_checkpoint_ : checkpoints_.back());
    }
    termination.epochs = epoch_count_;
    termination.updates = update_count_;
    termination.errors = learner_.count_errors(config_.row_count);
    return termination;
  }

 private:
  EpochCheckpoint make_checkpoint() {
    return {epoch_count_, update_count_, generator_, learner_.get_state()};
  }

  void restore_checkpoint(const EpochCheckpoint& checkpoint) {
    learner_.restore_state(checkpoint.state);
    epoch_count_ = checkpoint.epoch_count;
    update_count_ = checkpoint.updates;
    generator_ = checkpoint.random;
  }

  void check_limits() {
    is_between_epochs_ = true;
    control_->throw_if_stopped([&] {
      return fmt::format("epoch {}, {} updates", fmt::group_digits(epoch_count_),
                         fmt::group_digits(update_count_));
    });
    is_between_epochs_ = false;
    epochs_until_check_ = epochs_per_check_;
  }

  std::span<const std::size_t> run_epoch() {
    if (epochs_until_check_ == 0 || grace_period_.has_reached_limit()) check_limits();
    --epochs_until_check_;
    generator_.fill_permutation(row_order_);
    const auto updated_rows = learner_.run_epoch(row_order_.empty() ? nullptr : row_order_.data());
    ++epoch_count_;
    update_count_ += updated_rows.size();
    return updated_rows;
  }

  EpochCheckpoint run_epochs_from(const EpochCheckpoint& checkpoint, std::uint64_t epoch_count) {
    restore_checkpoint(checkpoint);
    for (; epoch_count != 0; --epoch_count) run_epoch();
    return make_checkpoint();
  }

  Outcome run_until_termination(std::optional<Cycle>& cycle) {
    const TrainingOptions& options = config_.options;
    const std::uint64_t error_limit = options.stop_error;
    while (epoch_count_ != options.max_epochs) {
      if (run_epoch().empty()) return Outcome::converged;
      if (error_limit != 0 && learner_.count_errors(error_limit) < error_limit)
        return Outcome::stopped;
      if (const auto index = options.shuffle ? std::nullopt : checkpoints_.find_state(learner_)) {
        cycle = measure_cycle(*index);
        return Outcome::cycled;
      }
      if (!checkpoints_.is_checkpoint_epoch(epoch_count_)) continue;
      checkpoints_.add_checkpoint(make_checkpoint(), learner_.get_fingerprint());
      if (!config_.on_epoch) continue;
      report_epochs_up_to(epoch_count_ - checkpoints_.get_stride());
      restore_checkpoint(checkpoints_.back());
    }
    return Outcome::undecided;
  }

  /// Leaves the learner at the first repetition.
  Cycle measure_cycle(std::size_t index) {
    control_ = &config_.caller_control;
    grace_period_.set_control(control_);
    Cycle cycle;
    cycle.period = epoch_count_ - checkpoints_[index].epoch_count;
    EpochCheckpoint cycle_checkpoint = checkpoints_[index];
    if (index != 0 && checkpoints_.get_stride() != 1) {
      // Invariant: `tail_checkpoint` precedes the cycle; `shifted_checkpoint` is a period later.
      EpochCheckpoint tail_checkpoint = checkpoints_[index - 1];
      const std::uint64_t next_epoch = tail_checkpoint.epoch_count + cycle.period;
      const EpochCheckpoint& resume_point = checkpoints_.find_floor(next_epoch);
      EpochCheckpoint shifted_checkpoint =
          run_epochs_from(resume_point, next_epoch - resume_point.epoch_count);
      for (std::uint64_t distance = checkpoints_.get_stride() / 2; distance != 0; distance /= 2) {
        EpochCheckpoint midpoint = run_epochs_from(tail_checkpoint, distance);
        EpochCheckpoint next_midpoint = run_epochs_from(shifted_checkpoint, distance);
        if (midpoint.state == next_midpoint.state) {
          cycle_checkpoint = std::move(midpoint);
        } else {
          tail_checkpoint = std::move(midpoint);
          shifted_checkpoint = std::move(next_midpoint);
        }
      }
    }
    cycle.start_epoch = cycle_checkpoint.epoch_count + 1;

    restore_checkpoint(cycle_checkpoint);
    std::vector<std::uint64_t> update_counts(config_.row_count);
    for (std::uint64_t epoch = 0; epoch < cycle.period; ++epoch) {
      for (const std::size_t row : run_epoch()) ++update_counts[row];
    }
    for (std::size_t row = 0; row < update_counts.size(); ++row) {
      if (update_counts[row] != 0) cycle.row_updates.push_back({row, update_counts[row]});
    }
    return cycle;
  }

  void report_epochs_up_to(std::uint64_t last_epoch) {
    const TrainingObserver& observer = config_.options.observer;
    const bool can_skip = observer.is_epoch_requested && !observer.on_update;
    restore_checkpoint(reported_checkpoint_);
    while (epoch_count_ < last_epoch) {
      check_limits();
      auto updated_rows = run_epoch();
      while (can_skip && epoch_count_ < last_epoch && !observer.is_epoch_requested(epoch_count_))
        updated_rows = run_epoch();
      reported_checkpoint_ = make_checkpoint();
      grace_period_.set_control(nullptr);  // The callback is not interrupted.
      config_.on_epoch(reported_checkpoint_, updated_rows);
      grace_period_.set_control(control_);
    }
  }

  Learner& learner_;
  DeadlineGracePeriod& grace_period_;
  const EpochLoopConfig& config_;
  const Control* control_;

  std::vector<std::size_t> row_order_;
  std::uint64_t epoch_count_ = 0;
  std::uint64_t update_count_ = 0;
  SplitMix generator_;
  EpochCheckpoint reported_checkpoint_;  ///< The last epoch passed to the callback.
  CheckpointTable checkpoints_;

  std::uint64_t epochs_per_check_;
  std::uint64_t epochs_until_check_ = 0;
  bool is_between_epochs_ = false;  ///< Whether the state is consistent if Stopped is thrown.
};

}  // namespace

TrainingLimit get_exhausted_limit(StopReason reason, const Control& caller_control) {
  if (reason == StopReason::cancelled) return TrainingLimit::cancelled;
  return caller_control.deadline ? TrainingLimit::time_limit : TrainingLimit::default_time;
}

TrainingTermination run_epoch_loop(Learner& learner, DeadlineGracePeriod& grace_period,
                                   const EpochLoopConfig& config) {
  return EpochLoop(learner, grace_period, config).run_training();
}

}  // namespace percert::inline perceptron_module
