/// @file
/// Rosenblatt's perceptron algorithm in exact arithmetic, with cycle detection.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "percert/io/model_file.hpp"
#include "percert/separability.hpp"

namespace percert::inline perceptron_module {

/// The classification of a row whose score equals the threshold.
enum class TieRule : std::uint8_t {
  negative,  ///< The output is 0.
  mistake,   ///< The row is misclassified, whatever its label.
};
/// Why a training run terminated.
enum class Outcome : std::uint8_t {
  converged,  ///< An epoch made no update.
  cycled,     ///< The weights repeated, so the run never converges.
  stopped,    ///< The error count fell below `stop_error`.
  undecided,  ///< A TrainingLimit was reached.
};
/// The limit that ended an undecided run.
enum class TrainingLimit : std::uint8_t {
  max_epochs,    ///< TrainingOptions::max_epochs.
  default_time,  ///< TrainingOptions::default_seconds.
  time_limit,    ///< The deadline of the Control.
  cancelled,     ///< The cancellation flag of the Control.
};

/// Returns the JSON value of `ties`.
std::string_view to_string(TieRule ties);
/// Returns the JSON value of `outcome`.
std::string_view to_string(Outcome outcome);
/// Returns the JSON value of `limit`.
std::string_view to_string(TrainingLimit limit);

/// The state of a run after an update or an epoch.
struct TrainingStep {
  std::size_t target_index = 0;      ///< The index into Dataset::targets.
  std::uint64_t epoch = 0;           ///< The epoch number, from 1.
  std::uint64_t updates = 0;         ///< Updates since the start of the run.
  std::uint64_t epoch_mistakes = 0;  ///< The number of updates in this epoch.
  Unit unit;                         ///< The current weights and threshold.
};

/// Callbacks for exactly the epochs that the result counts. They run in order on the calling
/// thread, one target after another. Each may be empty.
struct TrainingObserver {
  /// Called after each update; `row` is the index of the misclassified row.
  std::function<void(const TrainingStep&, std::size_t row)> on_update;
  /// Called after each epoch; the step's unit misclassifies `error_count` rows.
  std::function<void(const TrainingStep&, std::size_t error_count)> on_epoch;
  /// If set and `on_update` is empty, `on_epoch` is skipped for most epochs for which this returns
  /// false. The last epoch is always reported.
  std::function<bool(std::uint64_t epoch)> is_epoch_requested = {};
};

/// Options of train().
struct TrainingOptions {
  TieRule ties = TieRule::negative;  ///< The rule for a score equal to the threshold.
  Rational rate = 1;                 ///< The learning rate; must be positive.
  Rational bias_input = 1;  ///< Nonnegative. An update moves the threshold by rate * bias_input^2.
  std::optional<Rational> fixed_threshold = {};  ///< If set, the threshold, which is not trained.

  /// One unit per target, or one for all. If empty, the initial weights are zero or random.
  std::vector<Unit> initial_units = {};
  bool random_start = false;  ///< Draw the initial weights from the multiples of 0.001 in [-1, 1].
  bool shuffle = false;       ///< Permute the rows in each epoch; disables cycle detection.
  std::uint64_t seed = 0;     ///< The seed for `random_start` and `shuffle`.

  std::uint64_t stop_error = 0;  ///< Stop after an epoch that ends with fewer misclassified rows.
  std::optional<std::uint64_t> max_epochs = {};  ///< The epoch limit.
  double default_seconds = 10;  ///< The time limit if there is no `max_epochs` and no deadline.

  bool bound = false;              ///< Always compute a forecast, with time for the maximum margin.
  bool race = false;               ///< Compare with enumeration and the separability solver.
  TrainingObserver observer = {};  ///< Progress callbacks.

  /// Returns whether updates change the threshold.
  bool trains_threshold() const { return !fixed_threshold && bias_input != 0; }
};

/// Throws InputError if an option is out of range or two options conflict.
void validate_options(const TrainingOptions& options);

/// Returns one initial unit per target from the single-layer `model`, matched by feature and class
/// names. Appends a description of the matching to `notes`. Throws InputError on a mismatch.
std::vector<Unit> make_initial_units(const Model& model, const Dataset& data,
                                     std::vector<std::string>& notes);

/// Returns the index of the output of `model` for each target of `data`, or throws InputError.
std::vector<std::size_t> match_model_outputs(const Model& model, const Dataset& data,
                                             std::vector<std::string>& notes);

/// The number of updates that one row causes in one period of a cycle.
struct RowUpdateCount {
  std::size_t row;      ///< The row index.
  std::uint64_t count;  ///< The number of updates.

