// Times the dense Moebius transform, an intermediate step of `percert two-layer`.
// Usage: percert-bench-moebius HEX_FILE COEFFICIENTS. Prints the seconds from the packed truth
// table to the coefficients, their allocation included, and writes them as 32-bit integers.
#include "features/two_layer/moebius_transform.hpp"

#include <chrono>
#include <cstdio>
#include <exception>

#include "percert/function.hpp"
#include "percert/io/output_file.hpp"

int main(int argc, char** argv) try {
  using namespace percert;
  if (argc != 3) throw std::runtime_error("usage: percert-bench-moebius HEX_FILE COEFFICIENTS");
  TableOptions options;
  options.format = InputFormat::hex;
  const BooleanFunction function = read_function(argv[1], options);
  const auto start = Control::Clock::now();
  const UninitializedVector<std::int32_t> values =
      compute_moebius_transform(function.outputs[0].on_set.value(), {});
  std::printf("%.6f\n", std::chrono::duration<double>(Control::Clock::now() - start).count());
  OutputFile file(argv[2]);
  file.write({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(values[0])});
  file.commit();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
