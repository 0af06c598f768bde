#include "simd/scalar_linear_algebra.hpp"

#include "solver/nearest_point/extended_precision.hpp"

namespace percert::simd {

template const LinearAlgebraKernels<Float56>& get_scalar_linear_algebra();
template const LinearAlgebraKernels<Float300>& get_scalar_linear_algebra();

}  // namespace percert::simd
