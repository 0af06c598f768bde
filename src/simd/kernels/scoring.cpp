#include "simd/scoring.hpp"

#include <algorithm>

#include "simd/kernels/integer_products.hpp"

HWY_BEFORE_NAMESPACE();
namespace percert::simd::HWY_NAMESPACE {
namespace {

template <class Word, class Weight, class Sum>
void score_rows(const IntegerRows<Word>& rows, const size_t* indices, size_t count,
                const Weight* weights, int64_t* scores) {
  const auto [words, stride, width] = rows;
  const auto get_row = [=](size_t i) { return words + (indices ? indices[i] : i) * stride; };
  size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    const FourScores<Sum> group_scores = score_four_rows<Sum>(
        {get_row(i), get_row(i + 1), get_row(i + 2), get_row(i + 3)}, weights, width);
    const Full128<int64_t> d;
    if constexpr (sizeof(Sum) == 8) {
      StoreU(group_scores.vectors[0], d, scores + i);
      StoreU(group_scores.vectors[1], d, scores + i + 2);
    } else {
      const Full64<int32_t> half;
      StoreU(PromoteTo(d, LowerHalf(half, group_scores.vectors[0])), d, scores + i);
      StoreU(PromoteTo(d, UpperHalf(half, group_scores.vectors[0])), d, scores + i + 2);
    }
  }
  for (; i < count; ++i) scores[i] = score_row<Sum>(get_row(i), weights, width);
}

/// -1 in the lanes of label 0, and 0 in the others.
template <class D>
HWY_INLINE Vec<D> load_sign_mask(D d, const uint8_t* labels) {
  return load_widened(d, labels) - Set(d, 1);
}

std::array<int64_t, 2> find_class_bounds(const int64_t* scores, const uint8_t* labels,
                                         size_t count) {
  constexpr int64_t infinity = int64_t{1} << 62;
  const ScalableTag<int64_t> d;
  std::array<int64_t, 2> bounds{-infinity, infinity};
  // A bound seldom changes, so the loop only tests for that, without a loop-carried dependency.
  constexpr size_t block_size = 16;
  for (size_t first = 0; first < count; first += block_size) {
    if (first + block_size <= count) {
      const auto maximum = Set(d, bounds[0]);
      const auto minimum = Set(d, bounds[1]);
      auto differences = Zero(d);
      PERCERT_UNROLL(8)
      for (size_t i = 0; i < block_size; i += lane_count<int64_t>) {
        const auto values = LoadU(d, scores + first + i);
        const auto is_negative = MaskFromVec(load_sign_mask(d, labels + first + i));
        differences = Or(differences, IfThenElse(is_negative, maximum - values, values - minimum));
      }
      if (get_sign_bits(differences) == 0) continue;
    }
    for (size_t i = first; i < std::min(count, first + block_size); ++i) {
      const int64_t is_positive = -int64_t{labels[i]};
      bounds[0] = std::max(bounds[0], (scores[i] & ~is_positive) | (-infinity & is_positive));
      bounds[1] = std::min(bounds[1], (scores[i] & is_positive) | (infinity & ~is_positive));
    }
  }
  return bounds;
}

size_t count_beyond_margin(const int64_t* scores, const uint8_t* labels, size_t count,
                           int64_t threshold, int64_t margin) {
  size_t total = 0;
  for_each_vector<int64_t>(count, [=, &total](auto d, size_t i) HWY_ATTR {
    const auto distances = LoadU(d, scores + i) - Set(d, threshold);
    total += CountTrue(d, apply_sign(distances, load_sign_mask(d, labels + i)) > Set(d, margin));
  });
  return total;
}

// Two columns are interleaved, so that one multiplication of 16-bit pairs adds both terms of a row.
// Interleaving works within 128-bit blocks: totals[v] holds rows 4v to 4v + 3 of each block of 16.
template <class Word>
void combine_columns(const Word* tiles, size_t width, size_t row_count, const uint32_t* columns,
                     const int16_t* factors, size_t term_count, int64_t* sums) {
  const ScalableTag<Word> d8;
  const ScalableTag<int16_t> d16;
  const ScalableTag<int32_t> d32;
  for (size_t first = 0; first < row_count; first += lane_count<Word>) {
    const size_t offset = first % column_tile_rows;
    const Word* const tile = tiles + (first - offset) * width + offset;
    // The hardware prefetcher cannot follow the selected columns, so the next tile's are requested.
    const Word* const next_tile =
        first + column_tile_rows < row_count ? tile + column_tile_rows * width : tile;
    Vector<int32_t> totals[4] = {Zero(d32), Zero(d32), Zero(d32), Zero(d32)};
    for (size_t k = 0; k < term_count; k += 2) {
      int32_t factor_pair = 0;
      std::memcpy(&factor_pair, factors + k, sizeof factor_pair);
      const auto weights = BitCast(d16, Set(d32, factor_pair));
      __builtin_prefetch(next_tile + size_t{columns[k]} * column_tile_rows);
      __builtin_prefetch(next_tile + size_t{columns[k + 1]} * column_tile_rows);
      const auto left = LoadU(d8, tile + size_t{columns[k]} * column_tile_rows);
      const auto right = LoadU(d8, tile + size_t{columns[k + 1]} * column_tile_rows);
      const Vector<Word> pairs[2] = {InterleaveLower(d8, left, right),
                                     InterleaveUpper(d8, left, right)};
      PERCERT_UNROLL(2)
      for (size_t half = 0; half < 2; ++half) {
        auto signs = Zero(d8);
        if constexpr (std::is_signed_v<Word>) signs = BroadcastSignBit(pairs[half]);
        totals[2 * half] += multiply_lanes<int32_t, int16_t>(
            BitCast(d16, InterleaveLower(d8, pairs[half], signs)), weights);
        totals[2 * half + 1] += multiply_lanes<int32_t, int16_t>(
            BitCast(d16, InterleaveUpper(d8, pairs[half], signs)), weights);
      }
    }
    PERCERT_UNROLL(4)
    for (size_t v = 0; v < 4; ++v) {
      int32_t lanes[lane_count<int32_t>];
      StoreU(totals[v], d32, lanes);
      for (size_t block = 0; block < lane_count<int32_t> / 4; ++block) {
        std::copy_n(lanes + 4 * block, 4, sums + first + 16 * block + 4 * v);
      }
    }
  }
}

template <class Word>
constexpr ColumnKernels<Word> column_kernels{combine_columns<Word>};
template <class Word, class Weight, class Sum>
constexpr ScoringKernels<Word, Weight, Sum> scoring_kernels{score_rows<Word, Weight, Sum>};
constexpr ClassScoreKernels class_score_kernels{find_class_bounds, count_beyond_margin};

}  // namespace
}  // namespace percert::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

