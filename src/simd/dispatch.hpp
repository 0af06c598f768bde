// Selects the vector instructions at run time.
//
// Each header here declares a family of kernels as a table of function pointers. Its source file is
// compiled once per vector level, and exports that level's table. All levels compute the same bits.
#pragma once

#include <cstdint>
#include <string_view>

namespace percert::simd {

/// `baseline` is SSE4.2 on x86-64 and NEON on arm64. `portable` is plain C++, for any other CPU.
enum class VectorLevel : std::uint8_t { portable, baseline, avx2, avx512 };

std::string_view get_level_name(VectorLevel level);

VectorLevel detect_vector_level();  ///< The highest level that this CPU supports.

/// The detected level, capped by `max_level_name` unless that is null or empty. Throws InputError
/// if it is not the name of a level.
VectorLevel select_vector_level(const char* max_level_name);

/// The level in use: at first, select_vector_level() of PERCERT_MAX_VECTOR_LEVEL.
VectorLevel get_vector_level();

/// For tests and benchmarks; not thread-safe. `level` is capped by the detected level.
void set_vector_level(VectorLevel level);

/// Defined by PERCERT_EXPORT_KERNELS.
template <class Kernels, VectorLevel Level>
const Kernels& get_level_kernels();

/// The table of the level in use. A loop should get it once, before its first iteration.
template <class Kernels>
const Kernels& get_kernels() {
  [[maybe_unused]] const VectorLevel level = get_vector_level();
#ifdef __x86_64__
  if (level == VectorLevel::avx2) return get_level_kernels<Kernels, VectorLevel::avx2>();
  if (level == VectorLevel::avx512) return get_level_kernels<Kernels, VectorLevel::avx512>();
#endif
#if defined(__x86_64__) || defined(__aarch64__)
  if (level == VectorLevel::baseline) return get_level_kernels<Kernels, VectorLevel::baseline>();
#endif
  return get_level_kernels<Kernels, VectorLevel::portable>();
}

}  // namespace percert::simd
