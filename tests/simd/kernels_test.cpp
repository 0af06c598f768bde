#include "simd/cases/kernel_case.hpp"
#include "simd/dispatch.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/reference_checks.hpp"

using namespace percert;
using namespace percert::testing;

TEST_CASE("Each kernel gives the bits of its scalar reference at each vector level") {
  std::vector<std::size_t> sizes{31, 32, 33, 63, 64, 65, 129, 150};
  for (std::size_t size = 1; size <= 17; ++size) sizes.push_back(size);
  for (const KernelCase& kernel_case : get_kernel_cases()) {
    for (const std::size_t size : sizes) {
      for (const std::uint64_t seed : {2 * size, 2 * size + 1}) {
        Workload expected(size, seed);
        kernel_case.prepare(expected);
        expected.run_reference();
        for_each_vector_level([&] {
          Workload actual(size, seed);
          kernel_case.prepare(actual);
          actual.run_kernel();
          CAPTURE(kernel_case.name, size, seed, simd::get_level_name(simd::get_vector_level()));
          REQUIRE((actual.save_arrays() == expected.save_arrays()));
        });
      }
    }
  }
}

TEST_CASE("A level's name caps the vector level, and any other name is an error") {
  using enum simd::VectorLevel;
  const simd::VectorLevel detected = simd::detect_vector_level();
  REQUIRE(simd::select_vector_level(nullptr) == detected);
  REQUIRE(simd::select_vector_level("") == detected);
  REQUIRE(simd::select_vector_level("portable") == portable);
  REQUIRE(simd::select_vector_level("baseline") == std::min(baseline, detected));
  REQUIRE(simd::select_vector_level("avx2") == std::min(avx2, detected));
  REQUIRE(simd::select_vector_level("avx512") == detected);
  REQUIRE(testing::get_error_code([] { simd::select_vector_level("avx"); }) == "invalid_option");
}
