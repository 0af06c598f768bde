// Times each vector kernel against its scalar reference, on the cases of tests/simd/cases.
// Usage: percert-bench-kernels SEED. Prints "NAME LEVEL KERNEL_SECONDS REFERENCE_SECONDS" for each
// kernel and each level up to the one in use, and fails if the results of the two differ.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <utility>

#include "simd/cases/kernel_case.hpp"
#include "simd/dispatch.hpp"

namespace {

using namespace percert;

constexpr std::size_t problem_size = 1000;
constexpr int repetition_count = 40;

/// The minimum time of some runs from the same inputs, and the arrays after the last.
auto time_runs(testing::Workload& workload, const std::function<void()>& run,
               const std::vector<std::byte>& inputs) {
  using Clock = std::chrono::steady_clock;
  auto min_time = std::chrono::duration<double>::max();
  for (int repetition = 0; repetition < repetition_count; ++repetition) {
    workload.restore_arrays(inputs);
    const auto start = Clock::now();
    run();
    min_time = std::min<std::chrono::duration<double>>(min_time, Clock::now() - start);
  }
  return std::pair(min_time.count(), workload.save_arrays());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: percert-bench-kernels SEED");
  const std::uint64_t seed = 2 * std::stoull(argv[1]);  // An odd seed would favour extreme values.
  const int max_level = std::to_underlying(simd::get_vector_level());
  for (const testing::KernelCase& kernel_case : testing::get_kernel_cases()) {
    for (int index = 0; index <= max_level; ++index) {
      const auto level = static_cast<simd::VectorLevel>(index);
      const std::string level_name(simd::get_level_name(level));
      simd::set_vector_level(level);
      testing::Workload workload(problem_size, seed);
      kernel_case.prepare(workload);
      const std::vector<std::byte> inputs = workload.save_arrays();
      const auto [reference_seconds, expected] =
          time_runs(workload, workload.run_reference, inputs);
      const auto [kernel_seconds, actual] = time_runs(workload, workload.run_kernel, inputs);
      if (actual != expected) {
        throw std::runtime_error(kernel_case.name + " differs from its reference at level " +
                                 level_name);
      }
      std::printf("%s %s %.9f %.9f\n", kernel_case.name.c_str(), level_name.c_str(), kernel_seconds,
                  reference_seconds);
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
