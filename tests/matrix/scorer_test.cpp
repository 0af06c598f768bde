#include "matrix/scorer.hpp"

#include <algorithm>
#include <numeric>

#include "test_support/catch.hpp"
#include "test_support/reference_checks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

void require_scores(const RationalRows& rows, const std::vector<Integer>& weights) {
  const Matrix matrix(rows);
  const Scorer scorer(matrix, weights);
  std::vector<std::int64_t> estimates;
  scorer.estimate_all_scores(estimates, {});
  RowIndices reversed_rows(rows.size());
  std::iota(reversed_rows.rbegin(), reversed_rows.rend(), 0);
  std::vector<std::int64_t> reversed_estimates;
  scorer.estimate_scores(reversed_rows, reversed_estimates);
  REQUIRE(std::equal(reversed_estimates.rbegin(), reversed_estimates.rend(), estimates.begin()));

  REQUIRE(scorer.get_error_bound() <= scorer.get_max_magnitude());
  REQUIRE(scorer.get_max_magnitude() <= std::int64_t{1} << 61);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Rational score = compute_reference_dot({weights.begin(), weights.end()}, rows[i]);
    REQUIRE(scorer.compute_score(i) == score);
    const Rational estimate_error = abs(score / scorer.get_scale() - estimates[i]);
    REQUIRE(estimate_error <= scorer.get_error_bound());
    REQUIRE(std::abs(estimates[i]) <= scorer.get_max_magnitude());
  }
}

}  // namespace

TEST_CASE("scores are exact and estimates are within the error bound at every width") {
  for_each_vector_level([] {
    Random random(5);
    for (int trial = 0; trial < 400; ++trial) {
      const RationalRows rows = random.draw_degenerate_sample().rows;
      const auto bit_width =
          static_cast<unsigned>(1 + random.draw_below(trial % 2 == 0 ? 40 : 200));
      std::vector<Integer> weights;
      while (weights.size() < rows[0].size()) weights.push_back(random.draw_integer(bit_width));
      require_scores(rows, weights);
    }
  });
}

TEST_CASE("sums at the limit of each accumulator width do not overflow") {
  for (const unsigned word_bits : {7U, 15U, 31U, 62U}) {
    const Rational max_entry = (Integer(1) << word_bits) - 1;
    const RationalRows rows{std::vector<Rational>(32, max_entry),
                            std::vector<Rational>(32, -max_entry), std::vector<Rational>(32, 1)};
    for (unsigned weight_bits = 1; weight_bits < 130; ++weight_bits) {
      require_scores(rows, std::vector<Integer>(32, (Integer(1) << weight_bits) - 1));
    }
  }
}
