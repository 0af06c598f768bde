/// @file
/// Incremental separability: row insertion and removal, sliding windows and separable prefixes.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "percert/separability.hpp"

namespace percert::inline incremental_module {

/// A sample whose verdict is maintained by warm starts. Row ids count from 0 in insertion order.
class ChangingSample {
 public:
  /// Creates an empty sample. Throws InputError if `options` select Z3, a maximum margin or ties.
  explicit ChangingSample(std::size_t column_count, const SeparabilityOptions& options = {});
  ChangingSample(ChangingSample&&) noexcept;             ///< Move constructor.
  ChangingSample& operator=(ChangingSample&&) noexcept;  ///< Move assignment.
  ~ChangingSample();

  /// Inserts `row` and returns its id. Throws InputError unless `row` has one value per column.
  std::size_t add(std::vector<Rational> row, bool is_positive);
  /// Removes a row. Throws InputError if no row has this `id`.
  void remove(std::size_t id);

  /// Enqueues `rows` for add_queued(), which is faster than add() for many rows. If `rows` and the
  /// sample differ in column count, the narrower one is padded with zeros.
  void queue(const Matrix& rows, const Labels& labels, const Control& control = {});
  /// Inserts the next queued row and returns its id. Throws InputError if the queue is empty.
  std::size_t add_queued();

  /// Returns the verified result for the current rows, valid until the next call. A conflict lists
  /// row ids, and weights are not reduced. At a limit it is undecided, and a later call resumes.
  const Separability& decide(const Control& control = {});
  /// Returns a counter that increases whenever decide() produces a new separator or conflict.
  std::size_t get_revision() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Options of SlidingWindow.
struct WindowOptions {
  std::size_t window_size = 1;  ///< Most recent rows per window; the first windows hold fewer.
  SeparabilityOptions separability = {};  ///< Options for deciding each window.
  bool keep_proofs = false;  ///< Store the proof of every window, which a certificate requires.
};

/// A window whose verdict differs from that of the previous one. The empty window is separable.
struct WindowChange {
  std::size_t row;                         ///< Input row number of the window's last row.
  Verdict verdict;                         ///< The new verdict.
  std::vector<std::size_t> conflict_rows;  ///< Input row numbers of the conflict, if any.
};

/// Consecutive windows that share one proof. A segment starts after the previous one.
struct WindowSegment {
  std::size_t last_row;  ///< Index of the last row of the segment's last window.
  Separability proof;    ///< The separator or conflict of every window in the segment.
};

/// The state of a SlidingWindow.
struct WindowReport {
  WindowOptions options;                   ///< The options in use.
  std::size_t row_count = 0;               ///< Number of rows processed.
  Verdict verdict = Verdict::separable;    ///< Verdict of the last window.
  std::size_t change_count = 0;            ///< Number of verdict changes.
  std::vector<WindowChange> changes = {};  ///< Verdict changes; empty if a listener received them.
  std::vector<WindowSegment> segments = {};  ///< The proofs, if WindowOptions::keep_proofs is set.
  std::optional<StopReason> stopped = {};    ///< The limit that was reached, if any.
};

/// Tracks the separability of the most recent rows of a sequence.
class SlidingWindow {
 public:
  /// Callback for each verdict change.
  using Listener = std::function<void(const WindowChange&)>;

  /// Throws InputError as ChangingSample does, and if the window size is 0.
  explicit SlidingWindow(const WindowOptions& options, Listener listener = {});

  /// Slides the window over `rows`. After a limit the report is undecided and further rows are
  /// ignored. Throws InputError unless `rows` has exactly one target.
  void add_rows(const Dataset& rows, const Control& control = {});
  /// Returns the report for the rows processed so far.
  const WindowReport& get_report() const { return report_; }

 private:
  void record_result(const Separability& result);

  ChangingSample sample_;
  Listener listener_;
  WindowReport report_;
  std::deque<std::size_t> row_numbers_;  ///< Input row numbers of the current window.
  std::size_t revision_ = 0;
};

/// The longest separable prefix of a sample.
struct SeparablePrefix {
  /// Index of the first row that makes the prefix non-separable, if there is one.
  std::optional<std::size_t> first_breaking_row;
  std::size_t separable_row_count = 0;  ///< Length of the longest prefix known to be separable.
  Separability prefix_result;           ///< The separator of that prefix.
  Separability full_result;             ///< For all rows, with the earliest-ending conflict found.
  std::optional<StopReason> stopped;    ///< The limit that was reached, if any.
};

/// Finds the shortest non-separable prefix. Throws InputError as decide_separability does, and if
/// `options` select a maximum margin.
SeparablePrefix find_breaking_row(const Matrix& features, const Labels& labels,
                                  const SeparabilityOptions& options = {},
                                  const Control& control = {});
/// Returns one result per target of `data`.
std::vector<SeparablePrefix> find_breaking_row(const Dataset& data,
                                               const SeparabilityOptions& options = {},
                                               const Control& control = {});

}  // namespace percert::inline incremental_module
