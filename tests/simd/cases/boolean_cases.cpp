#include <algorithm>
#include <bit>

#include "simd/bit_sets.hpp"
#include "simd/cases/kernel_case.hpp"
#include "simd/transforms.hpp"

namespace percert::testing {
namespace {

using namespace simd;

void prepare_adder_trees(Workload& workload) {
  constexpr size_t input_count = 9;
  const size_t gate_count = 1 + workload.size % 5;
  const size_t height = 1 + workload.size % 31;
  // Two columns of addends, whose sum has at most as many bits as there are columns.
  const size_t column_count = std::bit_width(3 * height);
  const auto* const addends =
      workload.make_integers<uint32_t>(gate_count * 2 * height, 0, 2 * input_count - 1);
  auto* const column_sizes = workload.make_zeros<uint32_t>(gate_count * column_count);
  for (size_t gate = 0; gate < gate_count; ++gate)
    std::fill_n(column_sizes + gate * column_count, 2, height);
  auto* const column_counts = workload.make_zeros<size_t>(gate_count);
  std::fill_n(column_counts, gate_count, column_count);
  auto* const signals = workload.make_zeros<BitSlice>(input_count + gate_count);
  for (size_t i = 0; i < input_count; ++i) {
    for (uint64_t& word : signals[i].words) word = workload.draw_integer(INT64_MIN, INT64_MAX);
  }
  workload.run_kernel =
      std::bind_front(get_kernels<BitSetKernels>().evaluate_adder_trees,
                      AdderTrees{addends, column_sizes, column_counts, gate_count}, signals,
                      input_count, workload.make_scratch<BitSlice>(height + height / 2 + 1));
  workload.run_reference = [=] {
    for (size_t gate = 0; gate < gate_count; ++gate) {
      for (size_t word = 0; word < BitSlice::word_count; ++word) {
        uint64_t sum_bits[8] = {};
        for (size_t i = 0; i < 2 * height; ++i) {
          const uint32_t addend = addends[gate * 2 * height + i];
          uint64_t carry = signals[addend / 2].words[word] ^ (0 - uint64_t{addend % 2});
          for (size_t bit = i < height ? 0 : 1; bit < column_count; ++bit) {
            sum_bits[bit] ^= carry;
            carry &= ~sum_bits[bit];
          }
        }
        signals[input_count + gate].words[word] = sum_bits[column_count - 1];
      }
    }
  };
}

void prepare_common_bits(Workload& workload) {
  const size_t count = workload.size;
  const auto* const left = workload.make_integers<uint64_t>(count, INT64_MIN, INT64_MAX);
  const auto* const right = workload.make_integers<uint64_t>(count, INT64_MIN, INT64_MAX);
  const uint64_t flip = workload.draw_integer(-1, 0);
  auto* const result = workload.make_zeros<size_t>(1);
  const auto kernel = get_kernels<BitSetKernels>().count_common_bits;
  workload.run_kernel = [=] { *result = kernel(left, right, flip, count); };
  workload.run_reference = [=] {
    size_t total = 0;
    for (size_t i = 0; i < count; ++i) total += std::popcount(left[i] & (right[i] ^ flip));
    *result = total;
  };
}

void apply_reference_moebius(int32_t* values, size_t first_stride, size_t size) {
  for (size_t bit = first_stride; bit < size; bit *= 2) {
    for (size_t x = bit; x < size; x = (x + 1) | bit) values[x] -= values[x - bit];
  }
}

void prepare_moebius_bits(Workload& workload) {
  const size_t size = size_t{1} << (workload.size + 4) % (max_narrow_moebius_inputs + 1);
  const size_t word_count = round_up(size, 64) / 64;
  auto* const words = workload.make_integers<uint64_t>(word_count, INT64_MIN, INT64_MAX);
  // Parity has the largest coefficients.
  for (size_t i = 0; workload.size % 3 == 0 && i < word_count; ++i) {
    words[i] = 0x6996'9669'9669'6996 ^ (std::popcount(i) % 2 == 0 ? 0 : ~uint64_t{0});
  }
  auto* const coefficients = workload.make_zeros<int32_t>(size);
  workload.run_kernel =
      std::bind_front(get_kernels<MoebiusKernels>().transform_bits, words, size,
                      workload.make_scratch<int16_t>(64 * word_count), coefficients);
  workload.run_reference = [=] {
    for (size_t x = 0; x < size; ++x)
      coefficients[x] = static_cast<int32_t>(words[x / 64] >> x % 64 & 1);
    apply_reference_moebius(coefficients, 1, size);
  };
}

void prepare_moebius_inputs(Workload& workload) {
  const size_t stride = size_t{64} << workload.size % 3;
  const size_t input_count = workload.size % 2 == 0 ? 3 : 1;
  auto* const values = workload.make_integers<int32_t>(stride << input_count, -(1 << 27), 1 << 27);
  workload.run_kernel =
      std::bind_front(get_kernels<MoebiusKernels>().transform_inputs, values, stride, input_count);
  workload.run_reference =
      std::bind_front(apply_reference_moebius, values, stride, stride << input_count);
}

template <class Value>
void prepare_walsh_pass(Workload& workload) {
  const size_t half = std::bit_ceil(workload.size);
  const auto* const from = workload.make_integers<Value>(2 * half, -(1L << 61), 1L << 61);
  auto* const to = workload.make_zeros<Value>(2 * half);
  workload.run_kernel =
      std::bind_front(get_kernels<WalshKernels<Value>>().run_pass, from, half, to);
  workload.run_reference = [=] {
    for (size_t i = 0; i < half; ++i) {
      to[i] = from[2 * i] + from[2 * i + 1];
      to[half + i] = from[2 * i] - from[2 * i + 1];
    }
  };
}

float* make_floats(Workload& workload) {
  auto* const values = workload.make_integers<float>(workload.size, -3000, 3000);
  for (size_t i = 0; i < workload.size; ++i) values[i] /= 1000;
  return values;
}

void prepare_hinge_residuals(Workload& workload) {
  const size_t size = workload.size;
  float* const signs = make_floats(workload);
  for (size_t i = 0; i < size; ++i) signs[i] = signs[i] < 0 ? -1 : 1;
  float* const values = make_floats(workload);
  auto* const result = workload.make_zeros<size_t>(1);
  const auto kernel = get_kernels<HingeDescentKernels>().compute_residuals;
  workload.run_kernel = [=] { *result = kernel(signs, values, size, 0.5F); };
  workload.run_reference = [=] {
    size_t violation_count = 0;
    for (size_t i = 0; i < size; ++i) {
      violation_count += signs[i] * values[i] < 0.5F ? 1 : 0;
      values[i] = signs[i] * std::max(1 - signs[i] * values[i], 0.0F);
    }
    *result = violation_count;
  };
}

void prepare_nesterov_step(Workload& workload) {
  const size_t size = workload.size;
  const float* const gradient = make_floats(workload);
  const auto* const mask = workload.make_integers<float>(size, 0, 1);
  float* const previous = make_floats(workload);
  float* const lookahead = make_floats(workload);
  workload.run_kernel = std::bind_front(get_kernels<HingeDescentKernels>().take_step, gradient,
                                        mask, size, 0.1F, 0.7F, previous, lookahead);
  workload.run_reference = [=] {
    for (size_t i = 0; i < size; ++i) {
      const float next = lookahead[i] + 0.1F * mask[i] * gradient[i];
      lookahead[i] = next + 0.7F * (next - previous[i]);
      previous[i] = next;
    }
  };
}

}  // namespace

KernelCases get_boolean_cases() {
  return {
      {"evaluate_adder_trees", prepare_adder_trees},
      {"count_common_bits", prepare_common_bits},
      {"moebius_transform_bits", prepare_moebius_bits},
      {"moebius_transform_inputs", prepare_moebius_inputs},
      {"walsh_pass-f32", prepare_walsh_pass<float>},
      {"walsh_pass-i64", prepare_walsh_pass<int64_t>},
      {"hinge_residuals", prepare_hinge_residuals},
      {"nesterov_step", prepare_nesterov_step},
  };
}

}  // namespace percert::testing
