// The search tree whose leaves are the self-dual threshold classes of n + 1 inputs.
//
// A node is a stack of decisions with weights that satisfy them. It branches on the free point
// nearest to their hyperplane. The value that they give it needs no LP solve; the opposite value is
// a child with new weights or is pruned by an infeasibility certificate. With no free point left,
// the weights define a class, which differs from every other leaf where their paths diverge.
#pragma once

#include "features/census/self_dual_function.hpp"

namespace percert::inline census_module {

/// A subtree, identified by the decisions on the path to its root.
struct CensusSubtree {
  std::vector<BranchDecision> decisions;
  std::uint32_t preceding_pruned_count = 0;  ///< Above the roots, since the previous subtree.
};

using SubtreeVisitor = std::function<void(const CensusSubtree&)>;
using LeafVisitor = std::function<void(const SelfDualFunction&)>;

/// Visits subtrees that partition the leaves. They depend only on the number of inputs.
void for_each_subtree(const ShiftOrder& order, const SubtreeVisitor& visitor,
                      const Control& control);

/// Returns the number of pruned branches. Both functions throw Stopped at a limit.
std::uint64_t for_each_leaf(const ShiftOrder& order, const CensusSubtree& subtree,
                            const LeafVisitor& visitor, const Control& control);

}  // namespace percert::inline census_module
