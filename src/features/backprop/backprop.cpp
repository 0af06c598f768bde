#include "percert/backprop.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "features/backprop/momentum_descent.hpp"
#include "features/prediction/hardening.hpp"
#include "model/evaluate.hpp"
#include "percert/training.hpp"
#include "support/message.hpp"
#include "support/splitmix.hpp"
#include "support/stop.hpp"

namespace percert::inline backprop_module {
namespace {

/// A saturated output has a derivative near 0, so a row that it misclassifies contributes almost no
/// gradient. If that stalls a run, training continues with a constant added to the output
/// derivatives (Fahlman's flat-spot elimination). Before the stall, the rule is unmodified.
struct BackpropEpochLoop {
  /// Sets the outcome and counters of the run, and returns its final weights.
  FloatWeights train_network() {
    constexpr double saturation_residual = 0.9;
    std::iota(row_order.begin(), row_order.end(), 0UZ);
    run.error = run.initial_error = optimizer.compute_total_error(control);
    if (observer) observer(0, run.error);
    run.outcome = run_until_termination();
    if (run.outcome == BackpropOutcome::stalled && run.options.escape &&
        optimizer.get_max_residual() > saturation_residual &&
        run.epochs != run.options.max_epochs) {
      escape_saturation();
    }
    return std::move(checkpoint_weights);
  }

  static constexpr double progress_ratio = 0.999;

  BackpropOutcome run_until_termination() {
    constexpr double divergence_ratio = 1.1;
    const BackpropOptions& options = run.options;
    double best_error = run.error;
    std::uint64_t best_epoch = run.epochs;
    while (run.error > options.target_error) {
      if (run.error < progress_ratio * best_error) {
        best_error = run.error;
        best_epoch = run.epochs;
      }
      if (run.epochs - best_epoch >= options.max_stalled_epochs) {
        const bool has_diverged = run.error > divergence_ratio * run.initial_error;
        return has_diverged ? BackpropOutcome::diverged : BackpropOutcome::stalled;
      }
      if (run.epochs == options.max_epochs) return BackpropOutcome::undecided;
      run.stopped = run_until_stopped([&] {
        control.throw_if_stopped(
            [&] { return fmt::format("epoch {}, error {:.4g}", run.epochs, run.error); });
        if (options.shuffle) random.fill_permutation(row_order);
        optimizer.run_epoch(row_order, control);
        run.overflowed = !are_weights_in_range(optimizer.get_weights());
        if (!run.overflowed) run.error = optimizer.compute_total_error(control);
      });
      if (run.stopped) return BackpropOutcome::undecided;
      if (run.overflowed) return BackpropOutcome::diverged;
      checkpoint_weights = optimizer.get_weights();
      ++run.epochs;
      if (observer) observer(run.epochs, run.error);
    }
    return BackpropOutcome::converged;
  }

  void escape_saturation() {
    constexpr double derivative_offset = 0.1;
    SaturationEscape& escape = run.escape.emplace(SaturationEscape{run.epochs, run.error});
    FloatWeights stall_weights = checkpoint_weights;
    optimizer.set_derivative_offset(derivative_offset);
    run.outcome = run_until_termination();
    escape.epochs = run.epochs - escape.stall_epoch;
    escape.is_accepted = run.outcome == BackpropOutcome::converged ||
                         run.error < progress_ratio * escape.stall_error;
    if (escape.is_accepted) return;
    run.outcome = run.stopped ? BackpropOutcome::undecided : BackpropOutcome::stalled;
    run.overflowed = false;
    run.epochs = escape.stall_epoch;
    run.error = escape.stall_error;
    checkpoint_weights = std::move(stall_weights);
  }

