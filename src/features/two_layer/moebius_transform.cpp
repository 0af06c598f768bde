// The fast Moebius transform (Yates 1937): for each input, subtract the entry without it from the
// entry with it. After k inputs no magnitude exceeds 2^(k-1), so the first three inputs use a
// lookup table and the first fifteen use 16-bit arithmetic in cache. The remaining inputs are
// processed depth first, three per pass, which traverses main memory at most twice.
#include "features/two_layer/moebius_transform.hpp"

#include "matrix/aligned_vector.hpp"
#include "simd/transforms.hpp"
#include "support/limits.hpp"
#include "support/message.hpp"

namespace percert::inline two_layer_module {
namespace {

constexpr std::size_t max_int16_inputs = simd::max_narrow_moebius_inputs;

struct MoebiusTransform {
  const TruthTable& table;
  std::int32_t* coefficients;
  const Control& control;
  const simd::MoebiusKernels& kernels = simd::get_kernels<simd::MoebiusKernels>();
  AlignedVector<std::int16_t> int16_buffer = {};

  /// Transforms the 2^`input_count` entries that start at `offset`.
  void transform_block(std::size_t offset, std::size_t input_count) {
    if (input_count <= max_int16_inputs) return transform_int16_block(offset, 1UZ << input_count);
    const std::size_t inputs_per_pass = input_count >= max_int16_inputs + 3 ? 3 : 1;
    const std::size_t stride = 1UZ << (input_count - inputs_per_pass);
    for (std::size_t block_index = 0; block_index >> inputs_per_pass == 0; ++block_index)
      transform_block(offset + block_index * stride, input_count - inputs_per_pass);
    control.throw_if_stopped(
        [&] { return fmt::format("Moebius transform, {}%", 100 * offset / table.size()); });
    kernels.transform_inputs(coefficients + offset, stride, inputs_per_pass);
  }

  void transform_int16_block(std::size_t offset, std::size_t row_count) {
    int16_buffer.resize(round_up(row_count, 64));
    kernels.transform_bits(table.get_words().data() + offset / 64, row_count, int16_buffer.data(),
                           coefficients + offset);
  }
};

}  // namespace

void check_coefficient_memory_limit(std::size_t input_count) {
  if (input_count < 32 && sizeof(std::int32_t) << input_count <= limits::result_bytes) return;
  throw_input_error(
      ErrorCode::limit_exceeded,
      "a polynomial in {0} inputs has 2^{0} coefficients of 4 bytes; the limit is {1} MiB. Try {2}",
      input_count, limits::result_bytes >> 20, OptionReference{"form", "cover"});
}

UninitializedVector<std::int32_t> compute_moebius_transform(const TruthTable& table,
                                                            const Control& control) {
  check_coefficient_memory_limit(table.get_input_count());
  UninitializedVector<std::int32_t> coefficients(table.size());
  MoebiusTransform{table, coefficients.data(), control}.transform_block(0, table.get_input_count());
  return coefficients;
}

}  // namespace percert::inline two_layer_module
