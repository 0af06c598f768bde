// Separability and order of Boolean functions, checked against their explicit rows.
#include "percert/order.hpp"

#include <bit>

#include "features/order/monomial_features.hpp"
#include "features/order/order_search.hpp"
#include "test_support/boolean_functions.hpp"
#include "test_support/catch.hpp"
#include "test_support/reference_checks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

/// Replaces each input in `conflict` by its index in the care set.
Conflict reindex_to_care_set(Conflict conflict, const FunctionOutput& output) {
  for (ConflictRow& entry : conflict) {
    if (!output.care_set) break;
    REQUIRE((*output.care_set)[entry.row]);
    std::size_t index = 0;
    for (std::size_t x = 0; x < entry.row; ++x) index += (*output.care_set)[x] ? 1 : 0;
    entry.row = index;
  }
  return conflict;
}

/// Checks the polynomial (upper bound) and the conflict (lower bound).
void require_order_evidence(const BooleanFunction& function, const OrderResult& result) {
  REQUIRE(result.verdict == Verdict::separable);
  const FunctionOutput& output = function.outputs[0];
  const OnOffSets on_off_sets = compute_on_off_sets(output);
  std::vector<std::size_t> input_masks;
  for (const OrderTerm& term : result.terms) {
    REQUIRE(term.inputs.size() <= result.order);
    input_masks.emplace_back();
    for (const std::size_t input_index : term.inputs)
      input_masks.back() |= std::size_t{1} << input_index;
  }
  std::size_t violation_count = 0;
  for (std::size_t x = 0; x < on_off_sets[0].size(); ++x) {
    Integer sum;
    for (std::size_t i = 0; i < input_masks.size(); ++i) {
      if ((x & input_masks[i]) == input_masks[i]) sum += result.terms[i].coefficient;
    }
    violation_count += on_off_sets[sum > result.threshold ? 0 : 1][x] ? 1 : 0;
  }
  REQUIRE(violation_count == 0);
  REQUIRE(result.conflict.empty() == (result.order == 0));
  for (const auto& [x, multiplier] : result.conflict)
    violation_count += multiplier > 0 && on_off_sets[0][x] != on_off_sets[1][x] ? 0 : 1;
  for (std::size_t input_mask = 0; input_mask < on_off_sets[0].size(); ++input_mask) {
    if (static_cast<std::size_t>(std::popcount(input_mask)) >= result.order) continue;
    Integer sum;
    for (const auto& [x, multiplier] : result.conflict) {
      if ((x & input_mask) == input_mask) sum += on_off_sets[1][x] ? multiplier : -multiplier;
    }
    violation_count += sum == 0 ? 0 : 1;
  }
  REQUIRE(violation_count == 0);
}

std::size_t find_verified_order(const BooleanFunction& function) {
  const OrderResult result = find_order(function).at(0);
  require_order_evidence(function, result);
  return result.order;
}

}  // namespace

TEST_CASE("The separability evidence of a function is valid on its rows") {
  Random random(1);
  for (std::size_t trial = 0; trial < 132; ++trial) {
    const BooleanFunction function = generate_random_function(random, trial % 12);
    const ReferenceSample sample = build_monomial_sample(function, 1);
    if (sample.rows.empty()) continue;
    const Backend backend = trial % 7 == 0 ? Backend::z3 : Backend::native;
    Separability result = decide_separability(function, {.backend = backend}).at(0);
    result.conflict = reindex_to_care_set(result.conflict, function.outputs[0]);
    require_valid_certificate(sample, result);
  }
}

TEST_CASE("there are 104 threshold functions of three inputs") {
  std::vector<TruthTable> all_functions;
  all_functions.reserve(256);
  for (std::uint64_t table_word = 0; table_word < 256; ++table_word)
    all_functions.emplace_back(3, std::vector{table_word});
  const auto results = decide_separability(function_of(all_functions));
  CHECK(std::ranges::count(results, Verdict::separable, &Separability::verdict) == 104);
  CHECK(std::ranges::count(results, SeparabilityMethod::unateness, &Separability::method) ==
        256 - 104);
}

TEST_CASE("Row generation gives the maximum margin over all rows") {
  const auto function = function_of({parse_test_truth_table("game:[31;13,11,9,7,7,5,4,3,2,1,1]")});
  const Separability function_result = decide_separability(function, {.max_margin = true}).at(0);
  const Separability table_result =
      decide_separability(to_dataset(function), {.max_margin = true}).at(0);
  CHECK(function_result.margin.value().squared == table_result.margin.value().squared);
  CHECK(function_result.weights == table_result.weights);
}

