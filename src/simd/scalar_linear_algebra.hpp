// LinearAlgebraKernels in scalar code, for the floating-point types of higher precision.
#pragma once

#include <cstddef>

#include "simd/linear_algebra.hpp"

namespace percert::simd {
namespace scalar {

template <class Number>
struct ScalarPack {
  using Real = Number;
  static constexpr std::size_t width = 1;

  Real value;

  static ScalarPack make_zero() { return {0}; }
  static ScalarPack load(const Real* from) { return {*from}; }
  void store(Real* to) const { *to = value; }
  void add_product(const ScalarPack& left, const ScalarPack& right) {
    value += left.value * right.value;
  }
  void add_product(const ScalarPack& left, const Real& right) { value += left.value * right; }
  Real get_sum() const { return value; }
};

#define PERCERT_UNROLL(count)
#include "simd/linear_algebra_templates.hpp"
#undef PERCERT_UNROLL

}  // namespace scalar

template <class Real>
const LinearAlgebraKernels<Real>& get_scalar_linear_algebra() {
  return scalar::linear_algebra_kernels<scalar::ScalarPack<Real>>;
}

}  // namespace percert::simd
