#include "percert/two_layer.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "features/two_layer/moebius_transform.hpp"
#include "simd/dispatch.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/networks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

constexpr TwoLayerForm all_forms[] = {TwoLayerForm::polynomial, TwoLayerForm::perfect_dnf,
                                      TwoLayerForm::cover};

/// Requires that no term of the single output and no literal can be removed.
void require_prime_and_irredundant(const TwoLayerNetwork& cover, const Dataset& data) {
  const Labels& labels = data.targets[0].labels;
  const auto is_correct = [&](const Network& network) {
    return evaluate(network, data.features)[0] == labels;
  };
  const Network network = cover.to_network();
  REQUIRE(is_correct(network));
  for (std::size_t unit_index = 0; unit_index < cover.hidden_terms.size(); ++unit_index) {
    Network modified_network = network;
    modified_network.layers[1][0].weights[unit_index] = 0;
    REQUIRE_FALSE(is_correct(modified_network));
    for (std::size_t j = 0; j < network.input_count; ++j) {
      if (network.layers[0][unit_index].weights[j] == 0) continue;
      modified_network = network;
      Unit& product_unit = modified_network.layers[0][unit_index];
      if (std::exchange(product_unit.weights[j], 0) > 0) --product_unit.threshold;
      REQUIRE_FALSE(is_correct(modified_network));
    }
  }
}

Dataset make_binary_table(const RationalRows& rows, const Labels& labels) {
  Dataset data;
  data.features = Matrix(rows);
  data.feature_names.resize(data.features.columns());
  data.targets.push_back({"y", "1", "0", labels});
  return data;
}

}  // namespace

TEST_CASE("Each form computes every function of four inputs") {
  for (const TwoLayerForm form : all_forms) {
    for (std::uint64_t high_bits = 0; high_bits < 1024; ++high_bits) {
      std::vector<TruthTable> tables;
      tables.reserve(64);
      for (std::uint64_t low_bits = 0; low_bits < 64; ++low_bits)
        tables.emplace_back(4, std::vector{64 * high_bits + low_bits});
      REQUIRE(compute_truth_tables(build_two_layer(function_of(tables), form).to_network()) ==
              tables);
    }
  }
}

TEST_CASE("Each form is equivalent to a random deep network") {
  Random random(5);
  for (std::size_t trial = 0; trial < 33; ++trial) {
    const Network deep_network = generate_random_network(random, {trial % 11, 7, 6, 5, 3}, 5);
    for (const TwoLayerForm form : all_forms) {
      const TwoLayerNetwork two_layer_network = build_two_layer(deep_network, form);
      REQUIRE(compute_truth_tables(two_layer_network.to_network()) ==
              compute_truth_tables(deep_network));
      std::set<std::pair<std::uint64_t, std::uint64_t>> distinct_terms;
      for (std::size_t i = 0; i < two_layer_network.hidden_terms.size(); ++i) {
        distinct_terms.emplace(two_layer_network.hidden_terms[i][0],
                               two_layer_network.hidden_terms[i][1]);
      }
      CHECK(distinct_terms.size() == two_layer_network.hidden_terms.size());
    }
  }
}

TEST_CASE("The fast Moebius transform matches the reference implementation") {
  Random random(6);
  const simd::VectorLevel detected_level = simd::detect_vector_level();
  for (std::size_t input_count = 0; input_count <= 19; ++input_count) {
    simd::set_vector_level(
        std::min(detected_level, static_cast<simd::VectorLevel>(input_count % 4)));
    const TruthTable table = generate_random_truth_table(random, input_count);
    std::vector<std::int32_t> reference_coefficients(table.size());
    std::int32_t* const values = reference_coefficients.data();
    for (std::size_t x = 0; x < table.size(); ++x) values[x] = table[x] ? 1 : 0;
    for (std::size_t bit_mask = 1, table_size = reference_coefficients.size();
         bit_mask < table_size; bit_mask *= 2) {
      for (std::size_t x = bit_mask; x < table_size; x = (x + 1) | bit_mask)
        values[x] -= values[x - bit_mask];
    }
    CHECK(std::ranges::equal(compute_moebius_transform(table, {}), reference_coefficients));
  }
  simd::set_vector_level(detected_level);
}

TEST_CASE("Parity, whose coefficients are the largest, overflows no stage") {
  const BooleanFunction parity = std::get<BooleanFunction>(read_input("family:parity:21"));
  const UninitializedVector<std::int32_t> coefficients =
      compute_moebius_transform(parity.outputs[0].on_set.value(), {});
  std::size_t mismatch_count = 0;
  for (std::size_t input_mask = 1; input_mask < coefficients.size(); ++input_mask) {
    const int degree = std::popcount(input_mask);
    if (coefficients[input_mask] != (degree % 2 == 1 ? 1 : -1) * (1 << (degree - 1)))
      ++mismatch_count;
  }
  CHECK(mismatch_count == 0);
}

TEST_CASE("A cover of a truth table uses its don't-cares, and is prime and irredundant") {
  Random random(7);
  for (std::size_t trial = 0; trial < 18; ++trial) {
    const std::size_t input_count = 1 + trial % 9;
    TruthTable care_set = generate_random_truth_table(random, input_count);
    if (input_count > 6) care_set &= generate_random_truth_table(random, input_count);
    care_set.set_bit(0);
    BooleanFunction function =
        function_of({generate_random_truth_table(random, input_count) & care_set});
    function.outputs[0].care_set = care_set;
    require_prime_and_irredundant(build_two_layer(function, TwoLayerForm::cover),
                                  to_dataset(function));
  }
}

TEST_CASE("Two-layer synthesis handles tables of any width with duplicate rows") {
  Random random(8);
  for (const std::size_t feature_count : {1U, 3U, 8U, 12U, 63U, 64U, 65U, 130U}) {
    RationalRows rows = random.draw_rows(70, feature_count, 1, 2);
    for (auto& row : rows) {
      for (Rational& value : row) value = abs(value);
    }
    rows.push_back(rows[0]);
    const Network teacher_network = generate_random_network(random, {feature_count, 9, 1}, 4);
    const Dataset data = make_binary_table(rows, evaluate(teacher_network, Matrix(rows))[0]);
    require_prime_and_irredundant(build_two_layer(data, TwoLayerForm::cover), data);
    for (const TwoLayerForm form : {TwoLayerForm::perfect_dnf, TwoLayerForm::polynomial}) {
      if (form == TwoLayerForm::polynomial && feature_count > 12) {
        CHECK(get_error_code([&] { build_two_layer(data, form); }) == "limit_exceeded");
      } else {
        CHECK(evaluate(build_two_layer(data, form).to_network(), data.features)[0] ==
              data.targets[0].labels);
      }
    }
  }
}

TEST_CASE("A contradictory table gives the first row that contradicts an earlier one") {
  const Dataset data = make_binary_table({{1, 1}, {0, 0}, {1, 1}, {1, 1}, {0, 0}}, {1, 0, 1, 0, 1});
  for (const TwoLayerForm form : all_forms) {
    const TwoLayerNetwork result = build_two_layer(data, form);
    CHECK(result.outputs.at(0).contradiction == Conflict{{0, 1}, {3, 1}});
    CHECK(get_error_code([&] { result.to_network(); }) == "unsupported");
  }
}
