// Seeded inputs for each vector kernel, with a scalar reference. The tests compare the two, and the
// `kernels` benchmark times them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <random>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "simd/layout.hpp"

namespace percert::testing {

/// Owns the arrays of one case. Equal arguments give equal arrays. Each array has exactly the
/// requested size, so that AddressSanitizer finds any access past the documented padding.
class Workload {
 public:
  /// With an odd seed, half of all random integers are at one end of their range.
  Workload(std::size_t problem_size, std::uint64_t seed)
      : size(problem_size), favours_extremes_(seed % 2 != 0), engine_(seed) {}

  std::int64_t draw_integer(std::int64_t min, std::int64_t max);

  template <class Value>
  Value* make_zeros(std::size_t count) {
    return static_cast<Value*>(allocate(count * sizeof(Value), true));
  }
  /// An array whose final contents are unspecified.
  template <class Value>
  Value* make_scratch(std::size_t count) {
    return static_cast<Value*>(allocate(count * sizeof(Value), false));
  }
  /// Random integers, then zeros up to a multiple of `padding`.
  template <class Value>
  Value* make_integers(std::size_t count, std::int64_t min, std::int64_t max,
                       std::size_t padding = 1) {
    Value* const values = make_zeros<Value>(round_up(count, padding));
    for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<Value>(draw_integer(min, max));
    return values;
  }
  /// Random numbers up to `scale` in magnitude whose sums and products round, padded likewise.
  double* make_reals(std::size_t count, double scale = 1, std::size_t padding = 1);

  /// The bytes of every array but the scratch arrays.
  std::vector<std::byte> save_arrays() const;
  void restore_arrays(const std::vector<std::byte>& saved);

  /// A positive length or count.
  const std::size_t size;
  /// Each has the same effect on the arrays. The kernel is that of the vector level in use when the
  /// case was prepared.
  std::function<void()> run_kernel;
  std::function<void()> run_reference;

 private:
  void* allocate(std::size_t byte_count, bool is_compared);

  bool favours_extremes_;
  std::mt19937_64 engine_;
  std::vector<std::shared_ptr<void>> allocations_;
  std::vector<std::span<std::byte>> compared_arrays_;
};

struct KernelCase {
  std::string name;
  void (*prepare)(Workload&);
};
using KernelCases = std::vector<KernelCase>;

KernelCases get_kernel_cases();

KernelCases get_boolean_cases();
KernelCases get_census_cases();
KernelCases get_gradient_cases();
KernelCases get_linear_algebra_cases();
KernelCases get_perceptron_cases();
KernelCases get_word_cases();

/// Adds in the order of the floating-point kernels. `length` is a multiple of `pack_size`.
template <class Cell>
double compute_reference_dot_product(const Cell* left, const double* right, std::size_t length) {
  double sums[pack_size] = {};
  for (std::size_t j = 0; j < length; j += pack_size) {
#pragma GCC unroll 8
    for (std::size_t k = 0; k < pack_size; ++k) sums[k] += left[j + k] * right[j + k];
  }
  return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

}  // namespace percert::testing
