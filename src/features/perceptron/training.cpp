#include "percert/training.hpp"

#include <algorithm>
#include <array>
#include <thread>

#include "features/perceptron/train_unit.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"

namespace percert::inline perceptron_module {

std::string_view to_string(TieRule ties) {
  return ties == TieRule::negative ? "negative" : "mistake";
}

std::string_view to_string(Outcome outcome) {
  constexpr std::array names{"converged", "cycled", "stopped", "undecided"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::string_view to_string(TrainingLimit limit) {
  constexpr std::array names{"max-epochs", "default-time", "time-limit", "cancelled"};
  return names.at(static_cast<std::size_t>(limit));
}

void validate_options(const TrainingOptions& options) {
  if (options.rate <= 0) {
    throw_input_error(ErrorCode::invalid_option, "{} must be positive, not {}",
                      OptionReference{"rate"}, to_string(options.rate));
  }
  if (options.bias_input < 0) {
    throw_input_error(ErrorCode::invalid_option, "{} must be nonnegative, not {}",
                      OptionReference{"bias_input"}, to_string(options.bias_input));
  }
  if (options.random_start && !options.initial_units.empty()) {
    throw_input_error(ErrorCode::invalid_option, "{} cannot be combined with given initial units",
                      OptionReference{"init", "random"});
  }
  if ((options.bound || options.race) && !options.trains_threshold()) {
    throw_input_error(ErrorCode::invalid_option,
                      "{} requires a trained threshold, which {} disables",
                      OptionReference{options.bound ? "bound" : "race"},
                      options.fixed_threshold ? OptionReference{"fixed_threshold"}
                                              : OptionReference{"bias_input", "0"});
  }
}

Training train(const Matrix& features, const Labels& labels, const TrainingOptions& options,
               const Control& control) {
  validate_options(options);
  validate_initial_units(options.initial_units, 1, features.columns());
  const double timeout =
      control.deadline ? -get_seconds_since(*control.deadline) : options.default_seconds;
  return train_unit(LabeledMatrixView(features, labels), options, 0, timeout, control);
}

std::vector<Training> train(const Dataset& data, const TrainingOptions& options,
                            const Control& control) {
  validate_options(options);
  const std::size_t target_count = data.targets.size();
  validate_initial_units(options.initial_units, target_count, data.features.columns());
  Control pool_control = control;
  auto& thread_count = pool_control.threads;
  if (target_count == 1 || options.observer.on_update || options.observer.on_epoch)
    thread_count = 1;
  if (thread_count == 0) thread_count = std::max(std::thread::hardware_concurrency(), 1U);

  const auto deadline =
      control.deadline.value_or(*Control{}.within(options.default_seconds).deadline);
  std::vector<Training> results(target_count);
  parallel_for(pool_control, target_count, [&](std::size_t target_index) {
    // A run that does not terminate must leave time for the queued runs.
    const std::size_t remaining_rounds =
        (target_count - target_index + thread_count - 1) / thread_count;
    const bool has_shared_deadline = control.deadline || !options.max_epochs;
    const double total_seconds =
        has_shared_deadline ? -get_seconds_since(deadline) : options.default_seconds;
    const LabeledMatrixView view(data.features, data.targets[target_index].labels);
    const double timeout_seconds = total_seconds / static_cast<double>(remaining_rounds);
    results[target_index] = train_unit(view, options, target_index, timeout_seconds, control);
  });
  return results;
}

}  // namespace percert::inline perceptron_module
