#include "percert/io/model_file.hpp"
#include "simd/dispatch.hpp"
#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"
#include "test_support/networks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

Network generate_test_network(Random& random, std::size_t input_count) {
  const unsigned weight_bits =
      random.draw_one_in(2) ? 2 : static_cast<unsigned>(random.draw_between(3, 140));
  if (random.draw_one_in(4)) {
    Network linear_machine =
        generate_random_network(random, {input_count, 1 + random.draw_below(4)}, weight_bits);
    linear_machine.activation = Activation::argmax;
    return linear_machine;
  }
  std::vector<std::size_t> layer_widths{input_count};
  while (!random.draw_one_in(3)) layer_widths.push_back(random.draw_below(6));
  layer_widths.push_back(1 + random.draw_below(3));
  return generate_random_network(random, layer_widths, weight_bits);
}

void require_reference_outputs(const Network& network, const RationalRows& rows) {
  const Matrix outputs = transform_rows(network, Matrix(rows));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    REQUIRE(outputs.get_row(row) == compute_reference_outputs(network, rows[row]));
  }
}

}  // namespace

TEST_CASE("network outputs on rational inputs match the reference evaluator") {
  Random random(1);
  for (int trial = 0; trial < 400; ++trial) {
    const RationalRows rows = random.draw_degenerate_sample().rows;
    if (rows.empty()) continue;
    Network network = generate_test_network(random, rows[0].size());
    for (Unit& unit : network.layers[0]) {
      if (random.draw_one_in(2))
        unit.threshold = compute_reference_dot(unit.weights, rows[random.draw_below(rows.size())]);
    }
    require_reference_outputs(network, rows);
  }
}

TEST_CASE("argmax matches the reference for tied, close, zero and rescaled units") {
  Random random(11);
  for (int trial = 0; trial < 60; ++trial) {
    const RationalRows rows = random.draw_degenerate_sample().rows;
    if (rows.empty()) continue;
    const std::size_t input_count = rows[0].size();
    Network linear_machine =
        generate_random_network(random, {input_count, 3}, trial % 2 == 0 ? 2 : 70);
    linear_machine.activation = Activation::argmax;
    Layer& units = linear_machine.layers[0];
    units.push_back({std::vector<Rational>(input_count), 0});
    for (int copy_index = 0; copy_index < 4; ++copy_index) {
      Unit unit = units[random.draw_below(units.size())];
      const Integer scale_factor = Integer(1) << random.draw_below(90);
      unit.threshold += Rational(Integer(random.draw_between(-1, 1)), scale_factor);
      if (random.draw_one_in(4)) {
        for (Rational& weight : unit.weights) weight *= scale_factor;
      }
      units.push_back(std::move(unit));
    }
    require_reference_outputs(linear_machine, rows);
  }
}

TEST_CASE("network truth tables match the reference with every instruction set") {
  Random random(2);
  const simd::VectorLevel detected_level = simd::detect_vector_level();
  for (std::size_t trial = 0; trial < 48; ++trial) {
    simd::set_vector_level(
        std::min(detected_level, static_cast<simd::VectorLevel>(random.draw_below(4))));
    const Network network = generate_test_network(random, trial % 11);
    const std::vector<TruthTable> tables = compute_truth_tables(network);
    RationalRows rows;
    for (std::size_t x = 0; x < tables[0].size(); ++x)
      rows.push_back(decode_binary_input(x, trial % 11));
    const std::vector<Labels> outputs = evaluate(network, Matrix(rows));
    std::size_t mismatch_count = 0;
    for (std::size_t x = 0; x < rows.size(); ++x) {
      const std::vector<Rational> expected = compute_reference_outputs(network, rows[x]);
      for (std::size_t k = 0; k < expected.size(); ++k) {
        if (tables[k][x] != (expected[k] == 1) || outputs[k][x] != expected[k]) ++mismatch_count;
      }
    }
    CHECK(mismatch_count == 0);
  }
  simd::set_vector_level(detected_level);
}

TEST_CASE("a large truth table matches the reference at random assignments") {
  Random random(3);
  const Network network = generate_random_network(random, {21, 3, 2}, 30);
  const std::vector<TruthTable> tables = compute_truth_tables(network);
  for (int probe_index = 0; probe_index < 500; ++probe_index) {
    const std::size_t x = random.draw_below(tables[0].size());
    const std::vector<Rational> expected{tables[0][x] ? 1 : 0, tables[1][x] ? 1 : 0};
    REQUIRE(compute_reference_outputs(network, decode_binary_input(x, 21)) == expected);
  }
}

TEST_CASE("model serialization round-trips") {
  Random random(4);
  const TemporaryDirectory directory;
  for (int trial = 0; trial < 20; ++trial) {
    Model model{
        generate_test_network(random, 3), {"a\"]", "c=é", "c=x"}, true, {{"c", {"é", "x"}}}};
    model.outputs.assign(model.network.get_output_count(), {"y", "1,3", "the rest"});
    model.binary_inputs = false;
    model.options.missing = MissingPolicy::category;
    OutputFile file(directory.get_path("model.json"));
    write_model(model, file);
    const Model loaded_model = read_model(directory.get_path("model.json"));
    CHECK(loaded_model.network == model.network);
    CHECK(loaded_model.feature_names == model.feature_names);
    CHECK(loaded_model.has_header);
    CHECK(loaded_model.text_columns.at(0).values == model.text_columns[0].values);
    CHECK(loaded_model.outputs == model.outputs);
    CHECK(loaded_model.binary_inputs == false);
    CHECK(loaded_model.options.missing == MissingPolicy::category);
  }
}

TEST_CASE("JSON numbers are parsed exactly") {
  const TemporaryDirectory directory;
  const Model model =
      read_model(directory.write_file("unit.json", R"({"note": "a \"1\" \\", "n": [2],
    "weights": [0.1, -1e400, 123456789012345678901234567890, "7/2"], "threshold": 1E-400})"));
  const Unit expected{{Rational(1, 10), parse_number("-1e400"),
                       parse_number("123456789012345678901234567890"), Rational(7, 2)},
                      parse_number("1e-400")};
  CHECK(model.network == network_of(expected));
}

TEST_CASE("network evaluation throws on invalid input and at a time limit") {
  Network network = network_of({{1, 1}, 1});
  CHECK(get_error_code([&] { evaluate(network, Matrix(RationalRows{{1}})); }) == "input_mismatch");
  CHECK(get_error_code([&] { compute_truth_tables(network_of({std::vector<Rational>(40), 0})); }) ==
        "limit_exceeded");
  CHECK_THROWS_AS(compute_truth_tables(network, Control().within(0)), Stopped);
  network.activation = Activation::sigmoid;
  CHECK(get_error_code([&] { compute_truth_tables(network); }) == "unsupported");
}