PERCERT_EXPORT_KERNELS(scoring_kernels<int8_t, int16_t, int32_t>)
PERCERT_EXPORT_KERNELS(scoring_kernels<uint8_t, int16_t, int32_t>)
PERCERT_EXPORT_KERNELS(scoring_kernels<int16_t, int16_t, int32_t>)
PERCERT_EXPORT_KERNELS(scoring_kernels<int8_t, int32_t, int32_t>)
PERCERT_EXPORT_KERNELS(scoring_kernels<uint8_t, int32_t, int32_t>)
PERCERT_EXPORT_KERNELS(scoring_kernels<int16_t, int32_t, int32_t>)
PERCERT_EXPORT_KERNELS(scoring_kernels<int32_t, int32_t, int32_t>)
PERCERT_EXPORT_KERNELS(scoring_kernels<int32_t, int32_t, int64_t>)
PERCERT_EXPORT_KERNELS(scoring_kernels<int8_t, int64_t, int64_t>)
PERCERT_EXPORT_KERNELS(scoring_kernels<int16_t, int64_t, int64_t>)
PERCERT_EXPORT_KERNELS(scoring_kernels<int32_t, int64_t, int64_t>)
PERCERT_EXPORT_KERNELS(column_kernels<int8_t>)
PERCERT_EXPORT_KERNELS(column_kernels<uint8_t>)
PERCERT_EXPORT_KERNELS(class_score_kernels)
