#include "features/perceptron/low_precision_filter.hpp"

#include "test_support/catch.hpp"
#include "test_support/random.hpp"
#include "test_support/reference_checks.hpp"

using namespace percert;
using namespace percert::testing;

TEST_CASE("The filter classifies rows far from the margin, and stops at one just inside it") {
  for_each_vector_level([] {
    Random random(14);
    for (int trial = 0; trial < 300; ++trial) {
      const std::size_t column_count = 1 + random.draw_below(70);
      const auto entry_bits = static_cast<unsigned>(1 + random.draw_below(40));
      const auto weight_bits = static_cast<unsigned>(1 + random.draw_below(60));
      const auto draw_integer = [&](unsigned bit_count) {
        const std::int64_t max_magnitude = (std::int64_t{1} << bit_count) - 1;
        return trial % 3 == 0 ? -max_magnitude : random.draw_between(-max_magnitude, max_magnitude);
      };
      // All rows are equal. Those before `uncertain_row` are misclassified, the later ones correct.
      constexpr std::size_t row_count = 120;
      const std::size_t uncertain_row = random.draw_below(row_count);
      LowPrecisionFilter filter(row_count, column_count, static_cast<int>(entry_bits));
      std::vector<std::int64_t> weights(round_up(column_count, pack_size));
      std::vector<std::int64_t> expected_weights = weights;
      Int128 last_score = 0;
      for (std::size_t j = 0; j < column_count; ++j) {
        const std::int64_t entry = draw_integer(entry_bits);
        weights[j] = draw_integer(weight_bits);
        expected_weights[j] = weights[j] + static_cast<std::int64_t>(uncertain_row) * entry;
        last_score += Int128{entry} * expected_weights[j];
        for (std::size_t i = 0; i < row_count; ++i) filter.set_entry(i, j, entry);
      }
      const Int128 margin = 1 + std::abs(draw_integer(weight_bits));
      std::vector<Int128> offsets(row_count, Int128{1} << 120);
      std::fill_n(offsets.begin(), uncertain_row, -(Int128{1} << 120));
      offsets[uncertain_row] = (trial % 2 == 0 ? margin - 1 : -margin) - last_score;
      filter.reset_offsets(offsets, margin);

      std::vector<std::size_t> misclassified_rows(row_count);
      simd::RowPass pass{.end = row_count,
                         .misclassified = misclassified_rows.data(),
                         .remaining_updates = row_count};
      filter.run_pass(weights, pass);
      CAPTURE(trial);
      REQUIRE(pass.position == uncertain_row);
      ++pass.position;
      filter.run_pass(weights, pass);
      REQUIRE(pass.position == row_count);
      REQUIRE(pass.remaining_updates == row_count - uncertain_row);
      REQUIRE(weights == expected_weights);
    }
  });
}
