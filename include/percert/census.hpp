/// @file
/// Enumeration of all threshold functions of a few inputs; see docs/reference/census.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "percert/core/control.hpp"
#include "percert/core/numbers.hpp"
#include "percert/integer_weights.hpp"
#include "percert/io/input_source.hpp"
#include "percert/model/truth_table.hpp"

namespace percert::inline census_module {

/// An equivalence class of threshold functions under permutation and negation of inputs.
struct ThresholdClass {
  TruthTable table;  ///< The representative: monotone, with inputs in ascending desirability.
  /// `table` is true when weights . x > threshold. Minimal only if CensusOptions::minimize is set.
  std::vector<std::int64_t> weights;
  std::int64_t threshold = 0;        ///< The threshold for `weights`.
  std::uint64_t function_count = 0;  ///< The number of functions in the class.
};

/// One of `count` independent partitions of the search.
struct Shard {
  std::uint64_t index = 1;  ///< One-based index of this shard.
  std::uint64_t count = 1;  ///< The total number of shards.

  /// Memberwise equality.
  bool operator==(const Shard&) const = default;
};

/// Options of take_census().
struct CensusOptions {
  Shard shard = {};                       ///< The partition of the search to run.
  std::optional<Minimize> minimize = {};  ///< If set, minimizes the weights of each class.
  std::string checkpoint_path = {};       ///< The progress file; the census resumes if it exists.
  /// Called for each class, on the calling thread, in a fixed order. Excludes `checkpoint_path`.
  std::function<void(const ThresholdClass&)> visitor = {};
};

/// The counts of a census, or of a subset of its subtrees.
struct CensusCounts {
  Integer function_count;         ///< Threshold functions.
  Integer class_count;            ///< Classes under permutation and negation of inputs.
  Integer self_dual_class_count;  ///< Search leaves: self-dual classes of one more input.
  Integer pruned_branch_count;    ///< Branches that were proved infeasible.
  Integer max_objective;          ///< With `minimize`: the maximum of the minimal objectives.
  /// The lexicographically first hex table that attains `max_objective`; empty if there is none.
  std::string max_objective_table;

  /// Adds the counts of `other`, and keeps the larger `max_objective`.
  CensusCounts& operator+=(const CensusCounts& other);
  /// Memberwise equality.
  bool operator==(const CensusCounts&) const = default;
};

/// The result of a census, complete or partial.
struct Census {
  std::size_t input_count = 0;                ///< The number of inputs of the functions.
  Shard shard;                                ///< The shard that was run.
  std::optional<Minimize> minimize;           ///< The weight objective, if any.
  CensusCounts counts;                        ///< Totals over the completed subtrees.
  std::uint64_t subtree_count = 0;            ///< The number of search subtrees in the shard.
  std::uint64_t completed_subtree_count = 0;  ///< Equals `subtree_count` unless `stopped` is set.
  /// A digest of the partition into subtrees. Empty if a limit was reached before it was computed.
  std::string partition_digest;
  std::optional<StopReason> stopped;  ///< The limit that interrupted the census.
};

/// Counts the threshold functions of at most `input_count` inputs, including both constants. Throws
/// InputError for too many inputs, an invalid shard, or a mismatched checkpoint.
Census take_census(std::size_t input_count, const CensusOptions& options = {},
                   const Control& control = {});

/// Sums completed shards: checkpoints or JSON answers. Throws InputError unless `shard_files` are
/// exactly the shards of one census of `input_count` inputs, and Stopped at a limit.
Census merge_census(std::size_t input_count, const std::vector<InputSource>& shard_files,
                    const Control& control = {});

}  // namespace percert::inline census_module
