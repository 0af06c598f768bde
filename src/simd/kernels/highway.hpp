// Highway at the one level that PERCERT_VECTOR_LEVEL names, and operations that kernels share.
//
// No compiler flag enables an instruction set. Only the code between HWY_BEFORE_NAMESPACE() and
// HWY_AFTER_NAMESPACE() gets one, and that code is in a namespace of its level. So an inline
// function of another header, of which the linker keeps any one copy, runs on every CPU. Include
// headers before HWY_BEFORE_NAMESPACE(), never after it.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "simd/dispatch.hpp"
#include "simd/layout.hpp"

#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLE_PCLMUL_AES
#define HWY_DISABLE_F16C
#define HWY_IS_DEBUG_BUILD 0  // Highway's assertions call into libhwy, which is not linked.
#include <hwy/highway.h>

/// Unrolls the next loop, so that arrays of vectors stay in registers. Emulated vectors gain little
/// from that, and would take much longer to compile.
#if HWY_TARGET == HWY_EMU128
#define PERCERT_UNROLL(count)
#else
#define PERCERT_UNROLL(count) HWY_PRAGMA(GCC unroll count)
#endif

/// Makes a table of the level's namespace the result of get_level_kernels().
#define PERCERT_EXPORT_KERNELS(...)                                                            \
  template <>                                                                                  \
  const decltype(percert::simd::HWY_NAMESPACE::__VA_ARGS__)& percert::simd::get_level_kernels< \
      std::remove_const_t<decltype(percert::simd::HWY_NAMESPACE::__VA_ARGS__)>,                \
      percert::simd::VectorLevel::PERCERT_VECTOR_LEVEL>() {                                    \
    return HWY_NAMESPACE::__VA_ARGS__;                                                         \
  }

static_assert(std::endian::native == std::endian::little);
static_assert(HWY_TARGET == (HWY_BASELINE_TARGETS) && HWY_MAX_BYTES <= percert::max_vector_bytes);

HWY_BEFORE_NAMESPACE();
namespace percert::simd::HWY_NAMESPACE {

using namespace hwy::HWY_NAMESPACE;
using std::int16_t, std::int32_t, std::int64_t, std::int8_t, std::size_t;
using std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;

/// As in Highway, `d` is the tag that selects a vector's lane type and lane count.
template <class Lane>
using Vector = Vec<ScalableTag<Lane>>;
template <class Lane>
inline constexpr size_t lane_count = HWY_MAX_BYTES / sizeof(Lane);

/// Calls body(d, index) for each full vector of `count` lanes, then with one-lane vectors.
template <class Lane, class Body>
HWY_INLINE void for_each_vector(size_t count, const Body& body) {
  size_t index = 0;
  for (; index + lane_count<Lane> <= count; index += lane_count<Lane>) {
    body(ScalableTag<Lane>(), index);
  }
  for (; index < count; ++index) body(CappedTag<Lane, 1>(), index);
}

/// Converts each lane to the lane type of `d`, which holds every value of the source type.
template <class D, class V>
HWY_INLINE Vec<D> widen_lanes(D d, V values) {
  using To = TFromD<D>;
  using From = TFromV<V>;
  if constexpr (sizeof(To) == sizeof(From)) {
    return BitCast(d, values);
  } else if constexpr (sizeof(To) == 8 && sizeof(From) < 4) {
    return PromoteTo(d, PromoteTo(Rebind<int32_t, D>(), values));
  } else if constexpr (std::is_same_v<From, uint32_t>) {
    return BitCast(d, PromoteTo(RebindToUnsigned<D>(), values));
  } else {
    return PromoteTo(d, values);
  }
}

template <class D, class From>
HWY_INLINE Vec<D> load_widened(D d, const From* from) {
  return widen_lanes(d, LoadU(Rebind<From, D>(), from));
}

/// Stores the low bits of each integer lane.
template <class D, class To>
HWY_INLINE void store_truncated(Vec<D> values, D d, To* to) {
  if constexpr (sizeof(To) == sizeof(TFromD<D>)) {
    StoreU(values, d, to);
  } else {
    const auto low =
        TruncateTo(Rebind<std::make_unsigned_t<To>, D>(), BitCast(RebindToUnsigned<D>(), values));
    StoreU(BitCast(Rebind<To, D>(), low), Rebind<To, D>(), to);
  }
}

/// Negates the lanes in which `sign_mask` is -1, and keeps those in which it is 0.
template <class V>
HWY_INLINE V apply_sign(V values, V sign_mask) {
  return Xor(values, sign_mask) - sign_mask;
}

/// Bit i is lane i of the mask.
template <class D>
HWY_INLINE uint64_t get_mask_bits(D d, Mask<D> mask) {
  uint8_t bytes[8];
  StoreMaskBits(d, mask, bytes);
  hwy::UnsignedFromSize<(MaxLanes(D()) + 7) / 8> bits;
  std::memcpy(&bits, bytes, sizeof bits);
  return bits;
}

template <class V>
HWY_INLINE uint64_t get_sign_bits(V values) {
  const DFromV<V> d;
  return get_mask_bits(d, values < Zero(d));
}

/// Adds the upper half to the lower one until 128 bits remain.
template <class V>
HWY_INLINE auto fold_to_128_bits(V values) {
  if constexpr (sizeof(V) <= 16) {
    return values;
  } else {
    const Half<DFromV<V>> half;
    return fold_to_128_bits(LowerHalf(half, values) + UpperHalf(half, values));
  }
}

template <class V>
HWY_INLINE TFromV<V> sum_lanes(V values) {
  return GetLane(SumOfLanes(Full128<TFromV<V>>(), fold_to_128_bits(values)));
}

HWY_INLINE uint64_t or_lanes(Vector<int64_t> values) {
  int64_t lanes[lane_count<int64_t>];
  StoreU(values, ScalableTag<int64_t>(), lanes);
  uint64_t bits = 0;
  for (const int64_t lane : lanes) bits |= static_cast<uint64_t>(lane);
  return bits;
}

/// Adding it rounds a double below 2^51 in magnitude to an integer, which is then in the low bits.
inline constexpr double rounding_constant = 0x1.8p52;

template <class V>
HWY_INLINE V round_to_integer(V values) {
  const V constant = Set(DFromV<V>(), rounding_constant);
  return (values + constant) - constant;
}

}  // namespace percert::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
