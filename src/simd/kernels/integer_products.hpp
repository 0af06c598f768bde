// Dot products of integer rows with one vector of weights. Four rows share each load of the weights
// and one transposing reduction, which is most of the work for a short row.
#pragma once

#include "simd/kernels/highway.hpp"

HWY_BEFORE_NAMESPACE();
namespace percert::simd::HWY_NAMESPACE {

/// The 64-bit products of the low 32 bits of each 64-bit lane, taken as signed.
template <class V>
HWY_INLINE auto multiply_low_halves(V left, V right) {
  const Repartition<int32_t, DFromV<V>> d32;
  return MulEven(BitCast(d32, left), BitCast(d32, right));
}

/// Moves each odd 32-bit lane to the even lane below it.
template <class V>
HWY_INLINE V shift_odd_lanes_down(V values) {
  const DFromV<V> d;
  return BitCast(d, ShiftRight<32>(BitCast(Repartition<uint64_t, decltype(d)>(), values)));
}

/// Products of the lanes of `Weight`, added in pairs if the lanes of `Sum` are twice as wide.
template <class Sum, class Weight>
HWY_INLINE Vector<Sum> multiply_lanes(Vector<Weight> words, Vector<Weight> weights) {
  const ScalableTag<Sum> d;
  if constexpr (sizeof(Weight) == 2) {
    auto second = Zero(d);
    const auto first = ReorderWidenMulAccumulate(d, words, weights, Zero(d), second);
    return RearrangeToOddPlusEven(first, second);
  } else if constexpr (sizeof(Sum) == 4) {
    return words * weights;
  } else if constexpr (sizeof(Weight) == 4) {
    return MulEven(words, weights) +
           MulEven(shift_odd_lanes_down(words), shift_odd_lanes_down(weights));
  } else {
    // Words have 32 bits. A weight is its signed low half plus 2^32 times `high`.
    const auto high = shift_odd_lanes_down(weights + Set(d, int64_t{1} << 31));
    return multiply_low_halves(words, weights) + ShiftLeft<32>(multiply_low_halves(words, high));
  }
}

/// Four rows that are read side by side defeat the hardware prefetcher. So the step that reads
/// `Bytes` of each, from column `j`, prefetches its share of the rows that follow in memory.
template <size_t Bytes, size_t Count, class Word>
HWY_INLINE void prefetch_next_rows(const Word* const (&rows)[Count], size_t width, size_t j) {
  if (Count == 1) return;
  constexpr size_t distance = 2048;
  const auto address = reinterpret_cast<std::uintptr_t>(rows[Count - 1]) +
                       (width + Count * j) * sizeof(Word) + distance;
  PERCERT_UNROLL(4)
  for (size_t offset = 0; offset < Count * Bytes; offset += 64) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may be past the end of the array.
    __builtin_prefetch(reinterpret_cast<const void*>(address + offset));
  }
}

/// The lanes of sums[r] add up to rows[r] . weights.
template <class Sum, size_t Count, class Word, class Weight>
HWY_INLINE void accumulate_products(const Word* const (&rows)[Count], const Weight* weights,
                                    size_t width, Vector<Sum> (&sums)[Count]) {
  const ScalableTag<Weight> d;
  PERCERT_UNROLL(4)
  for (size_t r = 0; r < Count; ++r) sums[r] = Zero(ScalableTag<Sum>());
  size_t j = 0;
#if HWY_TARGET == HWY_AVX2
  if constexpr (sizeof(Word) == 1 && sizeof(Weight) == 2) {
    // Widening across the halves of a vector is slow on AMD's processors. So bytes are widened
    // within each half, and the weights are loaded in the order that results.
    const ScalableTag<Word> d8;
    const Half<decltype(d)> half;
    for (; j + 16 < width; j += 32) {
      prefetch_next_rows<32>(rows, width, j);
      const auto low = Combine(d, LoadU(half, weights + j + 16), LoadU(half, weights + j));
      const auto high = Combine(d, LoadU(half, weights + j + 24), LoadU(half, weights + j + 8));
      PERCERT_UNROLL(4)
      for (size_t r = 0; r < Count; ++r) {
        const auto bytes = LoadU(d8, rows[r] + j);
        auto signs = Zero(d8);
        if constexpr (std::is_signed_v<Word>) signs = BroadcastSignBit(bytes);
        sums[r] += multiply_lanes<Sum, Weight>(BitCast(d, InterleaveLower(d8, bytes, signs)), low) +
                   multiply_lanes<Sum, Weight>(BitCast(d, InterleaveUpper(d8, bytes, signs)), high);
      }
    }
  }
#endif
  for (; j < width; j += lane_count<Weight>) {
    prefetch_next_rows<lane_count<Weight> * sizeof(Word)>(rows, width, j);
    const auto factors = LoadU(d, weights + j);
    PERCERT_UNROLL(4)
    for (size_t r = 0; r < Count; ++r) {
      sums[r] += multiply_lanes<Sum, Weight>(load_widened(d, rows[r] + j), factors);
    }
  }
}

template <class Sum, class Word, class Weight>
HWY_INLINE Sum score_row(const Word* row, const Weight* weights, size_t width) {
  Vector<Sum> sums[1];
  accumulate_products<Sum>({row}, weights, width, sums);
  return sum_lanes(sums[0]);
}

template <class V>
HWY_INLINE V add_interleaved(V left, V right) {
  const DFromV<V> d;
  return InterleaveLower(d, left, right) + InterleaveUpper(d, left, right);
}

/// The scores of four rows, in 128-bit vectors.
template <class Sum>
struct FourScores {
  using Tag = Full128<Sum>;
  static constexpr size_t step = 16 / sizeof(Sum);
  Vec<Tag> vectors[4 / step];
};

template <class Sum, class Word, class Weight>
HWY_INLINE FourScores<Sum> score_four_rows(const Word* const (&rows)[4], const Weight* weights,
                                           size_t width) {
  Vector<Sum> sums[4];
  accumulate_products<Sum>(rows, weights, width, sums);
  const auto first = add_interleaved(sums[0], sums[1]);
  const auto second = add_interleaved(sums[2], sums[3]);
  if constexpr (sizeof(Sum) == 8) {
    return {{fold_to_128_bits(first), fold_to_128_bits(second)}};
  } else {
    const ScalableTag<Sum> d;
    const ScalableTag<int64_t> d64;
    const auto low = InterleaveLower(d64, BitCast(d64, first), BitCast(d64, second));
    const auto high = InterleaveUpper(d64, BitCast(d64, first), BitCast(d64, second));
    return {{fold_to_128_bits(BitCast(d, low) + BitCast(d, high))}};
  }
}

}  // namespace percert::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
