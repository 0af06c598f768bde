#include "features/census/search_tree.hpp"

#include <cstdlib>
#include <limits>
#include <stdexcept>
#include <utility>

#include "simd/census.hpp"

namespace percert::inline census_module {
namespace {

/// For each point, the sum of the weights of its ones minus that of its zeros.
struct PointScores {
  alignas(64) std::array<std::int32_t, max_census_points> values;
  HypercubePointSet positive_points;
};

void score_points(const ShiftOrder& order, const ConeWeights& weights, PointScores& scores) {
  simd::get_kernels<simd::CensusKernels>().score_points(
      weights, order.get_word_count(), scores.values.data(), scores.positive_points.words.data());
  if (order.input_count < 6) {
    scores.positive_points.words[0] &= (std::uint64_t{1} << (1U << order.input_count)) - 1;
  }
}

class CensusTreeSearch {
 public:
  using LeafCallback = std::function<void(const PointScores&, const ConeWeights&)>;

  /// A node with at most `leaf_size` free points is treated as a leaf.
  CensusTreeSearch(const ShiftOrder& order, std::size_t leaf_size, const Control& control)
      : order_(order), leaf_size_(leaf_size), control_(control) {}

  void run(const std::vector<BranchDecision>& decisions, LeafCallback on_leaf) {
    on_leaf_ = std::move(on_leaf);
    HypercubePointSet free_points = order_.free_points;
    for (const BranchDecision decision : decisions) {
      push_decision(decision);
      free_points = free_points.subtract_points(order_.implied_points[decision]);
    }
    ConeBasis basis;
    ConeWeights weights;
    if (!cone_.find_weights(cone_.get_initial_basis(), basis, weights)) {
      throw std::logic_error("a census subtree has infeasible decisions");
    }
    explore_node(free_points, basis, weights);
  }

  const std::vector<BranchDecision>& get_path() const { return path_; }
  std::uint64_t take_pruned_count() { return std::exchange(pruned_count_, 0); }

 private:
  void push_decision(BranchDecision decision) {
    cone_.push_decision(decision);
    path_.push_back(decision);
  }

  void backtrack_to(std::size_t depth) {
    cone_.truncate_rows(cone_.get_row_count() - (path_.size() - depth));
    path_.resize(depth);
  }

  std::optional<std::size_t> select_branch_point(const HypercubePointSet& free_points,
                                                 const PointScores& scores) const {
    std::uint64_t min_key = std::numeric_limits<std::uint64_t>::max();
    std::size_t free_count = 0;
    for (std::size_t word_index = 0; word_index < order_.get_word_count(); ++word_index) {
      for (auto free_bits = free_points.words[word_index]; free_bits != 0;
           free_bits &= free_bits - 1, ++free_count) {
        const auto point = 64 * word_index + static_cast<std::size_t>(std::countr_zero(free_bits));
        const auto distance = static_cast<std::uint64_t>(std::abs(scores.values[point]));
        min_key = std::min(min_key, distance * max_census_points + point);
      }
    }
    return free_count > leaf_size_ ? std::optional(min_key % max_census_points) : std::nullopt;
  }

  /// Does not pop the decisions that it pushes for this node.
  void explore_node(HypercubePointSet free_points, const ConeBasis& basis,
                    const ConeWeights& weights) {
    if (node_count_++ % 256 == 0) control_.throw_if_stopped();
    PointScores scores;
    score_points(order_, weights, scores);
    ConeBasis sibling_basis;
    ConeWeights sibling_weights;
    while (const auto point = select_branch_point(free_points, scores)) {
      const bool value = scores.values[*point] > 0;
      const BranchDecision satisfied_decision = order_.make_decision(*point, value);
      const BranchDecision flipped_decision = order_.make_decision(*point, !value);
      const std::size_t depth = path_.size();
      push_decision(flipped_decision);
      const bool is_opposite_feasible = cone_.find_weights(basis, sibling_basis, sibling_weights);
      if (is_opposite_feasible) {
        const auto& implied_points = order_.implied_points[flipped_decision];
        explore_node(free_points.subtract_points(implied_points), sibling_basis, sibling_weights);
      }
      backtrack_to(depth);
      // If the opposite branch is infeasible, the constraints already imply this decision.
      if (is_opposite_feasible) push_decision(satisfied_decision);
      pruned_count_ += is_opposite_feasible ? 0 : 1;
      free_points = free_points.subtract_points(order_.implied_points[satisfied_decision]);
    }
    on_leaf_(scores, weights);
  }

  const ShiftOrder& order_;
  std::size_t leaf_size_;
  const Control& control_;
  WeightCone cone_{order_.input_count, control_};
  LeafCallback on_leaf_;
  std::vector<BranchDecision> path_;
  std::uint64_t pruned_count_ = 0;
  std::uint64_t node_count_ = 0;
};

}  // namespace

void for_each_subtree(const ShiftOrder& order, const SubtreeVisitor& visitor,
                      const Control& control) {
  // These limits give enough subtrees to balance shards, at a low enumeration cost.
  constexpr std::array<std::size_t, max_census_weights> free_point_limits{0, 0, 0,  0,  0,  0,
                                                                          1, 5, 15, 30, 110};
  CensusTreeSearch search(order, free_point_limits[order.input_count], control);
  search.run({}, [&](const PointScores&, const ConeWeights&) {
    visitor({search.get_path(), static_cast<std::uint32_t>(search.take_pruned_count())});
  });
}

std::uint64_t for_each_leaf(const ShiftOrder& order, const CensusSubtree& subtree,
                            const LeafVisitor& visitor, const Control& control) {
  CensusTreeSearch search(order, 0, control);
  search.run(subtree.decisions, [&](const PointScores& scores, const ConeWeights& weights) {
    visitor(SelfDualFunction(order.input_count, scores.positive_points, &weights));
  });
  return subtree.preceding_pruned_count + search.take_pruned_count();
}

}  // namespace percert::inline census_module
