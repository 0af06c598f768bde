#include "simd/bit_sets.hpp"

#include "simd/kernels/highway.hpp"

HWY_BEFORE_NAMESPACE();
namespace percert::simd::HWY_NAMESPACE {
namespace {

constexpr size_t vectors_per_slice = BitSlice::word_count / lane_count<uint64_t>;

HWY_INLINE Vector<uint64_t> load_slice(const BitSlice& slice, size_t vector) {
  return Load(ScalableTag<uint64_t>(), slice.words.data() + vector * lane_count<uint64_t>);
}

HWY_INLINE void store_slice(Vector<uint64_t> bits, BitSlice& slice, size_t vector) {
  Store(bits, ScalableTag<uint64_t>(), slice.words.data() + vector * lane_count<uint64_t>);
}

/// Adds up the column with full adders, leaves the carries at its start, and returns their number.
HWY_INLINE size_t compute_carries(BitSlice* column, size_t height) {
  Vector<uint64_t> sums[vectors_per_slice];
  PERCERT_UNROLL(4)
  for (size_t v = 0; v < vectors_per_slice; ++v) {
    store_slice(Zero(ScalableTag<uint64_t>()), column[height], v);
    sums[v] = load_slice(column[0], v);
  }
  for (size_t pair = 0; pair < height / 2; ++pair) {
    PERCERT_UNROLL(4)
    for (size_t v = 0; v < vectors_per_slice; ++v) {
      const auto first = load_slice(column[2 * pair + 1], v);
      const auto second = load_slice(column[2 * pair + 2], v);
      store_slice((first & second) | ((first ^ second) & sums[v]), column[pair], v);
      sums[v] = sums[v] ^ (first ^ second);
    }
  }
  return height / 2;
}

void evaluate_adder_trees(const AdderTrees& shared_trees, BitSlice* signals, size_t first_output,
                          BitSlice* column) {
  const ScalableTag<uint64_t> d;
  auto [addend, column_size, column_counts, gate_count] = shared_trees;
  for (size_t gate = 0; gate < gate_count; ++gate) {
    size_t height = 0;
    for (size_t remaining = column_counts[gate]; remaining != 0; --remaining) {
      height = compute_carries(column, height);
      for (const uint32_t* const end = addend + *column_size++; addend != end; ++addend, ++height) {
        const auto negation = Set(d, 0 - uint64_t{*addend % 2});
        const BitSlice& signal = signals[*addend / 2];
        PERCERT_UNROLL(4)
        for (size_t v = 0; v < vectors_per_slice; ++v) {
          store_slice(load_slice(signal, v) ^ negation, column[height], v);
        }
      }
    }
    for (size_t v = 0; v < vectors_per_slice; ++v) {
      auto fires = Zero(d);
      for (size_t i = 0; i < height; ++i) fires = fires | load_slice(column[i], v);
      store_slice(fires, signals[first_output + gate], v);
    }
  }
}

size_t count_common_bits(const uint64_t* left, const uint64_t* right, uint64_t flip,
                         size_t word_count) {
  const ScalableTag<uint64_t> d;
  auto counts = Zero(d);
  size_t i = 0;
  for (; i + lane_count<uint64_t> <= word_count; i += lane_count<uint64_t>) {
    const auto common = LoadU(d, left + i) & (LoadU(d, right + i) ^ Set(d, flip));
    counts += SumsOf8(PopulationCount(BitCast(ScalableTag<uint8_t>(), common)));
  }
  size_t total = sum_lanes(counts);
  for (; i < word_count; ++i) total += std::popcount(left[i] & (right[i] ^ flip));
  return total;
}

constexpr BitSetKernels bit_set_kernels{evaluate_adder_trees, count_common_bits};

}  // namespace
}  // namespace percert::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

PERCERT_EXPORT_KERNELS(bit_set_kernels)
