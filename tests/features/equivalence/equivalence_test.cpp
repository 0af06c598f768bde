#include "percert/equivalence.hpp"

#include <algorithm>

#include "percert/core/error.hpp"
#include "test_support/catch.hpp"
#include "test_support/networks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

/// Also requires that a reported counterexample is valid.
EquivalenceResult compare_networks(const Network& first_network, const Network& second_network,
                                   EquivalenceMethod method = EquivalenceMethod::automatic) {
  EquivalenceResult result =
      decide_equivalence(Model{first_network}, Model{second_network}, method);
  if (result.verdict == EquivalenceVerdict::different) {
    const std::vector<Rational> input(result.counterexample.begin(), result.counterexample.end());
    REQUIRE((compute_reference_outputs(first_network, input).at(result.output_index) == 1) ==
            result.first_operand_output);
    REQUIRE((compute_reference_outputs(second_network, input).at(result.output_index) == 1) !=
            result.first_operand_output);
  }
  return result;
}

EquivalenceVerdict compare_truth_tables(const Network& first_network,
                                        const Network& second_network) {
  return compute_truth_tables(first_network) == compute_truth_tables(second_network)
             ? EquivalenceVerdict::equivalent
             : EquivalenceVerdict::different;
}

/// Returns integer weights and a threshold that equals the score of some input.
Unit make_unit_with_tie(Random& random, std::size_t input_count, unsigned weight_bits) {
  Unit unit;
  for (std::size_t j = 0; j < input_count; ++j) {
    unit.weights.emplace_back(random.draw_integer(weight_bits));
    if (random.draw_one_in(2)) unit.threshold += unit.weights.back();
  }
  return unit;
}

/// Returns different weights for the function of `unit`, whose weights must be integers.
Unit make_equivalent_unit(Random& random, Unit unit) {
  const std::size_t scale = unit.weights.size() + 1;
  for (Rational& weight : unit.weights) weight = weight * scale + random.draw_below(2);
  unit.threshold = (unit.threshold + 1) * scale - 1;
  return unit;
}

}  // namespace

TEST_CASE("Every method agrees with the truth tables on two units") {
  Random random(9);
  std::size_t equivalent_count = 0;
  for (std::size_t trial = 0; trial < 600; ++trial) {
    constexpr unsigned bit_widths[] = {1, 3, 8, 58, 61, 118, 122, 200};
    const Unit unit = generate_random_unit(random, trial % 13,
                                           bit_widths[random.draw_below(std::size(bit_widths))]);
    Unit perturbed_unit =
        random.draw_one_in(4) ? generate_random_unit(random, trial % 13, 3) : unit;
    for (Rational& weight : perturbed_unit.weights)
      weight += Rational(random.draw_between(-1, 1), 30);
    const Network first_network = network_of(unit);
    const Network second_network = network_of(perturbed_unit);
    const EquivalenceVerdict expected_verdict = compare_truth_tables(first_network, second_network);
    REQUIRE(compare_networks(first_network, second_network, EquivalenceMethod::half_sums).verdict ==
            expected_verdict);
    REQUIRE(
        compare_networks(first_network, second_network, EquivalenceMethod::enumeration).verdict ==
        expected_verdict);
    if (expected_verdict == EquivalenceVerdict::equivalent) ++equivalent_count;
  }
  CHECK(equivalent_count > 100);
  CHECK(equivalent_count < 500);
}

TEST_CASE("Z3 agrees with the truth tables on networks") {
  Random random(10);
  std::size_t equivalent_count = 0;
  for (std::size_t trial = 0; trial < 40; ++trial) {
    const Network first_network =
        generate_random_network(random, {trial % 7, 4, 3, 2}, trial % 5 == 0 ? 70 : 3);
    Network second_network = first_network;
    second_network.layers[trial % 3][0] =
        generate_random_unit(random, first_network.layers[trial % 3][0].weights.size(), 3);
    const EquivalenceVerdict expected_verdict = compare_truth_tables(first_network, second_network);
    REQUIRE(compare_networks(first_network, second_network, EquivalenceMethod::z3).verdict ==
            expected_verdict);
    if (expected_verdict == EquivalenceVerdict::equivalent) ++equivalent_count;
  }
  CHECK(equivalent_count > 4);
  CHECK(equivalent_count < 36);
}

