#include <map>

#include "percert/integer_weights.hpp"
#include "test_support/boolean_functions.hpp"
#include "test_support/catch.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

TruthTable tabulate_weights(const std::vector<long>& weights, long threshold) {
  return tabulate_predicate(weights.size(), [&](std::size_t x) {
    long sum = 0;
    for (std::size_t j = 0; j < weights.size(); ++j) sum += ((x >> j) & 1U) != 0 ? weights[j] : 0;
    return sum > threshold;
  });
}

bool is_optimal_realization(const IntegerWeights& result, const TruthTable& table) {
  std::vector<long> weights;
  weights.reserve(result.weights.size());
  for (const Integer& weight : result.weights) weights.push_back(weight.convert_to<long>());
  return result.is_optimal() &&
         tabulate_weights(weights, result.threshold.convert_to<long>()) == table;
}

/// Returns the minimal L1 and maximum norm of each threshold function, over weights within
/// +-`max_weight`.
std::map<std::uint64_t, std::array<long, 2>> minimize_by_brute_force(std::size_t input_count,
                                                                     long max_weight) {
  std::map<std::uint64_t, std::array<long, 2>> minima;
  const std::size_t row_count = std::size_t{1} << input_count;
  std::vector<long> weights(input_count, -max_weight);
  for (std::size_t carry_index = 0; carry_index < input_count;) {
    long sums[32] = {};
    long sum = 0;
    long max_magnitude = 0;
    for (std::size_t j = 0; j < input_count; ++j) {
      sum += std::abs(weights[j]);
      max_magnitude = std::max(max_magnitude, std::abs(weights[j]));
      const long weight = weights[j];
      for (std::size_t x = 0; x < (1U << j); ++x) sums[x + (1U << j)] = sums[x] + weight;
    }
    std::uint64_t rows_by_score[64] = {};
    for (std::size_t x = 0; x < row_count; ++x)
      rows_by_score[sums[x] + 32] |= std::uint64_t{1} << x;
    std::uint64_t table_word = 0;
    for (int score_index = 63; score_index >= 0; --score_index) {
      if (rows_by_score[score_index] == 0 && score_index != 63) continue;
      table_word |= rows_by_score[score_index];
      auto& entry = minima.try_emplace(table_word, std::array{sum, max_magnitude}).first->second;
      entry = {std::min(entry[0], sum), std::min(entry[1], max_magnitude)};
    }
    for (carry_index = 0; carry_index < input_count && ++weights[carry_index] > max_weight;
         ++carry_index)
      weights[carry_index] = -max_weight;
  }
  return minima;
}

}  // namespace

// Weights up to the input count realize every function. A minimal solution with a larger weight
// would appear as a mismatch.
TEST_CASE("Minimal weights match brute force on all threshold functions of up to five inputs") {
  constexpr std::size_t function_counts[] = {4, 14, 104, 1882, 94572};
  for (std::size_t input_count = 1; input_count <= 5; ++input_count) {
    const auto minima = minimize_by_brute_force(input_count, static_cast<long>(input_count));
    REQUIRE(minima.size() == function_counts[input_count - 1]);
    std::size_t mismatch_count = 0;
    std::size_t visited_count = 0;
    for (const auto& [table_word, objectives] : minima) {
      const TruthTable table(input_count, {table_word});
      const bool record_proof = ++visited_count % 97 == 0;
      const IntegerWeights sum_result = least_weights(table, {Minimize::sum, false, record_proof});
      const IntegerWeights max_result = least_weights(table, {Minimize::max, false, record_proof});
      mismatch_count +=
          sum_result.objective != objectives[0] || max_result.objective != objectives[1] ||
          !is_optimal_realization(visited_count % 2 == 0 ? sum_result : max_result, table);
    }
    CHECK(mismatch_count == 0);
  }
}

TEST_CASE("Minimal weights exist for exactly the threshold functions of four inputs") {
  std::size_t threshold_function_count = 0;
  for (std::uint64_t table_word = 0; table_word < 65536; ++table_word) {
    threshold_function_count +=
        least_weights(TruthTable(4, {table_word})).verdict == IntegerVerdict::found;
  }
  CHECK(threshold_function_count == 1882);
  const TruthTable two_pairs_function = parse_test_truth_table("expr:a&b|c&d");
  CHECK(least_weights(two_pairs_function).verdict == IntegerVerdict::not_separable);
  CHECK(least_weights(two_pairs_function, {.record_proof = true}).conflict.size() == 4);
}

TEST_CASE("The fast path and the proof-recording path find the same minimum") {
  Random random(5);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<long> weights(7 + random.draw_below(4));
    for (long& weight : weights) weight = random.draw_between(-30, 30);
    const TruthTable table = tabulate_weights(weights, random.draw_between(-20, 20));
    const Minimize norm_kind = random.draw_one_in(2) ? Minimize::sum : Minimize::max;
    const bool preserve_types = random.draw_one_in(2);
    const IntegerWeights fast_result = least_weights(table, {norm_kind, preserve_types, false});
    const IntegerWeights proof_result = least_weights(table, {norm_kind, preserve_types, true});
    REQUIRE(is_optimal_realization(fast_result, table));
    REQUIRE(is_optimal_realization(proof_result, table));
    REQUIRE(fast_result.objective == proof_result.objective);
    REQUIRE(proof_result.proof.bound == proof_result.objective);
    REQUIRE(fast_result.dummies == proof_result.dummies);
    REQUIRE((!preserve_types || (fast_result.preserves_types() && proof_result.preserves_types())));
  }
}

TEST_CASE("The search for minimal weights stops at a limit") {
  const TruthTable table = parse_test_truth_table("game:[56;23,15,13,11,9,8,3,2,2]");
  CHECK(least_weights(table).objective == 86);
  const IntegerWeights result = least_weights(table, {.record_proof = true}, Control().within(0));
  CHECK(result.stopped == StopReason::time_limit);
  CHECK(!result.is_optimal());
}
