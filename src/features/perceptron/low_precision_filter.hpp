// Classifies most dense rows whose scores exceed 64 bits, in vector code.
//
// Entries are divided by 2^s and weights by 2^t, rounding down, so that their dot product fits in
// 61 bits. Each has an error below 1, so the product's error is below the sum of |entry| + |weight|
// + 1 over the columns. The product is then truncated by 32 bits and the offset by s + t + 32, each
// with an error below 1. A row is classified if the truncated score exceeds these errors.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "matrix/aligned_vector.hpp"
#include "numeric/integers.hpp"
#include "simd/perceptron.hpp"

namespace percert::inline perceptron_module {

class LowPrecisionFilter {
 public:
  static constexpr std::size_t max_width = 1 << 16;  ///< Wider rows leave too little precision.

  /// No entry has more than `entry_bits` bits, which is at most 40.
  LowPrecisionFilter(std::size_t row_count, std::size_t width, int entry_bits)
      : width_(width),
        stride_(round_up(width, pack_size)),
        entry_bits_(entry_bits),
        precision_bits_((61 - static_cast<int>(std::bit_width(width))) / 2),
        entry_shift_(entry_bits - precision_bits_),
        entries_(row_count * stride_),
        truncated_entries_(round_up(row_count, group_size) * width),
        truncated_offsets_(round_up(row_count, group_size)),
        scratch_(stride_) {}

  void set_entry(std::size_t row, std::size_t column, std::int64_t entry) {
    entries_[row * stride_ + column] = entry;
    truncated_entries_[(row / group_size * width_ + column) * group_size + row % group_size] =
        static_cast<std::int32_t>(entry_shift_ < 0 ? entry << -entry_shift_
                                                   : entry >> entry_shift_);
  }
  std::span<const std::int64_t> get_row(std::size_t row) const {
    return {entries_.data() + row * stride_, width_};
  }

  /// In later passes a row is correct if weights . row + offset >= `margin`, and misclassified if
  /// that is below -`margin`. `offsets` must outlive those passes.
  void reset_offsets(std::span<const Int128> offsets, Int128 margin) {
    offsets_ = offsets;
    margin_ = margin;
    weight_shift_ = -1;
  }

  /// Advances an unshuffled pass until it is finished or a row is uncertain. `weights` is
  /// zero-padded to a multiple of `pack_size`, and must stay below 2^62.
  void run_pass(std::span<std::int64_t> weights, simd::RowPass& pass) {
    while (!pass.is_finished()) {
      const std::uint64_t batch_size = std::min(pass.remaining_updates, rescale_weights(weights));
      const std::uint64_t deferred_updates = pass.remaining_updates - batch_size;
      pass.remaining_updates = batch_size;
      kernels_.run_pass({entries_.data(), stride_, width_, truncated_entries_.data(),
                         truncated_offsets_.data(), weight_shift_, error_bound_},
                        weights.data(), scratch_.data(), pass);
      const bool is_uncertain = !pass.is_finished();
      pass.remaining_updates += deferred_updates;
      if (is_uncertain) return;
    }
  }

 private:
  static constexpr std::size_t group_size = simd::filter_group_size;
  static constexpr std::uint64_t min_batch_size = 32;

  /// Increases t if necessary, and returns how many updates keep the truncated weights in range.
  std::uint64_t rescale_weights(std::span<const std::int64_t> weights) {
    const std::uint64_t max_weight =
        norm_kernels_.find_max_magnitude(weights.data(), weights.size());
    const int weight_bits = std::bit_width(max_weight + (min_batch_size << entry_bits_));
    const int required_shift = std::max(weight_bits - precision_bits_, 0);
    if (required_shift > weight_shift_) set_weight_shift(required_shift);
    return ((1UL << (weight_shift_ + precision_bits_)) - 1 - max_weight) >> entry_bits_;
  }

  void set_weight_shift(int shift) {
    weight_shift_ = shift;
    const int total_shift = entry_shift_ + shift + 32;
    // A truncated product is at most 2^29 in magnitude. So clamping an offset at 2^30 changes no
    // result for an error bound below 2^28, and no truncated score reaches 7 * 2^28.
    constexpr Int128 max_offset = 1 << 30;
    const Int128 product_error = Int128{width_} * ((std::int64_t{2} << precision_bits_) + 1);
    const Int128 error = (product_error >> 32) + (margin_ >> total_shift) + 4;
    error_bound_ = error < 1 << 28 ? static_cast<std::int32_t>(error) : 7 << 28;
    for (std::size_t row = 0; row < offsets_.size(); ++row) {
      truncated_offsets_[row] = static_cast<std::int32_t>(
          std::clamp(offsets_[row] >> total_shift, -max_offset, max_offset));
    }
  }

  const simd::FilterKernels& kernels_ = simd::get_kernels<simd::FilterKernels>();
  using NormKernels = simd::NormKernels<std::int64_t>;
  const NormKernels& norm_kernels_ = simd::get_kernels<NormKernels>();
  std::size_t width_;
  std::size_t stride_;
  int entry_bits_;
  int precision_bits_;
  /// s, which is negative for small entries, and t.
  int entry_shift_;
  int weight_shift_ = -1;
  std::int32_t error_bound_ = 0;
  std::span<const Int128> offsets_;
  Int128 margin_ = 0;
  AlignedVector<std::int64_t> entries_;
  AlignedVector<std::int32_t> truncated_entries_;
  AlignedVector<std::int32_t> truncated_offsets_;
  AlignedVector<std::int64_t> scratch_;
};

}  // namespace percert::inline perceptron_module
