#include "features/separability/row_generation.hpp"

#include "test_support/catch.hpp"

using namespace percert;

TEST_CASE("generate_rows returns the final result, or nothing if the working set stalls") {
  std::size_t row_count = 0;
  const auto solve_relaxation = [&]() -> RelaxationResult<std::size_t> {
    if (row_count < 5) return std::unexpected(RowIndices{row_count, row_count + 1});
    return row_count;
  };
  CHECK(generate_rows(solve_relaxation, [](const RowIndices&) { return false; }) == std::nullopt);
  const auto add_rows = [&](const RowIndices& rows) {
    row_count += rows.size();
    return true;
  };
  CHECK(generate_rows(solve_relaxation, add_rows) == 6);
}

TEST_CASE("select_most_violated_rows selects the minimum margin of each range") {
  const std::vector margins{3, -1, 0, 2, 5, 1};
  const auto get_margin = [&](std::size_t row) { return margins[row]; };
  CHECK(select_most_violated_rows({0, 1, 2, 3, 4, 5}, 2, get_margin) == RowIndices{1, 5});
  CHECK(select_most_violated_rows({4, 0}, 2, get_margin) == RowIndices{4, 0});
}
