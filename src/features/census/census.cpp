// Subtree p of the search tree belongs to shard p mod K. Subtrees complete in any order but are
// merged in index order, so a checkpoint needs only the number of completed subtrees.
#include "percert/census.hpp"

#include <filesystem>
#include <map>
#include <mutex>

#include "features/census/checkpoint.hpp"
#include "features/census/search_tree.hpp"
#include "support/message.hpp"
#include "support/parallel.hpp"
#include "support/stop.hpp"
#include "support/utf8.hpp"

namespace percert::inline census_module {
namespace {

void validate_census_options(std::size_t input_count, const CensusOptions& options) {
  if (input_count > limits::census_inputs) {
    throw_input_error(ErrorCode::limit_exceeded, "too many inputs for a census; the limit is {}",
                      limits::census_inputs);
  }
  if (options.shard.index - 1 >= options.shard.count) {
    throw_input_error(ErrorCode::invalid_option, "{}: the index {} is not between 1 and {}",
                      OptionReference{"shard"}, options.shard.index, options.shard.count);
  }
  if (options.visitor && !options.checkpoint_path.empty()) {
    throw_input_error(ErrorCode::invalid_option,
                      "{} cannot be combined with listing the classes; use {} instead",
                      OptionReference{"resume"}, OptionReference{"shard"});
  }
}

/// Processes the leaves of one subtree: counts classes, minimizes weights and calls the visitor.
class SubtreeAccumulator {
 public:
  /// Without a visitor, classes whose objective must be below `max_objective` are not minimized.
  SubtreeAccumulator(const CensusOptions& options, Integer max_objective, const Control& control)
      : options_(options), max_objective_(std::move(max_objective)), control_(control) {}

  void add_leaf(const SelfDualFunction& leaf) {
    counts_.function_count += leaf.get_function_count();
    class_count_ += leaf.get_class_count();
    ++leaf_count_;
    if (!options_.minimize) {
      if (!options_.visitor) return;
      control_.throw_if_stopped();
      return leaf.for_each_class(options_.visitor);
    }
    // The leaf's weights minus one realize each of its classes, so they bound their objectives.
    if (!options_.visitor && minimize_weights(leaf.to_truth_table()).objective < max_objective_)
      return;
    leaf.for_each_class([&](auto& member) { pending_classes_.push_back(std::move(member)); });
    constexpr std::size_t batch_size = 4096;
    if (!options_.visitor || pending_classes_.size() >= batch_size) minimize_pending_classes();
  }

  CensusCounts finalize_counts(std::uint64_t pruned_branch_count) {
    minimize_pending_classes();
    counts_.class_count = class_count_;
    counts_.self_dual_class_count = leaf_count_;
    counts_.pruned_branch_count = pruned_branch_count;
    return counts_;
  }

 private:
  IntegerWeights minimize_weights(const TruthTable& table) const {
    control_.throw_if_stopped();
    IntegerWeights result =
        least_weights(table, {.minimize = options_.minimize.value_or(Minimize::sum)}, control_);
    if (result.stopped) throw Stopped(*result.stopped);
    if (!result.is_optimal()) throw std::logic_error("no minimal weights: hex:" + table.hex());
    return result;
  }

  void minimize_pending_classes() {
    std::vector<IntegerWeights> results(pending_classes_.size());
    parallel_for(control_, results.size(),
                 [&](std::size_t i) { results[i] = minimize_weights(pending_classes_[i].table); });
    for (std::size_t i = 0; i < results.size(); ++i) {
      ThresholdClass& threshold_class = pending_classes_[i];
      if (results[i].objective >= max_objective_) {
        max_objective_ = results[i].objective;
        counts_ += {0, 0, 0, 0, results[i].objective, threshold_class.table.hex()};
      }
      for (std::size_t j = 0; j < threshold_class.weights.size(); ++j) {
        threshold_class.weights[j] = results[i].weights[j].convert_to<std::int64_t>();
      }
      threshold_class.threshold = results[i].threshold.convert_to<std::int64_t>();
      if (options_.visitor) options_.visitor(threshold_class);
    }
    pending_classes_.clear();
  }

  const CensusOptions& options_;
  Integer max_objective_;
  const Control& control_;
  CensusCounts counts_;
  std::uint64_t class_count_ = 0;
  std::uint64_t leaf_count_ = 0;
  std::vector<ThresholdClass> pending_classes_;
};

class CensusRunner {
 public:
  CensusRunner(std::size_t input_count, const CensusOptions& options, const Control& control)
      : options_(options), control_(control), shift_order_(input_count) {
    census_.input_count = input_count;
    census_.shard = options.shard;
    census_.minimize = options.minimize;
  }

