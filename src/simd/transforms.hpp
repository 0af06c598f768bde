// The Moebius and Walsh transforms of Boolean functions. Sizes are powers of two.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

namespace percert::simd {

/// After k inputs no coefficient exceeds 2^(k-1) in magnitude, so this many fit 16 bits.
inline constexpr std::size_t max_narrow_moebius_inputs = 15;

struct MoebiusKernels {
  /// The coefficients of a truth table of `size` bits, at most 2^max_narrow_moebius_inputs.
  /// `scratch` has `size` entries, and at least 64.
  void (*transform_bits)(const std::uint64_t* words, std::size_t size, std::int16_t* scratch,
                         std::int32_t* coefficients);
  /// Transforms 1 or 3 further inputs, the lowest of which separates entries that are `stride`
  /// apart. `stride` is at least 64.
  void (*transform_inputs)(std::int32_t* coefficients, std::size_t stride, std::size_t input_count);
};

template <class Value>
struct WalshKernels {
  /// One pass in Pease's form: to[i] = from[2i] + from[2i + 1], and to[half + i] is the difference.
  void (*run_pass)(const Value* from, std::size_t half, Value* to);
};

/// Nesterov's method on the squared hinge loss.
struct HingeDescentKernels {
  /// values[i] = signs[i] * max(1 - m, 0) for m = signs[i] * values[i]. Counts m < `min_margin`.
  std::size_t (*compute_residuals)(const float* signs, float* values, std::size_t size,
                                   float min_margin);
  /// next = lookahead + rate * mask * gradient; lookahead = next + momentum * (next - previous);
  /// previous = next.
  void (*take_step)(const float* gradient, const float* mask, std::size_t size, float rate,
                    float momentum, float* previous, float* lookahead);
};

}  // namespace percert::simd
