/// @file
/// Counterexample search over small data sets; see docs/reference/sample-search.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "percert/search_verdict.hpp"
#include "percert/training.hpp"

namespace percert::inline sample_search_module {

/// A labeled data set stored as exact values.
struct SmallSample {
  std::vector<std::vector<Rational>> rows;  ///< The feature values of each row.
  Labels labels;                            ///< The class of each row, 0 or 1.

  /// Returns the number of features.
  std::size_t get_column_count() const { return rows.empty() ? 0 : rows.front().size(); }
  /// Returns `rows` as a matrix.
  Matrix features() const { return Matrix(rows); }
  /// Formats the sample as CSV with the columns x1, x2, ... and y.
  std::string csv() const;

  /// Memberwise equality.
  bool operator==(const SmallSample&) const = default;
};

/// Copies the rows and one target's labels. Throws InputError unless that target has classes.
SmallSample small_sample(const Dataset& data, std::size_t target_index = 0);

/// A predicate; nullopt means undecided. It runs on the calling thread, and may throw Stopped.
using SampleConjecture = std::function<std::optional<bool>(const SmallSample&)>;

/// All samples within the given dimensions whose cells are among `values`. Samples are ordered by
/// row count, then column count, then their most complex cell. Values p/q are ordered by the height
/// |p| + q, then by q, then positive first.
struct SampleSpace {
  std::vector<Rational> values = {0, 1};  ///< The grid of cell values.
  std::size_t max_rows = 4;               ///< The maximum row count.
  std::size_t max_columns = 1;            ///< The maximum column count.
  std::size_t min_rows = 1;               ///< The minimum row count.
  std::size_t min_columns = 1;            ///< The minimum column count.
  bool both_classes = false;              ///< Whether to exclude single-class samples.
};

/// Returns the integers in [`low`, `high`]. Throws InputError if they exceed the grid size limit.
std::vector<Rational> integer_grid(std::int64_t low, std::int64_t high);

/// Describes `space`, such as "samples of 1 to 4 rows and 1 column over {0, 1}".
std::string to_string(const SampleSpace& space);

/// Options of refute_on_samples().
struct SampleSearchOptions {
  std::uint64_t samples_in_order = 1'000'000;  ///< The maximum number enumerated in size order.
  std::uint64_t random_samples = 100'000;      ///< The number drawn at random afterwards.
  std::uint64_t seed = 0;                      ///< The seed for random samples.
  /// If false, the caller guarantees invariance under row permutation, and one order is evaluated.
  bool row_order_matters = true;
};

/// The result of refute_on_samples().
struct SampleRefutation {
  SearchVerdict verdict = SearchVerdict::undecided;  ///< The outcome.
  SmallSample counterexample;  ///< A member of the space; valid if `verdict` is `refuted`.
  bool smallest = false;  ///< Whether the conjecture holds for every smaller sample of the space.
  std::uint64_t sample_count = 0;       ///< The number of samples evaluated, excluding shrinking.
  std::uint64_t undecided_samples = 0;  ///< The number of those that were undecided.
  std::optional<StopReason> stopped;    ///< The limit that ended the search or the shrinking.
};

/// Searches `space` for a counterexample. One that is found at random is shrunk within `space`.
/// Throws InputError if `space` is empty or exceeds the limits.
SampleRefutation refute_on_samples(const SampleConjecture& conjecture, const SampleSpace& space,
                                   const SampleSearchOptions& options = {},
                                   const Control& control = {});

/// The result of shrink().
struct ShrunkSample {
  SmallSample sample;  ///< The reduced counterexample.
  /// The limit that interrupted shrinking. If unset, no single row or column can be removed.
  std::optional<StopReason> stopped;
};

/// Removes rows and columns and simplifies values while `conjecture` stays false. Throws InputError
/// unless it is false on `counterexample`, and Stopped if a limit is reached before that is known.
ShrunkSample shrink(SmallSample counterexample, const SampleConjecture& conjecture,
                    const Control& control = {});

/// The required behavior of a run from zero weights with a trained threshold. Exactly one of
/// `updates` and `period` must be set.
struct TrainingGoal {
  std::optional<std::uint64_t> updates = {};  ///< Converge, after at least this many updates.
  std::optional<std::uint64_t> period = {};  ///< Minimal period of a cycle begun by `latest_start`.
  std::uint64_t latest_start = 16;           ///< The maximum start epoch of the cycle.
  TieRule ties = TieRule::negative;          ///< The tie rule of training.
};

/// The result of find_smallest_sample(). Unless `stopped` is set, Z3 has proved that no smaller
/// sample of the space meets the goal or, without `sample`, that none does.
struct SymbolicSearch {
  std::optional<SmallSample> sample;  ///< A sample that meets the goal.
  Training run;                       ///< The training run on `sample` that confirms the goal.
  std::optional<StopReason> stopped;  ///< The limit that interrupted the search.
};

/// Finds the smallest sample in `space` that meets `goal`, using Z3. Throws InputError if either is
/// invalid or exceeds the limits.
SymbolicSearch find_smallest_sample(const TrainingGoal& goal, const SampleSpace& space,
                                    const Control& control = {});

}  // namespace percert::inline sample_search_module