  /// Memberwise equality.
  bool operator==(const RowUpdateCount&) const = default;
};

/// Epochs `start_epoch` and `start_epoch + period` begin with the same weights.
struct Cycle {
  std::uint64_t start_epoch = 0;            ///< The first epoch of the cycle, from 1.
  std::uint64_t period = 0;                 ///< The minimal period, in epochs.
  std::vector<RowUpdateCount> row_updates;  ///< For one period, in ascending row order.

  /// Memberwise equality.
  bool operator==(const Cycle&) const = default;
};

/// Novikoff's bound on the total number of updates, for the rows (x, -bias_input).
struct UpdateBound {
  Integer updates;             ///< The bound.
  Rational radius_squared;     ///< The maximum squared row norm.
  Rational margin_squared;     ///< The squared geometric margin of the separator.
  bool is_max_margin = false;  ///< A maximal margin minimizes the bound from zero weights.
};

/// The separability solver's prediction: the run converges within `bound`, or never.
struct ConvergenceForecast {
  Verdict verdict = Verdict::undecided;  ///< Whether the rows are separable.
  std::optional<UpdateBound> bound;      ///< Set if separable, unless a limit was reached.
  Conflict conflict;                     ///< The infeasibility certificate, if not separable.
};

/// A comparison of training with two other methods of finding weights.
struct SolverComparison {
  double training_seconds = 0;  ///< The wall-clock time of training.

  /// The number of integer vectors (weights, threshold) enumerated, in ascending L1 norm.
  /// Enumeration is skipped if the rows are known to be inseparable.
  std::uint64_t vectors_tried = 0;
  std::uint64_t rows_tested = 0;      ///< The enumeration's row evaluations.
  std::uint64_t l1_norm_reached = 0;  ///< The L1 norm of the last enumerated vector.
  std::optional<Unit> min_norm_unit;  ///< A separator of minimal L1 norm, if one was found.
  double enumeration_seconds = 0;     ///< The wall-clock time of enumeration.

  Separability separability;        ///< The result of the separability solver.
  double separability_seconds = 0;  ///< Its wall-clock time.
};

/// The termination status and counters of a run.
struct TrainingTermination {
  Outcome outcome = Outcome::undecided;  ///< Why the run terminated.
  std::uint64_t epochs = 0;   ///< Includes a final update-free epoch; a cycle ends when it repeats.
  std::uint64_t updates = 0;  ///< The total number of updates.
  std::size_t errors = 0;     ///< The rows that the final weights misclassify.
  std::optional<Cycle> cycle;                    ///< Set if `outcome` is cycled.
  std::optional<TrainingLimit> exhausted_limit;  ///< Set if `outcome` is undecided.
};

/// The result of train() for one target.
struct Training : TrainingTermination {
  Unit initial_unit;  ///< The initial weights and threshold.
  Unit unit;          ///< The final weights and threshold.
  Conflict conflict;  ///< Of the cycle's rows; empty with a fixed threshold or after a limit.
  /// Set if the threshold was trained, and the run is undecided or `options.bound` is true.
  std::optional<ConvergenceForecast> forecast;
  std::optional<SolverComparison> comparison;  ///< Set if `options.race` is true.
};

/// Trains one unit. Throws InputError if `options` is inconsistent or does not match `features`.
Training train(const Matrix& features, const Labels& labels, const TrainingOptions& options = {},
               const Control& control = {});

/// Trains one unit per target of `data`. The time limit is divided evenly among the runs.
std::vector<Training> train(const Dataset& data, const TrainingOptions& options = {},
                            const Control& control = {});

/// Runs and their options, for Answer and explain().
struct TrainingReport {
  TrainingOptions options;        ///< The options of all runs.
  std::vector<Training> results;  ///< One result per target.
  bool replay = false;  ///< Whether the certificate includes the run, for the checker to replay.
  std::optional<Network> frozen_layers = {};  ///< The features' source; see apply_frozen_layers().
};

}  // namespace percert::inline perceptron_module
