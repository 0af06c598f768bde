// Monomials in the -1/+1 encoding are orthogonal. So a polynomial in the complementary monomials
// with the function's signs is a conflict for the given ones, with its magnitudes as multipliers.
// For each verdict, Nesterov's accelerated gradient method seeks such signs on the squared hinge
// loss, with two transforms per iteration. An integer transform verifies the rounded coefficients.
#include "features/order/order_search.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "matrix/aligned_vector.hpp"
#include "numeric/integers.hpp"
#include "simd/transforms.hpp"

namespace percert::inline order_module {
namespace {

constexpr float min_sign_margin = 1.0F / 16;

/// Uses Pease's constant-geometry form, in which all passes are identical.
template <class Value>
void apply_walsh_transform(AlignedVector<Value>& values, AlignedVector<Value>& scratch) {
  const std::size_t half_size = values.size() / 2;
  const auto& kernels = simd::get_kernels<simd::WalshKernels<Value>>();
  for (std::size_t block_size = 1; block_size <= half_size; block_size *= 2) {
    kernels.run_pass(values.data(), half_size, scratch.data());
    values.swap(scratch);
  }
}

struct IntegerSpectrum {
  AlignedVector<std::int64_t> coefficients, values;
};

struct SignSearch {
  const AlignedVector<float>& signs;
  AlignedVector<float> support;  ///< 1 for each monomial that the polynomial may use, otherwise 0.
  /// The current iterate, and the iterate plus momentum. Both are 0 outside the support.
  AlignedVector<float> coefficients = AlignedVector<float>(signs.size());
  AlignedVector<float> lookahead = coefficients;
  AlignedVector<float> gradient = coefficients;
  AlignedVector<float> buffer = coefficients;
  float step_count = 0;

  /// Returns whether all signs are correct in floating point. Otherwise takes one gradient step.
  bool run_iteration() {
    const std::size_t row_count = signs.size();
    gradient = lookahead;
    apply_walsh_transform(gradient, buffer);
    const auto& kernels = simd::get_kernels<simd::HingeDescentKernels>();
    if (kernels.compute_residuals(signs.data(), gradient.data(), row_count, min_sign_margin) == 0)
      return true;
    apply_walsh_transform(gradient, buffer);
    ++step_count;
    kernels.take_step(gradient.data(), support.data(), row_count, 1 / static_cast<float>(row_count),
                      step_count / (step_count + 3), coefficients.data(), lookahead.data());
    return false;
  }

  /// Returns the coarsest rounding whose signs are all correct in exact arithmetic.
  std::optional<IntegerSpectrum> round_coefficients() const {
    constexpr float max_magnitude = 0x1p31F;  // With 2^30 rows at most, no sum overflows.
    const std::size_t row_count = signs.size();
    AlignedVector<std::int64_t> scratch(row_count);
    IntegerSpectrum spectrum{scratch, scratch};
    for (int fraction_bits = 2; fraction_bits <= 24; ++fraction_bits) {
      const auto scale = static_cast<float>(1 << fraction_bits);
      for (std::size_t mask = 0; mask < row_count; ++mask) {
        const float scaled_value = lookahead[mask] * scale;
        if (!(std::abs(scaled_value) < max_magnitude)) return std::nullopt;
        spectrum.coefficients[mask] =
            static_cast<std::int64_t>(scaled_value + std::copysign(0.5F, scaled_value));
      }
      spectrum.values = spectrum.coefficients;
      apply_walsh_transform(spectrum.values, scratch);
      const auto has_sign = [](std::int64_t value, float sign) {
        return value * static_cast<std::int64_t>(sign) > 0;
      };
      if (std::ranges::equal(spectrum.values, signs, has_sign)) return spectrum;
    }
    return std::nullopt;
  }
};

}  // namespace

// The Walsh basis maps input 0 to +1, so the truth table is reversed.
std::optional<Separability> decide_by_spectrum(const OnOffSets& sets,
                                               const std::vector<std::size_t>& monomials,
                                               const Control& control) {
  constexpr std::size_t min_iterations = 32;
  constexpr std::size_t max_rows = 1 << 16;
  const std::size_t row_count = sets[0].size();
  if (row_count > max_rows || sets[0].count() + sets[1].count() != row_count) return std::nullopt;
  const std::size_t max_iterations =
      monomials.size() * monomials.size() * monomials.size() / (16 * row_count);
  if (max_iterations < min_iterations) return std::nullopt;

  AlignedVector<float> signs(row_count);
  for (std::size_t x = 0; x < row_count; ++x) signs[row_count - 1 - x] = sets[1][x] ? 1 : -1;
  AlignedVector<float> primal_support(row_count, 0);
  AlignedVector<float> dual_support(row_count, 1);
  std::swap(primal_support[0], dual_support[0]);
  for (const std::size_t mask : monomials) std::swap(primal_support[mask], dual_support[mask]);
  SignSearch primal_search{signs, std::move(primal_support)};
  SignSearch dual_search{signs, std::move(dual_support)};

  for (std::size_t iteration = 0; iteration < max_iterations; ++iteration) {
    control.throw_if_stopped();
    const bool is_separable = primal_search.run_iteration();
    if (!is_separable && !dual_search.run_iteration()) continue;
    const auto spectrum = (is_separable ? primal_search : dual_search).round_coefficients();
    if (!spectrum) break;
    Separability result;
    if (is_separable) {
      result.verdict = Verdict::separable;
      for (const auto mask : monomials) result.weights.emplace_back(spectrum->coefficients[mask]);
      result.threshold = -spectrum->coefficients[0];
      return result;
    }
    std::vector<Integer> multipliers(spectrum->values.rbegin(), spectrum->values.rend());
    make_coprime(multipliers);
    result.verdict = Verdict::not_separable;
    for (std::size_t x = 0; x < row_count; ++x) result.conflict.push_back({x, abs(multipliers[x])});
    return result;
  }
  return std::nullopt;
}

}  // namespace percert::inline order_module
