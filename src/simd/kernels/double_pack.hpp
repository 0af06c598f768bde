// Eight doubles in one, two or four vectors, summed in one fixed order at every vector level.
#pragma once

#include "simd/kernels/highway.hpp"
#include "simd/linear_algebra.hpp"

HWY_BEFORE_NAMESPACE();
namespace percert::simd::HWY_NAMESPACE {

struct DoublePack {
  using Real = double;
  using Tag = ScalableTag<double>;
  static constexpr size_t width = pack_size;
  static constexpr size_t vector_count = pack_size / lane_count<double>;

  Vector<double> vectors[vector_count];

  HWY_INLINE static DoublePack make_zero() {
    DoublePack pack;
    PERCERT_UNROLL(4)
    for (size_t i = 0; i < vector_count; ++i) pack.vectors[i] = Zero(Tag());
    return pack;
  }
  template <class Cell>
  HWY_INLINE static DoublePack load(const Cell* from) {
    DoublePack pack;
    PERCERT_UNROLL(4)
    for (size_t i = 0; i < vector_count; ++i) {
      pack.vectors[i] = load_widened(Tag(), from + i * lane_count<double>);
    }
    return pack;
  }
  HWY_INLINE void store(double* to) const {
    PERCERT_UNROLL(4)
    for (size_t i = 0; i < vector_count; ++i) {
      StoreU(vectors[i], Tag(), to + i * lane_count<double>);
    }
  }
  HWY_INLINE void add_product(const DoublePack& left, const DoublePack& right) {
    PERCERT_UNROLL(4)
    for (size_t i = 0; i < vector_count; ++i) vectors[i] += left.vectors[i] * right.vectors[i];
  }
  HWY_INLINE void add_product(const DoublePack& left, double right) {
    PERCERT_UNROLL(4)
    for (size_t i = 0; i < vector_count; ++i) vectors[i] += left.vectors[i] * Set(Tag(), right);
  }
  /// ((x0 + x4) + (x2 + x6)) + ((x1 + x5) + (x3 + x7))
  HWY_INLINE double get_sum() const {
#if HWY_MAX_BYTES == 16
    return sum_lanes((vectors[0] + vectors[2]) + (vectors[1] + vectors[3]));
#elif HWY_MAX_BYTES == 32
    return sum_lanes(vectors[0] + vectors[1]);
#else
    return sum_lanes(vectors[0]);
#endif
  }
};

#include "simd/linear_algebra_templates.hpp"

}  // namespace percert::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
