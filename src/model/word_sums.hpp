// Compares a weighted sum with a limit on all 64 rows of a truth table word at once.
//
// Only the six lowest inputs vary within a word, so its sums are one base plus 64 fixed offsets.
// With the offsets sorted, the rows below a limit are a prefix, found by binary search.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "numeric/subset_sums.hpp"
#include "percert/core/numbers.hpp"

namespace percert::inline model_module {

/// Returns whether std::int64_t holds twice any signed sum of `values` and `threshold`.
inline bool can_sums_fit_int64(std::span<const Integer> values, const Integer& threshold) {
  Integer magnitude_sum = abs(threshold);
  for (const Integer& value : values) magnitude_sum += abs(value);
  return magnitude_sum < Integer(1) << 61;
}

/// `Number` is std::int64_t or Integer. Supports at most 30 weights.
template <class Number>
class TruthTableWordSums {
 public:
  explicit TruthTableWordSums(std::span<const Integer> weights) {
    const std::vector<Number> offsets = compute_subset_sums(weights, 0, 6);
    std::iota(bit_indices_.begin(), bit_indices_.end(), 0);
    std::ranges::stable_sort(bit_indices_, {}, [&](std::size_t i) { return offsets[i]; });
    for (std::size_t rank = 0; rank < 64; ++rank) {
      sorted_offsets_[rank] = offsets[bit_indices_[rank]];
      prefix_masks_[rank + 1] = prefix_masks_[rank] | std::uint64_t{1} << bit_indices_[rank];
    }
    for (std::size_t i = 0; i < base_sums_.size(); ++i)
      base_sums_[i] = compute_subset_sums(weights, 6 + 8 * i, 8);
  }

  /// Returns the sum in the first row of word `word_index`.
  Number get_base_sum(std::size_t word_index) const {
    return base_sums_[0][word_index % 256] + base_sums_[1][word_index / 256 % 256] +
           base_sums_[2][word_index / 65536];
  }

  const Number& get_min_offset() const { return sorted_offsets_[0]; }  ///< From the base sum.

  /// Returns the mask of the rows whose offset is below `limit`.
  std::uint64_t select_rows_below(const Number& limit) const {
    std::size_t rank = 0;
    for (std::size_t step = 32; step != 0; step /= 2) {
      rank += sorted_offsets_[rank + step - 1] < limit ? step : 0;
    }
    return prefix_masks_[rank + (sorted_offsets_[rank] < limit ? 1 : 0)];
  }

  /// Returns the bit index and offset of the minimum sum in `row_mask`, which must be nonzero.
  std::pair<std::size_t, const Number&> find_min_row(std::uint64_t row_mask) const {
    std::size_t rank = 0;
    for (std::size_t step = 32; step != 0; step /= 2) {
      rank += (prefix_masks_[rank + step] & row_mask) == 0 ? step : 0;
    }
    return {bit_indices_[rank], sorted_offsets_[rank]};
  }

 private:
  static std::vector<Number> compute_subset_sums(std::span<const Integer> weights,
                                                 std::size_t first_input, std::size_t input_count) {
    std::vector<Number> selected_weights(input_count);
    for (std::size_t bit = 0; bit < input_count && first_input + bit < weights.size(); ++bit) {
      selected_weights[bit] = Number(weights[first_input + bit]);
    }
    std::vector<Number> sums;
    fill_subset_sums<Number>(selected_weights, sums);
    return sums;
  }

  std::array<std::size_t, 64> bit_indices_{};
  std::array<Number, 64> sorted_offsets_{};
  std::array<std::uint64_t, 65> prefix_masks_{};
  std::array<std::vector<Number>, 3> base_sums_;
};

}  // namespace percert::inline model_module
