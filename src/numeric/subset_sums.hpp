// The sums of all subsets of a few numbers.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace percert::inline numeric_module {

/// Sets sums[x] to the sum of the `weights` whose bit is 1 in x.
template <class Number>
void fill_subset_sums(std::span<const Number> weights, std::vector<Number>& sums) {
  sums.resize(std::size_t{1} << weights.size());
  std::size_t filled_count = 1;
  for (const Number& source_weight : weights) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a copy cannot alias the sums.
    const Number weight = source_weight;
    Number* const lower_half = sums.data();
    Number* const upper_half = lower_half + filled_count;
    for (std::size_t x = 0; x < filled_count; ++x) upper_half[x] = lower_half[x] + weight;
    filled_count *= 2;
  }
}

}  // namespace percert::inline numeric_module
