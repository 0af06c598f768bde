// The dynamic programming step of Nemhauser and Ullmann (1969) for knapsack problems.
#pragma once

#include <vector>

namespace percert::inline numeric_module {

/// Sets `next_front` to the undominated points among `front` and its image under `add_item`. A
/// front ascends in both `cost` and `profit`, so this is a merge.
template <class Point>
void extend_pareto_front(const std::vector<Point>& front, std::vector<Point>& next_front,
                         const auto& add_item) {
  next_front.clear();
  const auto merge_point = [&](const Point& point) {
    if (!next_front.empty() && point.profit <= next_front.back().profit) return;
    if (!next_front.empty() && point.cost == next_front.back().cost) next_front.pop_back();
    next_front.push_back(point);
  };
  auto next_point = front.begin();
  for (const Point& point : front) {
    const Point new_point = add_item(point);
    while (next_point != front.end() && next_point->cost <= new_point.cost)
      merge_point(*next_point++);
    merge_point(new_point);
  }
  std::for_each(next_point, front.end(), merge_point);
}

}  // namespace percert::inline numeric_module
