/// @file
/// ADALINE: the Widrow-Hoff delta rule, with exact stability, limit and least-squares optimum.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "percert/core/control.hpp"
#include "percert/model/dataset.hpp"
#include "percert/model/unit.hpp"

namespace percert::inline adaline_module {

/// The number type of a training run.
enum class AdalineArithmetic : std::uint8_t {
  exact,     ///< Rationals.
  floating,  ///< Doubles.
};

/// Why a training run terminated.
enum class AdalineOutcome : std::uint8_t {
  finished,           ///< All `max_epochs` epochs ran.
  settled,            ///< The last epoch changed no weight, so the weights are a fixed point.
  diverged,           ///< The next epoch overflowed the range of doubles.
  number_size_limit,  ///< The next epoch would exceed the digit limit of exact numbers.
  stopped,            ///< The Control's deadline or cancellation flag stopped the run.
};

/// Returns "exact" or "float".
std::string_view to_string(AdalineArithmetic arithmetic);
/// Returns the JSON value of `outcome`; `number_size_limit` and `stopped` are both "undecided".
std::string_view to_string(AdalineOutcome outcome);

/// The output weights . x - threshold, evaluated exactly. Class labels count as -1 and +1.
struct LinearFit {
  Unit unit;                               ///< The weights and the threshold.
  Rational squared_error;                  ///< Half the sum of squared residuals.
  std::optional<std::size_t> error_count;  ///< Misclassified rows; absent for a numeric target.

  /// Memberwise equality.
  bool operator==(const LinearFit&) const = default;
};

/// Callbacks that run on the calling thread, one target after another. Either may be empty.
/// `target_index` and `row` are zero-based indices, and `epoch` counts from 1.
struct AdalineObserver {
  /// Called after each row's update; never called in batch mode.
  std::function<void(std::size_t target_index, std::uint64_t epoch, std::size_t row, const Unit&)>
      on_row;
  /// Called after each epoch.
  std::function<void(std::size_t target_index, std::uint64_t epoch, const LinearFit&)> on_epoch;
};

/// Options of adaline().
struct AdalineOptions {
  /// The positive learning rate. The default, 1 / sum of |(x, -1)|^2 rounded down, is stable.
  std::optional<Rational> rate = {};
  bool batch = false;  ///< One update per epoch, with the gradient summed over all rows.
  bool bias = true;    ///< Train the threshold; otherwise it is 0.
  std::optional<std::uint64_t> max_epochs = {};  ///< Default: 10 to 10,000, by data size.
  /// Default: exact if `max_epochs` keeps the numbers small, or if doubles cannot hold the data.
  std::optional<AdalineArithmetic> arithmetic = {};
  std::vector<Unit> initial_units = {};  ///< One per target, one for all, or none for zero weights.
  bool run_only = false;                 ///< Skip the stability test, the optimum and the limit.
  AdalineObserver observer = {};         ///< Progress callbacks.
};

/// Throws InputError if an option is out of range.
void validate_options(const AdalineOptions& options);

/// An interval that contains 2 / (largest eigenvalue of X^T X).
struct RateBoundInterval {
  Rational lower;  ///< Inclusive lower endpoint.
  Rational upper;  ///< Inclusive upper endpoint.
};

/// The result for one target.
struct AdalineResult {
  AdalineOutcome outcome = AdalineOutcome::stopped;  ///< Why the run terminated.
  std::uint64_t epochs = 0;                          ///< The number of completed epochs.
  LinearFit final_fit;               ///< The weights after the last completed epoch.
  std::optional<LinearFit> optimum;  ///< Minimum-norm least squares; threshold in the norm.
  std::optional<bool> separable;     ///< Of the rows; set only if `optimum` misclassifies one.
  std::optional<LinearFit> limit;    ///< The limit of the end-of-epoch weights at a stable rate.
};

/// A result of the exact analysis.
enum class AdalineQuantity : std::uint8_t {
  stable,       ///< AdalineReport::stable.
  batch_bound,  ///< AdalineReport::batch_bound.
  optimum,      ///< AdalineResult::optimum.
  limit,        ///< AdalineResult::limit.
};

/// Returns the JSON key of `quantity`.
std::string_view to_string(AdalineQuantity quantity);

/// A result that was not computed because it exceeds a size limit.
struct OmittedResult {
  AdalineQuantity key;  ///< The omitted result.
  std::string reason;   ///< The exceeded limit, as a message.
};

/// The results for all targets.
struct AdalineReport {
  AdalineOptions options;  ///< With the defaults of `rate`, `max_epochs` and `arithmetic` resolved.
  std::optional<bool> stable;  ///< Whether training converges for all initial weights and targets.
  /// Batch mode is stable exactly at the rates below this bound. Absent if all rows are zero.
  std::optional<RateBoundInterval> batch_bound;
  std::vector<AdalineResult> results;          ///< One result per target.
  std::vector<OmittedResult> omitted_results;  ///< The results that exceed a size limit.
  /// The limit that interrupted the computation. All members that are set remain valid.
  std::optional<StopReason> stopped;
};

/// Trains one linear unit per target of `data`. Throws InputError if `options` is inconsistent or
/// does not match `data`, and Stopped if a limit is reached during the first pass over the rows.
AdalineReport adaline(const Dataset& data, const AdalineOptions& options = {},
                      const Control& control = {});

/// Trains one linear unit on numeric `targets`, one per row of `features`.
AdalineReport adaline(const Matrix& features, const std::vector<Rational>& targets,
                      const AdalineOptions& options = {}, const Control& control = {});

}  // namespace percert::inline adaline_module
