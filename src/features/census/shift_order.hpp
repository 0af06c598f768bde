// The shift order: the values that one value of a regular self-dual function implies.
//
// The functions have n + 1 inputs in ascending order of desirability. A point is an input vector
// whose last bit is 0; self-duality determines the values at the other vectors. A true vector stays
// true when a 0 becomes 1 or a 1 moves to a more desirable input: that is, when for every k the
// number of ones among the k most desirable inputs does not decrease.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/limits.hpp"

namespace percert::inline census_module {

constexpr std::size_t max_census_weights = limits::census_inputs + 1;
constexpr std::size_t max_census_points = std::size_t{1} << limits::census_inputs;

/// A vector of n + 1 bits that is assigned true: a point, or the complement of a false point.
using BranchDecision = std::uint16_t;

struct HypercubePointSet {
  std::array<std::uint64_t, max_census_points / 64> words{};

  void insert(std::size_t point) { words[point / 64] |= std::uint64_t{1} << (point % 64); }
  HypercubePointSet subtract_points(const HypercubePointSet& other) const {
    HypercubePointSet difference;
    for (std::size_t i = 0; i < words.size(); ++i) difference.words[i] = words[i] & ~other.words[i];
    return difference;
  }
  HypercubePointSet& operator|=(const HypercubePointSet& other) {
    for (std::size_t i = 0; i < words.size(); ++i) words[i] |= other.words[i];
    return *this;
  }
  std::size_t count_points() const {
    std::size_t point_count = 0;
    for (const auto word : words) point_count += static_cast<std::size_t>(std::popcount(word));
    return point_count;
  }
};

/// The numbers of ones among the 1, 2, ... most desirable inputs, packed so that up to four values
/// can be added and all fields compared at once. The first field has four bits, the others six.
using PackedPrefixCounts = std::uint64_t;

/// Whether each count of `lower_counts` is at most that of `upper_counts`.
inline bool is_dominated_by(PackedPrefixCounts lower_counts, PackedPrefixCounts upper_counts) {
  constexpr std::uint64_t guard_bits = 0x8820820820820820;
  return ((upper_counts + guard_bits - lower_counts) & guard_bits) == guard_bits;
}

struct ShiftOrder {
  explicit ShiftOrder(std::size_t n);

  std::size_t input_count;
  std::size_t full_mask;
  HypercubePointSet free_points;  ///< The points that can take either value; others are false.
  /// For each decision: its prefix counts, the free points whose values it implies (including its
  /// own), and those of them that are true.
  std::vector<PackedPrefixCounts> prefix_counts;
  std::vector<HypercubePointSet> implied_points;
  std::vector<HypercubePointSet> implied_true_points;

  std::size_t get_word_count() const { return ((std::size_t{1} << input_count) + 63) / 64; }
  BranchDecision make_decision(std::size_t point, bool value) const {
    return static_cast<BranchDecision>(value ? point : point ^ full_mask);
  }
};

}  // namespace percert::inline census_module
