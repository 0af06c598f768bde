// The layers of a sigmoid network in doubles. Row lengths are multiples of `pack_size`.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"
#include "simd/layout.hpp"

namespace percert::simd {

/// The sigmoid of `apply_sigmoid` is within this of 1 / (1 + e^-z). It uses +, * and / alone, so
/// the bound rests on no mathematical library.
///
/// Clamping z to [-36, 36] costs e^-36 < 2^-51. Then e^-z = 2^k e^r with |r| < 0.35, where r is off
/// by less than 2^-52, the series' remainder is below 2^-51, and Horner's 24 roundings with those
/// of the coefficients add less than 25 * 2^-53 * e^0.35. As e^r > 0.7, the relative error is below
/// 2^-47. A quarter of that reaches the quotient, which has two more roundings.
inline constexpr double sigmoid_error = 0x1p-46;

template <class Number>
struct RowSubset {
  Number* matrix;
  const std::uint32_t* indices;
  std::size_t count;
};

/// For each k in turn: sums row i += terms row k * factors[i * sum_stride + k * term_stride].
struct MatrixProduct {
  RowSubset<double> sums;
  RowSubset<const double> terms;
  std::size_t length;
  const double* factors;
  std::size_t sum_stride;
  std::size_t term_stride;
};

/// What some steps without a gradient do: weight += gain * change, and change *= decay.
struct MomentumFactors {
  double gain;
  double decay;
};

/// Rows of weights that receive their steps without a gradient only when they are next used.
struct DeferredMomentum {
  double* weights;
  double* changes;
  std::size_t length;
  std::size_t* current_steps;      ///< For each row, the step up to which it is current.
  const MomentumFactors* factors;  ///< Indexed by step count.
};

/// `count` rows of `length` values, one after another.
struct LayerShape {
  std::size_t count;
  std::size_t length;
};

struct SigmoidNetworkKernels {
  void (*add_matrix_product)(const MatrixProduct& product);
  void (*apply_momentum)(double* weights, double* changes, std::size_t length,
                         MomentumFactors factors);
  /// Makes the rows at `indices` current at `step`.
  void (*apply_deferred_momentum)(const DeferredMomentum& rows, const std::uint32_t* indices,
                                  std::size_t count, std::size_t step);
  /// sums[i * sum_stride + u] = biases[u] + weight row u . input row i
  void (*compute_layer_sums)(const double* weights, const double* biases, std::size_t unit_count,
                             const double* inputs, LayerShape input_shape, double* sums,
                             std::size_t sum_stride);
  /// values[i][u] = mask[u] * sigmoid(values[i][u]). The sigmoid is never 0 or 1, so a gradient
  /// neither vanishes nor decays into slow subnormal numbers.
  void (*apply_sigmoid)(double* values, LayerShape shape, const double* mask);
  /// deltas[i][u] *= outputs[i][u] * (1 - outputs[i][u]) + added_slope; bias_changes[u] += that.
  void (*apply_sigmoid_slope)(const double* outputs, LayerShape shape, double added_slope,
                              double* deltas, double* bias_changes);
};

}  // namespace percert::simd
