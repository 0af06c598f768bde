#include "simd/table_cells.hpp"

#include "simd/kernels/highway.hpp"

HWY_BEFORE_NAMESPACE();
namespace percert::simd::HWY_NAMESPACE {
namespace {

template <class D>
HWY_INLINE Vec<D> load_cells(D d, const char* cells, size_t index) {
  const auto* const bytes = reinterpret_cast<const uint8_t*>(cells + index * sizeof(TFromD<D>));
  return BitCast(d, LoadU(Repartition<uint8_t, D>(), bytes));
}

/// For doubles that are integers below 2^51 in magnitude.
template <class V>
HWY_INLINE auto convert_to_words(V values) {
  const RebindToSigned<DFromV<V>> d64;
  const V constant = Set(DFromV<V>(), rounding_constant);
  return BitCast(d64, values + constant) - BitCast(d64, constant);
}

template <class Cell>
uint64_t load_integers(const char* cells, size_t count, int64_t* words) {
  auto vector_bits = Zero(ScalableTag<int64_t>());
  uint64_t bits = 0;
  for_each_vector<int64_t>(count, [&, cells, words](auto d, size_t i) HWY_ATTR {
    auto values = widen_lanes(d, load_cells(Rebind<Cell, decltype(d)>(), cells, i));
    StoreU(values, d, words + i);
    if constexpr (sizeof(Cell) == 8) {
      if constexpr (std::is_signed_v<Cell>) values = values ^ BroadcastSignBit(values);
      if constexpr (MaxLanes(decltype(d)()) == 1) {
        bits |= static_cast<uint64_t>(GetLane(values));
      } else {
        vector_bits = vector_bits | values;
      }
    }
  });
  return bits | or_lanes(vector_bits);
}

uint64_t find_character(const char* text, char character) {
  const ScalableTag<uint8_t> d;
  uint64_t matches = 0;
  PERCERT_UNROLL(4)
  for (size_t i = 0; i < text_window_bytes; i += lane_count<uint8_t>) {
    matches |= get_mask_bits(d, load_cells(d, text, i) == Set(d, static_cast<uint8_t>(character)))
               << i;
  }
  return matches;
}

void load_booleans(const char* cells, size_t count, int64_t* words) {
  for_each_vector<int64_t>(count, [=](auto d, size_t i) HWY_ATTR {
    const Rebind<uint8_t, decltype(d)> d8;
    StoreU(widen_lanes(d, Min(load_cells(d8, cells, i), Set(d8, 1))), d, words + i);
  });
}

template <class Float>
bool load_integral_cells(const char* cells, size_t count, int64_t* words) {
  constexpr double bound = std::is_same_v<Float, float> ? 0x1p24 : 0x1p51;
  size_t integer_count = 0;
  for_each_vector<double>(count, [=, &integer_count](auto d, size_t i) HWY_ATTR {
    const auto values = widen_lanes(d, load_cells(Rebind<Float, decltype(d)>(), cells, i));
    StoreU(convert_to_words(values), RebindToSigned<decltype(d)>(), words + i);
    integer_count +=
        CountTrue(d, And(round_to_integer(values) == values, Abs(values) < Set(d, bound)));
  });
  return integer_count == count;
}

void load_short_decimals(const char* cells, size_t count, int64_t* words, uint8_t* decimal_places) {
  for_each_vector<double>(count, [=](auto d, size_t i) HWY_ATTR {
    const RebindToSigned<decltype(d)> d64;
    const auto values = load_cells(d, cells, i);
    auto digits = round_to_integer(values * Set(d, 1e7));
    const auto is_short =
        RebindMask(d64, And(digits / Set(d, 1e7) == values, Abs(digits) < Set(d, 1e15)));
    auto place_counts = Set(d64, 7);
    PERCERT_UNROLL(3)
    for (int zero_count = 4; zero_count != 0; zero_count /= 2) {
      const double power = zero_count == 4 ? 1e4 : zero_count == 2 ? 1e2 : 1e1;
      const auto quotients = round_to_integer(digits * Set(d, 1 / power));
      const auto divides = quotients * Set(d, power) == digits;
      place_counts -= IfThenElseZero(RebindMask(d64, divides), Set(d64, zero_count));
      digits = IfThenElse(divides, quotients, digits);
    }
    StoreU(IfThenElseZero(is_short, convert_to_words(digits)), d64, words + i);
    store_truncated(IfThenElse(is_short, place_counts, Set(d64, unconverted_cell)), d64,
                    decimal_places + i);
  });
}

template <class Cell>
constexpr IntegerCellKernels<Cell> integer_cell_kernels{load_integers<Cell>};
constexpr TableCellKernels table_cell_kernels{find_character, load_booleans,
                                              load_integral_cells<float>,
                                              load_integral_cells<double>, load_short_decimals};

}  // namespace
}  // namespace percert::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

PERCERT_EXPORT_KERNELS(integer_cell_kernels<int8_t>)
PERCERT_EXPORT_KERNELS(integer_cell_kernels<int16_t>)
PERCERT_EXPORT_KERNELS(integer_cell_kernels<int32_t>)
PERCERT_EXPORT_KERNELS(integer_cell_kernels<int64_t>)
PERCERT_EXPORT_KERNELS(integer_cell_kernels<uint8_t>)
PERCERT_EXPORT_KERNELS(integer_cell_kernels<uint16_t>)
PERCERT_EXPORT_KERNELS(integer_cell_kernels<uint32_t>)
PERCERT_EXPORT_KERNELS(integer_cell_kernels<uint64_t>)
PERCERT_EXPORT_KERNELS(table_cell_kernels)
