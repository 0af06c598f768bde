// Reference checks of certificates in rational arithmetic: the test oracle for the optimized code.
#pragma once

#include <cstddef>

#include "percert/separability.hpp"
#include "simd/dispatch.hpp"
#include "test_support/random.hpp"

namespace percert::testing {

std::size_t compute_reference_rank(RationalRows rows);

/// Requires a strictly separating hyperplane, or an irreducible Farkas certificate with coprime
/// multipliers.
void require_valid_certificate(const ReferenceSample& sample, const Separability& result);
/// Requires positive multipliers whose combination of the signed rows is zero.
void require_valid_conflict(const ReferenceSample& sample, const Conflict& conflict);

ReferenceSample to_reference_sample(const Dataset& data, std::size_t target_index = 0);

/// Runs `body` at each SIMD level that the CPU supports.
template <class Body>
void for_each_vector_level(const Body& body) {
  struct VectorLevelGuard {
    ~VectorLevelGuard() { simd::set_vector_level(simd::detect_vector_level()); }
  } guard;
  for (const auto level : {simd::VectorLevel::portable, simd::VectorLevel::baseline,
                           simd::VectorLevel::avx2, simd::VectorLevel::avx512}) {
    if (level > simd::detect_vector_level()) break;
    simd::set_vector_level(level);
    body();
  }
}

}  // namespace percert::testing
