#include "simd/transforms.hpp"

#include <array>

#include "simd/kernels/highway.hpp"

HWY_BEFORE_NAMESPACE();
namespace percert::simd::HWY_NAMESPACE {
namespace {

/// Yates's butterflies: for each input, subtracts from every entry that has it the one without it.
template <size_t InputCount, class D>
HWY_INLINE void subtract_subsets(D d, TFromD<D>* values, size_t stride) {
  constexpr size_t count = size_t{1} << InputCount;
  for (size_t j = 0; j < stride; j += MaxLanes(d)) {
    Vec<D> entries[count];
    PERCERT_UNROLL(8)
    for (size_t i = 0; i < count; ++i) entries[i] = LoadU(d, values + j + i * stride);
    PERCERT_UNROLL(24)
    for (size_t n = 0; n < InputCount * count; ++n) {
      const size_t bit = size_t{1} << n / count;
      if ((n & bit) != 0) entries[n % count] -= entries[(n % count) ^ bit];
    }
    PERCERT_UNROLL(8)
    for (size_t i = 1; i < count; ++i) StoreU(entries[i], d, values + j + i * stride);
  }
}

/// The transform of each truth table of three inputs.
constexpr auto byte_polynomials = [] {
  std::array<std::array<int16_t, 8>, 256> polynomials{};
  for (size_t byte = 0; byte < polynomials.size(); ++byte) {
    int16_t* const values = polynomials[byte].data();
    for (size_t x = 0; x < 8; ++x) values[x] = static_cast<int16_t>(byte >> x & 1);
    for (size_t bit = 1; bit < 8; bit *= 2) {
      for (size_t x = bit; x < 8; x = (x + 1) | bit) {
        values[x] = static_cast<int16_t>(values[x] - values[x - bit]);
      }
    }
  }
  return polynomials;
}();

// Bits past the end of a short table change none of the coefficients before them.
void transform_bits(const uint64_t* words, size_t size, int16_t* scratch, int32_t* coefficients) {
  const Full128<int16_t> d128;
  for (size_t word = 0; 64 * word < size; ++word) {
    const uint64_t bits = words[word];
    PERCERT_UNROLL(8)
    for (size_t byte = 0; byte < 8; ++byte) {
      StoreU(LoadU(d128, byte_polynomials[bits >> 8 * byte & 0xff].data()), d128,
             scratch + 64 * word + 8 * byte);
    }
    subtract_subsets<3>(d128, scratch + 64 * word, 8);
  }
  const ScalableTag<int16_t> d;
  size_t stride = 64;
  for (; 8 * stride <= size; stride *= 8) {
    for (size_t i = 0; i < size; i += 8 * stride) subtract_subsets<3>(d, scratch + i, stride);
  }
  for (; stride < size; stride *= 2) {
    for (size_t i = 0; i < size; i += 2 * stride) subtract_subsets<1>(d, scratch + i, stride);
  }
  for_each_vector<int32_t>(size, [=](auto d32, size_t i) HWY_ATTR {
    StoreU(load_widened(d32, scratch + i), d32, coefficients + i);
  });
}

void transform_inputs(int32_t* coefficients, size_t stride, size_t input_count) {
  const ScalableTag<int32_t> d;
  input_count == 3 ? subtract_subsets<3>(d, coefficients, stride)
                   : subtract_subsets<1>(d, coefficients, stride);
}

template <class Value>
void run_walsh_pass(const Value* from, size_t half, Value* to) {
  const ScalableTag<Value> d;
  size_t i = 0;
  for (; i + lane_count<Value> <= half; i += lane_count<Value>) {
    const auto low = LoadU(d, from + 2 * i);
    const auto high = LoadU(d, from + 2 * i + lane_count<Value>);
    const auto even = ConcatEven(d, high, low);
    const auto odd = ConcatOdd(d, high, low);
    StoreU(even + odd, d, to + i);
    StoreU(even - odd, d, to + half + i);
  }
  for (; i < half; ++i) {
    to[i] = from[2 * i] + from[2 * i + 1];
    to[half + i] = from[2 * i] - from[2 * i + 1];
  }
}

size_t compute_hinge_residuals(const float* signs, float* values, size_t size, float min_margin) {
  size_t violation_count = 0;
  for_each_vector<float>(size, [=, &violation_count](auto d, size_t i) HWY_ATTR {
    const auto sign = LoadU(d, signs + i);
    const auto margin = sign * LoadU(d, values + i);
    const auto loss = Set(d, 1) - margin;
    violation_count += CountTrue(d, margin < Set(d, min_margin));
    StoreU(sign * IfThenZeroElse(loss < Zero(d), loss), d, values + i);
  });
  return violation_count;
}

void take_nesterov_step(const float* gradient, const float* mask, size_t size, float rate,
                        float momentum, float* previous, float* lookahead) {
  for_each_vector<float>(size, [=](auto d, size_t i) HWY_ATTR {
    const auto next =
        LoadU(d, lookahead + i) + Set(d, rate) * LoadU(d, mask + i) * LoadU(d, gradient + i);
    StoreU(next + Set(d, momentum) * (next - LoadU(d, previous + i)), d, lookahead + i);
    StoreU(next, d, previous + i);
  });
}

constexpr MoebiusKernels moebius_kernels{transform_bits, transform_inputs};
template <class Value>
constexpr WalshKernels<Value> walsh_kernels{run_walsh_pass<Value>};
constexpr HingeDescentKernels hinge_descent_kernels{compute_hinge_residuals, take_nesterov_step};

}  // namespace
}  // namespace percert::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

PERCERT_EXPORT_KERNELS(moebius_kernels)
PERCERT_EXPORT_KERNELS(walsh_kernels<float>)
PERCERT_EXPORT_KERNELS(walsh_kernels<int64_t>)
PERCERT_EXPORT_KERNELS(hinge_descent_kernels)