TEST_CASE("Large units are compared by meet-in-the-middle search") {
  Random random(11);
  for (const auto& [input_count, weight_bits] : {std::pair{36U, 44U}, {34U, 90U}, {200U, 3U}}) {
    Unit unit = make_unit_with_tie(random, input_count, weight_bits);
    const Network equivalent_network = network_of(make_equivalent_unit(random, unit));
    const EquivalenceResult equivalent_result =
        compare_networks(network_of(unit), equivalent_network);
    CHECK(equivalent_result.verdict == EquivalenceVerdict::equivalent);
    CHECK(equivalent_result.method == EquivalenceMethod::half_sums);
    --unit.threshold;
    CHECK(compare_networks(network_of(unit), equivalent_network, EquivalenceMethod::half_sums)
              .verdict == EquivalenceVerdict::different);
  }
}

TEST_CASE("Large networks are compared by merging equal units, and then by Z3") {
  Random random(12);
  Network first_network{60, Activation::step, {Layer(5), {{{1, 2, 3, 4, 5}, 7}}}};
  for (Unit& unit : first_network.layers[0]) unit = make_unit_with_tie(random, 60, 5);
  Network second_network = first_network;
  for (Unit& unit : second_network.layers[0]) unit = make_equivalent_unit(random, unit);
  std::ranges::reverse(second_network.layers[0]);
  CHECK(compare_networks(first_network, second_network).verdict == EquivalenceVerdict::different);
  std::ranges::reverse(second_network.layers[1][0].weights);
  Unit& negated_unit = second_network.layers[0][0];
  for (Rational& weight : negated_unit.weights) weight = -weight;
  negated_unit.threshold = -negated_unit.threshold - 1;
  Unit& output_unit = second_network.layers[1][0];
  output_unit.threshold -= output_unit.weights[0];
  output_unit.weights[0] = -output_unit.weights[0];
  const EquivalenceResult equivalent_result = compare_networks(first_network, second_network);
  CHECK(equivalent_result.verdict == EquivalenceVerdict::equivalent);
  CHECK(equivalent_result.method == EquivalenceMethod::structure);

  // The networks differ only on the all-ones input, which sampling does not find.
  second_network.layers[0].push_back({std::vector<Rational>(60, 1), 59});
  const bool is_active =
      compute_reference_outputs(first_network, std::vector<Rational>(60, 1))[0] == 1;
  second_network.layers[1][0].weights.emplace_back(is_active ? -99 : 99);
  const EquivalenceResult different_result = compare_networks(first_network, second_network);
  CHECK(different_result.method == EquivalenceMethod::z3);
  CHECK(different_result.counterexample == std::vector<std::uint8_t>(60, 1));
}

TEST_CASE("Truth table inputs are paired by name, and the smallest counterexample is found") {
  Random random(13);
  for (const std::size_t input_count : {2U, 7U, 12U, 19U}) {
    BooleanFunction first_function =
        function_of({generate_random_truth_table(random, input_count)});
    first_function.has_input_names = true;
    BooleanFunction second_function = first_function;
    std::rotate(second_function.input_names.begin(), second_function.input_names.begin() + 1,
                second_function.input_names.end());
    const TruthTable& table = first_function.outputs[0].on_set.value();
    for (std::size_t x = 0; x < table.size(); ++x) {
      second_function.outputs[0].on_set.value().set_bit(x >> 1 | (x & 1) << (input_count - 1),
                                                        table[x]);
    }
    CHECK(decide_equivalence(first_function, second_function).verdict ==
          EquivalenceVerdict::equivalent);

    const std::size_t x = table.size() / 2 + random.draw_below(table.size() / 2 - 1);
    TruthTable flip_mask(input_count);
    for (const std::size_t index : {x, table.size() - 1}) flip_mask.set_bit(index);
    first_function.outputs[0].on_set.value() ^= flip_mask;
    const EquivalenceResult result = decide_equivalence(first_function, second_function);
    CHECK(std::vector<Rational>(result.counterexample.begin(), result.counterexample.end()) ==
          decode_binary_input(x, input_count));
    first_function.outputs[0].care_set = ~flip_mask;
    CHECK(decide_equivalence(first_function, second_function).verdict ==
          EquivalenceVerdict::equivalent);
  }
}

TEST_CASE("A limit leaves equivalence undecided") {
  const Model model{network_of({{1, 2}, 1})};
  const EquivalenceResult result =
      decide_equivalence(model, model, EquivalenceMethod::automatic, Control().within(0));
  CHECK(result.verdict == EquivalenceVerdict::undecided);
  CHECK(result.stopped == StopReason::time_limit);
}