  MomentumDescent& optimizer;
  const ErrorObserver& observer;
  Backprop& run;
  const Control& control;
  std::vector<std::size_t> row_order;
  SplitMix random{run.options.seed};
  FloatWeights checkpoint_weights = optimizer.get_weights();  ///< After the last completed epoch.
};

/// If a limit stopped training, the evaluation gets a grace period of `grace_seconds`.
void evaluate_trained_network(const Matrix& features, const std::vector<Labels>& labels,
                              Backprop& run, const Control& control) {
  constexpr double grace_seconds = 0.5;
  Control unlimited_control;
  unlimited_control.threads = control.threads;
  const Control run_control = run.stopped ? unlimited_control.within(grace_seconds) : control;
  const auto stop_reason = run_until_stopped([&] {
    run.prediction = predict(run.network, features, labels, run_control);
    if (run.options.harden) {
      run.hardening =
          harden_with_prediction(run.network, features, labels, *run.prediction, run_control);
    }
  });
  if (!run.stopped) run.stopped = stop_reason;
}

}  // namespace

std::string_view to_string(BackpropOutcome outcome) {
  constexpr std::array names{"converged", "stalled", "diverged", "undecided"};
  return names.at(static_cast<std::size_t>(outcome));
}

void validate_options(const BackpropOptions& options) {
  const auto require_option = [](bool is_valid, const char* name, std::string_view range) {
    if (is_valid) return;
    throw_input_error(ErrorCode::invalid_option, "{} must be {}", OptionReference{name}, range);
  };
  require_option(!options.rate || (*options.rate > 0 && std::isfinite(*options.rate)), "rate",
                 "a positive, finite double");
  require_option(options.momentum >= 0 && options.momentum < 1, "momentum", "in [0, 1)");
  require_option(options.target_error >= 0 && std::isfinite(options.target_error), "target_error",
                 "a nonnegative, finite double");
  require_option(options.batch_size > 0, "batch_size", "at least 1");
  require_option(options.max_stalled_epochs > 0, "patience", "at least 1");
  if (!options.initial_network) return;
  validate_network(*options.initial_network);
  require_option(!options.hidden_widths, "hidden", "omitted if an initial network is given");
  require_option(options.initial_network->activation == Activation::sigmoid, "init",
                 "a sigmoid network");
}

Backprop backprop(const Matrix& features, const std::vector<Labels>& labels,
                  const BackpropOptions& options, const Control& control) {
  validate_options(options);
  if (features.rows() == 0 || labels.empty())
    throw_input_error(ErrorCode::missing_value, "backpropagation requires a row and an output");
  const std::optional<Network>& initial_network = options.initial_network;
  require_labels(labels, initial_network ? initial_network->get_output_count() : labels.size(),
                 features.rows());
  if (initial_network) require_matching_inputs(*initial_network, features);
  auto widths = options.hidden_widths.value_or(std::vector{std::max(16UZ, 2 * labels.size())});
  if (initial_network) {
    widths.resize(initial_network->layers.size() - 1);
    for (std::size_t k = 0; k < widths.size(); ++k) widths[k] = initial_network->layers[k].size();
  }
  Backprop run;
  run.options = options;
  run.options.initial_network.reset();
  run.options.observer = {};
  run.options.hidden_widths = widths;
  widths.push_back(labels.size());
  const WeightLayout layout(features.columns(), widths);
  const BackpropRows rows = make_backprop_rows(features, options.scale, control);

  const std::size_t batch_size = std::min<std::uint64_t>(options.batch_size, features.rows());
  // The gradient is summed over a batch, so the default rate decreases with `batch_size`.
  const double rate = options.rate.value_or(std::min(0.05, 1 / static_cast<double>(batch_size)));
  run.options.batch_size = batch_size;
  run.options.rate = rate;
  // A few seconds' worth of epochs. Unlike a time limit, this is reproducible across machines.
  const double epoch_limit = std::clamp(1e10 / estimate_forward_cost(layout, rows), 10.0, 1e5);
  run.options.max_epochs = options.max_epochs.value_or(static_cast<std::uint64_t>(epoch_limit));
  MomentumDescent optimizer(layout, rows, labels,
                            initial_network
                                ? to_scaled_weights(*initial_network, layout, rows, control)
                                : make_random_weights(layout, rows, labels, options.seed),
                            {rate, options.momentum, batch_size});
  BackpropEpochLoop loop{optimizer, options.observer, run, control, RowIndices(features.rows())};
  const FloatWeights weights = loop.train_network();
  if (run.stopped && run.epochs == 0) throw Stopped(*run.stopped);
  // The conversion of trained weights ignores the limits, so that they are never lost.
  Control final_control = run.epochs == 0 ? control : Control{};
  final_control.threads = control.threads;
  run.network = initial_network && run.epochs == 0
                    ? *initial_network
                    : to_unscaled_network(weights, layout, rows, final_control);
  evaluate_trained_network(features, labels, run, control);
  return run;
}

Backprop backprop(const Dataset& data, const BackpropOptions& options, const Control& control) {
  std::vector<Labels> labels;
  labels.reserve(data.targets.size());
  for (const Target& target : data.targets) labels.push_back(target.labels);
  return backprop(data.features, labels, options, control);
}

Network make_initial_network(const Model& model, const Dataset& data,
                             std::vector<std::string>& notes) {
  Network network = percert::bind_to_features(model, data, notes);
  Layer output_layer;
  for (const std::size_t output : match_model_outputs(model, data, notes))
    output_layer.push_back(network.layers.back()[output]);
  network.layers.back() = std::move(output_layer);
  return network;
}

}  // namespace percert::inline backprop_module
