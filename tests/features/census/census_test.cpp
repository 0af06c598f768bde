#include "percert/report/census.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "features/census/weight_cone.hpp"
#include "percert/function.hpp"
#include "percert/separability.hpp"
#include "test_support/boolean_functions.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"

namespace percert::testing {
namespace {

/// Returns the orbit of `table` under permutation and negation of inputs.
std::set<std::string> compute_reference_orbit(const TruthTable& table) {
  std::set<std::string> orbit;
  std::vector<std::size_t> permutation(table.get_input_count());
  std::iota(permutation.begin(), permutation.end(), std::size_t{0});
  do {
    for (std::size_t negation_mask = 0; negation_mask < table.size(); ++negation_mask) {
      orbit.insert(tabulate_predicate(table.get_input_count(), [&](std::size_t x) {
                     std::size_t permuted_point = 0;
                     for (std::size_t i = 0; i < permutation.size(); ++i)
                       permuted_point |= (x >> i & 1) << permutation[i];
                     return table[permuted_point ^ negation_mask];
                   }).hex());
    }
  } while (std::next_permutation(permutation.begin(), permutation.end()));
  return orbit;
}

std::vector<ThresholdClass> collect_classes(std::size_t input_count, Shard shard = {},
                                            std::optional<Minimize> minimize = {}) {
  std::vector<ThresholdClass> classes;
  take_census(input_count, {shard, minimize, "", [&](const ThresholdClass& threshold_class) {
                              classes.push_back(threshold_class);
                            }});
  return classes;
}

bool weights_realize_table(const ThresholdClass& threshold_class) {
  std::vector<std::int64_t> sums{0};
  for (const std::int64_t weight : threshold_class.weights) {
    for (std::size_t x = 0, sum_count = sums.size(); x < sum_count; ++x)
      sums.push_back(sums[x] + weight);
  }
  return threshold_class.table ==
         tabulate_predicate(threshold_class.weights.size(),
                            [&](std::size_t x) { return sums[x] > threshold_class.threshold; });
}

}  // namespace

TEST_CASE("census: counts match the published values") {
  const std::vector<std::array<std::uint64_t, 3>> published_counts{
      {2, 2, 1},
      {4, 3, 1},
      {14, 5, 2},
      {104, 10, 3},
      {1882, 27, 7},
      {94572, 119, 21},
      {15028134, 1113, 135},
      {8378070864, 29375, 2470},
      {17561539552946, 2730166, 175428}};
  for (std::size_t input_count = 0; input_count < published_counts.size(); ++input_count) {
    const Census census = take_census(input_count);
    CHECK(census.counts.function_count == published_counts[input_count][0]);
    CHECK(census.counts.class_count == published_counts[input_count][1]);
    CHECK(census.counts.self_dual_class_count == published_counts[input_count][2]);
  }
}

TEST_CASE("census: the classes' orbits are disjoint, and have the stated sizes") {
  for (std::size_t input_count = 0; input_count <= 4; ++input_count) {
    std::set<std::string> all_tables;
    for (const ThresholdClass& threshold_class : collect_classes(input_count)) {
      std::set<std::string> orbit = compute_reference_orbit(threshold_class.table);
      CHECK(orbit.size() == threshold_class.function_count);
      all_tables.merge(orbit);
      CHECK(orbit.empty());
    }
    CHECK(take_census(input_count).counts.function_count == all_tables.size());
  }
}

TEST_CASE("census: the visitor receives distinct tables with ascending weights that realize them") {
  for (const auto& [input_count, shard_count] : {std::pair{1U, 1U}, {6, 1}, {7, 20}, {8, 700}}) {
    const Shard shard{1 + shard_count / 2, shard_count};
    std::set<std::string> tables;
    Integer function_count;
    for (const ThresholdClass& threshold_class : collect_classes(input_count, shard)) {
      REQUIRE(weights_realize_table(threshold_class));
      REQUIRE(std::ranges::is_sorted(threshold_class.weights));
      tables.insert(threshold_class.table.hex());
      function_count += threshold_class.function_count;
    }
    const CensusCounts counts = take_census(input_count, {shard}).counts;
    CHECK(counts.class_count == tables.size());
    CHECK(counts.function_count == function_count);
  }
}

TEST_CASE("census: max_objective equals the maximum over the listed classes") {
  for (const auto& [objective, published_objective] :
       {std::pair{Minimize::max, 9}, {Minimize::sum, 33}}) {
    std::int64_t max_objective = 0;
    for (const ThresholdClass& threshold_class : collect_classes(6, {}, objective)) {
      REQUIRE(weights_realize_table(threshold_class));
      max_objective = std::max(max_objective, objective == Minimize::max
                                                  ? std::ranges::max(threshold_class.weights)
                                                  : std::reduce(threshold_class.weights.begin(),
                                                                threshold_class.weights.end()));
    }
    CHECK(max_objective == published_objective);
    const CensusCounts counts = take_census(6, {.minimize = objective}).counts;
    CHECK(counts.max_objective == published_objective);
    CHECK(counts == take_census(6, {{}, objective, "", [](const ThresholdClass&) {}}).counts);
  }
}

TEST_CASE("census: the floating-point simplex agrees with the exact simplex") {
  Random random(1);
  const Control control;
  std::array<std::size_t, 2> verdict_counts{};
  for (std::size_t trial = 0; trial < 66; ++trial) {
    const std::size_t input_count = trial % 11;
    WeightCone float_cone(input_count, control);
    WeightCone exact_cone(input_count, control, 0);
    ConeBasis basis = float_cone.get_initial_basis();
    for (std::size_t step = 0; step < 25; ++step) {
      const auto decision =
          static_cast<BranchDecision>(random.draw_below(std::size_t{2} << input_count));
      float_cone.push_decision(decision);
      exact_cone.push_decision(decision);
      ConeBasis next_basis;
      ConeWeights weights;
      const bool is_feasible =
          exact_cone.find_weights(exact_cone.get_initial_basis(), next_basis, weights);
      REQUIRE(float_cone.find_weights(basis, next_basis, weights) == is_feasible);
      ++verdict_counts[is_feasible ? 1 : 0];
      if (is_feasible) basis = next_basis;
      float_cone.truncate_rows(float_cone.get_row_count() - (is_feasible ? 0 : 1));
      exact_cone.truncate_rows(float_cone.get_row_count());
    }
  }
  CHECK(std::ranges::min(verdict_counts) > 300);
}

TEST_CASE("census: a shard does not depend on the threads or the vector instructions") {
  const CensusOptions options{{2, 9}};
  const std::string expected = format_answer_json(take_census(8, options), 0);
  Control control;
  for (const simd::VectorLevel level : {simd::VectorLevel::portable, simd::VectorLevel::baseline,
                                        simd::VectorLevel::avx2, simd::VectorLevel::avx512}) {
    simd::set_vector_level(std::min(level, simd::detect_vector_level()));
    control.threads += 1;
    CHECK(format_answer_json(take_census(8, options, control), 0) == expected);
  }
}

TEST_CASE("census: repeatedly interrupted shards merge to the complete census") {
  const TemporaryDirectory directory;
  std::vector<std::string> shard_paths;
  std::size_t stop_count = 0;
  for (std::uint64_t shard_index = 1; shard_index <= 3; ++shard_index) {
    shard_paths.push_back(directory.get_path(std::to_string(shard_index)));
    double timeout_seconds = 0;
    while (take_census(8, {{shard_index, 3}, {}, shard_paths.back()},
                       Control().within(timeout_seconds))
               .stopped) {
      timeout_seconds = 1.3 * timeout_seconds + 0.0002;
      ++stop_count;
    }
  }
  CHECK(stop_count > 3);
  CHECK(format_answer_json(merge_census(8, {shard_paths.begin(), shard_paths.end()}), 0) ==
        format_answer_json(take_census(8), 0));
  const CensusOptions options{{}, {}, directory.get_path("new"), [](const ThresholdClass&) {}};
  CHECK(get_error_option([&] { take_census(3, options); }) == "resume");
}

}  // namespace percert::testing
