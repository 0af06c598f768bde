#include "simd/linear_algebra.hpp"

#include "simd/kernels/double_pack.hpp"

PERCERT_EXPORT_KERNELS(linear_algebra_kernels<percert::simd::HWY_NAMESPACE::DoublePack>)