TEST_CASE("The weights of a large threshold function reproduce its truth table") {
  for (const std::string family_name : {"ladder", "odd-max-bit", "comparison", "majority"}) {
    const TruthTable table = parse_test_truth_table("family:" + family_name + ":20");
    const Separability result = decide_separability(function_of({table})).at(0);
    REQUIRE(result.verdict == Verdict::separable);
    const std::vector<Rational> weights(result.weights.begin(), result.weights.end());
    CHECK(compute_truth_table(WeightedVotingGame{weights, result.threshold}) == table);
    CHECK(compute_truth_table(WeightedVotingGame{weights, result.threshold + 1}) == table);
  }
}

TEST_CASE("The order of a function and of its table has evidence for both bounds") {
  Random random(2);
  for (std::size_t trial = 0; trial < 200; ++trial) {
    const BooleanFunction function = generate_random_function(random, trial % 8);
    const std::size_t order = find_verified_order(function);
    if (function.outputs[0].get_row_count() == 0) continue;
    const Dataset data = to_dataset(function);
    OrderResult table_result = find_order(data).at(0);
    for (ConflictRow& entry : table_result.conflict) entry.row = data.row_number(entry.row) - 1;
    require_order_evidence(function, table_result);
    REQUIRE(table_result.order == order);
  }
}

TEST_CASE("The order of a symmetric function is its number of sign changes") {
  Random random(3);
  for (std::size_t input_count = 1; input_count <= 10; ++input_count) {
    CHECK(find_verified_order(function_of({parse_test_truth_table(
              "family:parity:" + std::to_string(input_count))})) == input_count);
    for (int trial = 0; trial < 3; ++trial) {
      const std::size_t output_mask = random.draw_below(std::size_t{2} << input_count);
      const auto evaluate_input = [&](std::size_t x) {
        return ((output_mask >> std::popcount(x)) & 1U) != 0;
      };
      const auto sign_change_count =
          std::popcount((output_mask ^ (output_mask >> 1U)) & ((1U << input_count) - 1));
      CHECK(find_verified_order(function_of({tabulate_predicate(input_count, evaluate_input)})) ==
            static_cast<std::size_t>(sign_change_count));
    }
  }
}

TEST_CASE("Row generation finds the order of a function of 14 inputs") {
  const std::string weights_text = ";1,2,3,4,5,6,7,8,9,10,11,12,13,14]";
  CHECK(find_verified_order(function_of(
            {parse_test_truth_table("game:[40" + weights_text + "^[65" + weights_text)})) == 2);
}

TEST_CASE("The spectral search agrees with the solver and returns exact evidence") {
  Random random(15);
  std::array<std::size_t, 2> verdict_counts{};
  for (int trial = 0; trial < 6; ++trial) {
    std::string hex_literal = "hex:";
    while (hex_literal.size() < 4 + 64) hex_literal += "0123456789abcdef"[random.draw_below(16)];
    const BooleanFunction function = read_function(hex_literal);
    const std::size_t order = find_verified_order(function);
    const OnOffSets on_off_sets = compute_on_off_sets(function.outputs[0]);
    const InputSymmetry trivial_symmetry(8);
    for (std::size_t degree = 3; degree <= 5; ++degree) {
      const MonomialFeatures features(on_off_sets, trivial_symmetry, degree);
      const auto result = decide_by_spectrum(on_off_sets, features.get_representatives(), {});
      if (!result) continue;
      const bool is_separable = result->verdict == Verdict::separable;
      ++verdict_counts.at(is_separable ? 1 : 0);
      CHECK(is_separable == (degree >= order));
      CHECK((is_separable ? features.find_violated_inputs(*result, 1, {}).empty()
                          : is_monomial_conflict(on_off_sets, result->conflict, degree, {})));
    }
  }
  CHECK(verdict_counts[0] >= 4);
  CHECK(verdict_counts[1] >= 8);
}

TEST_CASE("An invalid monomial conflict is rejected") {
  const OnOffSets on_off_sets =
      compute_on_off_sets(function_of({parse_test_truth_table("hex:96")}).outputs[0]);
  const Conflict face_conflict{{0, 1}, {1, 1}, {2, 1}, {3, 1}};
  CHECK(is_monomial_conflict(on_off_sets, face_conflict, 1, {}));
  CHECK_FALSE(is_monomial_conflict(on_off_sets, face_conflict, 2, {}));
  CHECK_FALSE(is_monomial_conflict(on_off_sets, {{0, 1}, {1, 2}}, 0, {}));
  CHECK_FALSE(is_monomial_conflict(on_off_sets, {{0, 1}, {3, -1}}, 0, {}));
  CHECK_FALSE(is_monomial_conflict(on_off_sets, {}, 0, {}));
}
