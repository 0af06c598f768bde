#include "features/census/shift_order.hpp"

namespace percert::inline census_module {

ShiftOrder::ShiftOrder(std::size_t n)
    : input_count(n),
      full_mask((std::size_t{2} << n) - 1),
      prefix_counts(full_mask + 1),
      implied_points(full_mask + 1),
      implied_true_points(full_mask + 1) {
  static_assert(max_census_weights <= 11, "PackedPrefixCounts has eleven fields");
  for (std::size_t assignment = 0; assignment <= full_mask; ++assignment) {
    for (std::size_t k = 0; k <= n; ++k) {
      prefix_counts[assignment] |=
          static_cast<PackedPrefixCounts>(std::popcount(assignment >> (n - k))) << (60 - 6 * k);
    }
  }
  // A point that its own complement dominates cannot be true.
  std::vector<std::size_t> points;
  for (std::size_t point = 0; point <= full_mask / 2; ++point) {
    if (is_dominated_by(prefix_counts[point], prefix_counts[point ^ full_mask])) continue;
    free_points.insert(point);
    points.push_back(point);
  }
  for (const std::size_t branch_point : points) {
    for (const std::size_t decision : {branch_point, branch_point ^ full_mask}) {
      for (const std::size_t point : points) {
        if (is_dominated_by(prefix_counts[decision], prefix_counts[point]))
          implied_true_points[decision].insert(point);
        if (is_dominated_by(prefix_counts[decision], prefix_counts[point ^ full_mask]))
          implied_points[decision].insert(point);
      }
      implied_points[decision] |= implied_true_points[decision];
    }
  }
}

}  // namespace percert::inline census_module
