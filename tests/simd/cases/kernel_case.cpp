#include "simd/cases/kernel_case.hpp"

#include <algorithm>
#include <cstring>
#include <new>

namespace percert::testing {

std::int64_t Workload::draw_integer(std::int64_t min, std::int64_t max) {
  if (favours_extremes_ && engine_() % 2 == 0) return engine_() % 2 == 0 ? min : max;
  const std::uint64_t range = static_cast<std::uint64_t>(max) - static_cast<std::uint64_t>(min) + 1;
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(min) +
                                   (range == 0 ? engine_() : engine_() % range));
}

double* Workload::make_reals(std::size_t count, double scale, std::size_t padding) {
  constexpr std::int64_t max = std::int64_t{1} << 53;
  auto* const values = make_zeros<double>(round_up(count, padding));
  for (std::size_t i = 0; i < count; ++i) {
    values[i] = static_cast<double>(draw_integer(-max, max)) * 0x1p-53 * scale;
  }
  return values;
}

void* Workload::allocate(std::size_t byte_count, bool is_compared) {
  static constexpr std::align_val_t alignment{max_vector_bytes};
  void* const memory = std::memset(::operator new(byte_count, alignment), 0, byte_count);
  allocations_.emplace_back(memory, [](void* pointer) { ::operator delete(pointer, alignment); });
  if (is_compared) compared_arrays_.emplace_back(static_cast<std::byte*>(memory), byte_count);
  return memory;
}

std::vector<std::byte> Workload::save_arrays() const {
  std::vector<std::byte> saved;
  for (const auto array : compared_arrays_) saved.insert(saved.end(), array.begin(), array.end());
  return saved;
}

void Workload::restore_arrays(const std::vector<std::byte>& saved) {
  const std::byte* next = saved.data();
  for (const auto array : compared_arrays_) {
    std::copy_n(next, array.size(), array.data());
    next += array.size();
  }
}

KernelCases get_kernel_cases() {
  KernelCases cases;
  for (const auto get_cases : {get_perceptron_cases, get_word_cases, get_linear_algebra_cases,
                               get_gradient_cases, get_boolean_cases, get_census_cases}) {
    cases.append_range(get_cases());
  }
  return cases;
}

}  // namespace percert::testing
