// Enumerates the 2-asummable functions by the census search with a weaker pruning rule.
//
// Such a function is regular after negating and sorting its inputs, and is 2-asummable if and only
// if its self-dual extension is. There a 2-trade is four true vectors that sum to 2 in every
// coordinate. At most 2 k ones among the k most desirable inputs, for every k, suffice: shifting
// ones upward gives a trade. So only sums of decisions need checking. A stack with feasible weights
// has no trade; where the census would prune, this search continues until a trade appears.
#include <algorithm>

#include "features/census/self_dual_function.hpp"
#include "features/conjecture/function_space.hpp"

namespace percert::inline conjecture_module {
namespace {

class AsummableTreeSearch {
 public:
  using LeafCallback = std::function<bool(const SelfDualFunction&)>;  ///< False ends the search.

  /// If `random` is not null, points and values are tried in random order.
  AsummableTreeSearch(std::size_t input_count, SplitMix* random, const Control& control)
      : order_(input_count), random_(random), control_(control), cone_(input_count, control) {
    const auto full_mask = static_cast<BranchDecision>((2U << input_count) - 1);
    trade_bound_ = 2 * order_.prefix_counts[full_mask];
    // Every function is true at the vector 1010..., most desirable input first.
    decision_counts_.push_back(order_.prefix_counts[0xaaaaU >> (15 - input_count)]);
    cone_.find_weights(cone_.get_initial_basis(), root_solution_.basis, root_solution_.weights);
  }

  void run(LeafCallback on_leaf) {
    on_leaf_ = std::move(on_leaf);
    explore_node(order_.free_points, {}, &root_solution_);
  }

 private:
  struct LpSolution {
    ConeBasis basis;
    ConeWeights weights;
  };

  /// Returns whether the last decision and any three decisions, with repetition, form a trade.
  bool has_trade_with_last_decision() const {
    for (std::size_t b = decision_counts_.size(); b-- > 0;) {
      for (std::size_t c = b + 1; c-- > 0;) {
        const PackedPrefixCounts partial_sum =
            decision_counts_.back() + decision_counts_[b] + decision_counts_[c];
        if (!is_dominated_by(partial_sum, trade_bound_)) continue;
        for (std::size_t d = 0; d <= c; ++d) {
          if (is_dominated_by(partial_sum + decision_counts_[d], trade_bound_)) return true;
        }
      }
    }
    return false;
  }

  std::size_t select_point(const HypercubePointSet& free_points, std::size_t free_count) const {
    std::size_t skip_count = random_ != nullptr ? random_->draw_below(free_count) : free_count / 2;
    for (std::size_t word_index = 0;; ++word_index) {
      for (std::uint64_t free_bits = free_points.words[word_index]; free_bits != 0;
           free_bits &= free_bits - 1) {
        if (skip_count-- == 0)
          return 64 * word_index + static_cast<std::size_t>(std::countr_zero(free_bits));
      }
    }
  }

  /// `solution` is null once the weight constraints are infeasible.
  bool explore_node(const HypercubePointSet& free_points, const HypercubePointSet& true_points,
                    const LpSolution* solution) {
    if (node_count_++ % 256 == 0) control_.throw_if_stopped();
    const std::size_t free_count = free_points.count_points();
    if (free_count == 0) {
      return on_leaf_({order_.input_count, true_points, solution ? &solution->weights : nullptr});
    }
    const std::size_t point = select_point(free_points, free_count);
    const bool first_value = random_ != nullptr && random_->draw_below(2) == 0;
    for (const bool value : {first_value, !first_value}) {
      const BranchDecision decision = order_.make_decision(point, value);
      cone_.push_decision(decision);
      decision_counts_.push_back(order_.prefix_counts[decision]);
      LpSolution child_solution;
      const bool has_weights = solution && cone_.find_weights(solution->basis, child_solution.basis,
                                                              child_solution.weights);
      bool should_continue = true;
      if (has_weights || !has_trade_with_last_decision()) {
        HypercubePointSet child_true_points = true_points;
        child_true_points |= order_.implied_true_points[decision];
        should_continue = explore_node(free_points.subtract_points(order_.implied_points[decision]),
                                       child_true_points, has_weights ? &child_solution : nullptr);
      }
      decision_counts_.pop_back();
      cone_.truncate_rows(cone_.get_row_count() - 1);
      if (!should_continue) return false;
    }
    return true;
  }

  const ShiftOrder order_;
  SplitMix* random_;
  const Control& control_;
  WeightCone cone_;
  LpSolution root_solution_;
  PackedPrefixCounts trade_bound_;
  std::vector<PackedPrefixCounts> decision_counts_;
  LeafCallback on_leaf_;
  std::uint64_t node_count_ = 0;
};

}  // namespace

void enumerate_two_asummable(std::size_t input_count, const FunctionSink& sink,
                             const Control& control) {
  AsummableTreeSearch(input_count, nullptr, control).run([&](const SelfDualFunction& leaf) {
    leaf.for_each_class([&](ThresholdClass& threshold_class) {
      sink({std::move(threshold_class.table), leaf.is_threshold(), true});
    });
    return true;
  });
}

// Each descent emits one class from each of a few adjacent leaves. Non-threshold leaves are rare
// and are what distinguishes this family, so most threshold leaves are skipped.
void sample_two_asummable(std::size_t input_count, std::uint64_t sample_count, SplitMix& random,
                          const FunctionSink& sink, const Control& control) {
  constexpr std::uint64_t samples_per_descent = 8;
  constexpr std::size_t subsampling_factor = 16;
  AsummableTreeSearch search(input_count, &random, control);
  while (sample_count > 0) {
    search.run([&](const SelfDualFunction& leaf) {
      if (leaf.is_threshold() && random.draw_below(subsampling_factor) != 0) return true;
      std::size_t skip_count = random.draw_below(leaf.get_class_count());
      leaf.for_each_class([&](ThresholdClass& threshold_class) {
        if (skip_count-- == 0) sink({std::move(threshold_class.table), leaf.is_threshold(), true});
      });
      return --sample_count % samples_per_descent != 0;
    });
  }
}

}  // namespace percert::inline conjecture_module