  Census run() {
    const auto stop_reason = run_until_stopped([&] {
      read_checkpoint();
      partition_search();
      save_checkpoint();
      const std::size_t completed_count = census_.completed_subtree_count;
      const auto process_subtree = [&](std::size_t i) {
        merge_subtree_counts(completed_count + i, count_subtree(subtrees_[completed_count + i]));
      };
      Control worker_control = control_;
      if (options_.visitor) worker_control.threads = 1;
      parallel_for(worker_control, subtrees_.size() - completed_count, process_subtree);
    });
    if (!is_census_complete(census_)) census_.stopped = stop_reason;
    save_checkpoint();
    return census_;
  }

 private:
  void read_checkpoint() {
    std::error_code ignored_error;
    if (!std::filesystem::exists(options_.checkpoint_path, ignored_error)) return;
    census_ = read_census(census_.input_count, options_.checkpoint_path, control_);
    if (census_.minimize != options_.minimize) throw_mismatch_error(OptionReference{"minimize"});
    if (census_.shard != options_.shard) {
      throw_mismatch_error(format_message("{}: {}/{}", OptionReference{"shard"},
                                          census_.shard.index, census_.shard.count));
    }
  }

  [[noreturn]] void throw_mismatch_error(const Message& field) const {
    throw_input_error(ErrorCode::input_mismatch, "{}: the checkpoint has a different {}",
                      escape_unprintable(options_.checkpoint_path), field);
  }

  void partition_search() {
    Fnv1aDigest digest;
    std::uint64_t subtree_index = 0;
    std::vector<CensusSubtree> subtrees;
    const auto record_subtree = [&](const CensusSubtree& subtree) {
      for (const BranchDecision decision : subtree.decisions) digest.add_value(decision);
      digest.add_value(subtree.decisions.size());
      if (subtree_index++ % census_.shard.count == census_.shard.index - 1)
        subtrees.push_back(subtree);
    };
    for_each_subtree(shift_order_, record_subtree, control_);
    if (!census_.partition_digest.empty() &&
        (census_.partition_digest != digest.to_hex() || census_.subtree_count != subtrees.size())) {
      throw_mismatch_error("search partition; it was written by another version of percert");
    }
    census_.partition_digest = digest.to_hex();
    census_.subtree_count = subtrees.size();
    subtrees_ = std::move(subtrees);
  }

  CensusCounts count_subtree(const CensusSubtree& subtree) {
    SubtreeAccumulator accumulator(options_, get_max_objective(), control_);
    const auto add_leaf = [&](const SelfDualFunction& leaf) { accumulator.add_leaf(leaf); };
    return accumulator.finalize_counts(for_each_leaf(shift_order_, subtree, add_leaf, control_));
  }

  Integer get_max_objective() {
    const std::lock_guard lock(mutex_);
    return census_.counts.max_objective;
  }

  void merge_subtree_counts(std::size_t subtree_index, CensusCounts counts) {
    const std::lock_guard lock(mutex_);
    pending_counts_.emplace(subtree_index, std::move(counts));
    while (const auto next_entry = pending_counts_.extract(census_.completed_subtree_count)) {
      census_.counts += next_entry.mapped();
      ++census_.completed_subtree_count;
    }
    if (Control::Clock::now() >= next_checkpoint_time_) save_checkpoint();
    control_.throw_if_stopped([&] {
      return fmt::format("subtree {} of {}, {} classes", census_.completed_subtree_count,
                         census_.subtree_count, to_string(census_.counts.class_count));
    });
  }

  void save_checkpoint() {
    if (!options_.checkpoint_path.empty() && !census_.partition_digest.empty()) {
      write_census(census_, options_.checkpoint_path);
    }
    next_checkpoint_time_ = Control::Clock::now() + std::chrono::seconds(1);
  }

  const CensusOptions& options_;
  const Control& control_;
  const ShiftOrder shift_order_;
  std::vector<CensusSubtree> subtrees_;

  std::mutex mutex_;
  Census census_;
  std::map<std::size_t, CensusCounts> pending_counts_;
  Control::Clock::time_point next_checkpoint_time_;
};

}  // namespace

CensusCounts& CensusCounts::operator+=(const CensusCounts& other) {
  function_count += other.function_count;
  class_count += other.class_count;
  self_dual_class_count += other.self_dual_class_count;
  pruned_branch_count += other.pruned_branch_count;
  const bool is_larger =
      max_objective_table.empty() || other.max_objective > max_objective ||
      (other.max_objective == max_objective && other.max_objective_table < max_objective_table);
  if (is_larger && !other.max_objective_table.empty()) {
    max_objective = other.max_objective;
    max_objective_table = other.max_objective_table;
  }
  return *this;
}

Census take_census(std::size_t input_count, const CensusOptions& options, const Control& control) {
  validate_census_options(input_count, options);
  return CensusRunner(input_count, options, control).run();
}

}  // namespace percert::inline census_module
