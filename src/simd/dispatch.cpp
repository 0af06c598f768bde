#include "simd/dispatch.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "support/message.hpp"

namespace percert::simd {
namespace {

constexpr std::array<std::string_view, 4> level_names{"portable", "baseline", "avx2", "avx512"};

VectorLevel& get_level_variable() {
  static VectorLevel level = select_vector_level(std::getenv("PERCERT_MAX_VECTOR_LEVEL"));
  return level;
}

}  // namespace

std::string_view get_level_name(VectorLevel level) {
  return level_names[std::to_underlying(level)];
}

// The features are those of HWY_TARGET_STR in hwy/ops/set_macros-inl.h.
VectorLevel detect_vector_level() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("ssse3") || !__builtin_cpu_supports("sse4.1") ||
      !__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt")) {
    return VectorLevel::portable;
  }
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
      !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("fma")) {
    return VectorLevel::baseline;
  }
  if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512bw") ||
      !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vl")) {
    return VectorLevel::avx2;
  }
  return VectorLevel::avx512;
#elifdef __aarch64__
  return VectorLevel::baseline;
#else
  return VectorLevel::portable;
#endif
}

VectorLevel select_vector_level(const char* max_level_name) {
  if (max_level_name == nullptr || *max_level_name == '\0') return detect_vector_level();
  const auto match = std::ranges::find(level_names, max_level_name);
  if (match == level_names.end()) {
    throw_input_error(ErrorCode::invalid_option,
                      "the environment variable PERCERT_MAX_VECTOR_LEVEL is '{}'; expected "
                      "portable, baseline, avx2 or avx512",
                      max_level_name);
  }
  return std::min(static_cast<VectorLevel>(match - level_names.begin()), detect_vector_level());
}

VectorLevel get_vector_level() {
  return get_level_variable();
}

void set_vector_level(VectorLevel level) {
  get_level_variable() = std::min(level, detect_vector_level());
}

}  // namespace percert::simd
