/// @file
/// Backpropagation with momentum for sigmoid networks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "percert/hardening.hpp"

namespace percert::inline backprop_module {

/// Receives the total error of the initial weights, as epoch 0, and after each epoch.
using ErrorObserver = std::function<void(std::uint64_t epoch, double error)>;

/// Options of backprop(). Absent values get defaults that depend on the data.
struct BackpropOptions {
  /// The unit count of each hidden layer. The list may be empty.
  std::optional<std::vector<std::size_t>> hidden_widths = {};
  /// An update is momentum * previous update - rate * gradient of the error of one batch.
  std::optional<double> rate = {};
  double momentum = 0.9;                         ///< In [0, 1).
  std::uint64_t batch_size = 1;                  ///< Rows per update; capped at the row count.
  double target_error = 0.01;                    ///< Converge at this total error.
  std::optional<std::uint64_t> max_epochs = {};  ///< The epoch limit.
  /// Training stalls after this many epochs without a relative error reduction of 0.001.
  std::uint64_t max_stalled_epochs = 2000;
  bool escape = true;   ///< After a stall with a saturated output, add 0.1 to output derivatives.
  bool shuffle = true;  ///< Permute the rows in each epoch.
  bool scale = true;    ///< Train on standardized columns; the result takes unscaled features.
  std::uint64_t seed = 0;  ///< Seeds the initial weights and the permutations.
  /// A sigmoid network on unscaled features; replaces `hidden_widths` and the random weights.
  std::optional<Network> initial_network = {};
  bool harden = false;          ///< Convert the result to a threshold network.
  ErrorObserver observer = {};  ///< Progress callback; may be empty.
};

/// Why backpropagation terminated. No outcome implies anything about other weights.
enum class BackpropOutcome : std::uint8_t {
  converged,  ///< The total error reached `target_error`.
  stalled,    ///< `max_stalled_epochs` epochs made no progress.
  diverged,   ///< The error increased, or a weight overflowed.
  undecided,  ///< The epoch limit, the deadline or cancellation ended the run.
};

/// Returns the JSON value of `outcome`.
std::string_view to_string(BackpropOutcome outcome);

/// The epochs after a stall, which use an increased derivative at the output units.
struct SaturationEscape {
  std::uint64_t stall_epoch = 0;  ///< The epoch count at the stall.
  double stall_error = 0;         ///< The total error at the stall.
  std::uint64_t epochs = 0;       ///< The number of epochs after the stall.
  bool is_accepted = false;       ///< Whether the error decreased; otherwise the run is reverted.
};

/// The result of backprop().
struct Backprop {
  BackpropOptions options;  ///< With defaults resolved, without `initial_network` and `observer`.
  BackpropOutcome outcome = BackpropOutcome::undecided;  ///< Why the run terminated.
  bool overflowed = false;                 ///< Whether a weight overflowed in the next epoch.
  std::optional<StopReason> stopped;       ///< The limit that interrupted the computation.
  std::optional<SaturationEscape> escape;  ///< Set if the run continued after a stall.
  std::uint64_t epochs = 0;                ///< The completed epochs that produced `network`.
  double error = 0;                        ///< Half the sum of squared errors, in doubles.
  double initial_error = 0;                ///< The same error for the initial weights.
  Network network;                         ///< The trained sigmoid network.
  std::optional<Prediction> prediction;    ///< Rigorous output of `network`; absent after a limit.
  std::optional<Hardening> hardening;      ///< Set by `options.harden`; absent after a limit.

  /// Returns the hardened network if there is one, otherwise the sigmoid network.
  const Network& final_network() const { return hardening ? hardening->network : network; }
  /// Returns whether no limit was reached and every row's prediction is decided.
  bool is_complete() const {
    return outcome != BackpropOutcome::undecided && !stopped && prediction &&
           prediction->get_error_count();
  }
};

/// Throws InputError if an option is out of range.
void validate_options(const BackpropOptions& options);

/// Trains a sigmoid network; `labels` has one list per output. Throws InputError for invalid
/// arguments, and Stopped if a limit is reached before the end of the first epoch.
Backprop backprop(const Matrix& features, const std::vector<Labels>& labels,
                  const BackpropOptions& options = {}, const Control& control = {});

/// Trains a network with one output per target of `data`.
Backprop backprop(const Dataset& data, const BackpropOptions& options = {},
                  const Control& control = {});

/// Returns the network of `model`, reordered to the features and targets of `data`. Appends a
/// description of the matching to `notes`. Throws InputError on a mismatch.
Network make_initial_network(const Model& model, const Dataset& data,
                             std::vector<std::string>& notes);

}  // namespace percert::inline backprop_module
