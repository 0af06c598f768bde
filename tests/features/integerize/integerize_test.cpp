#include "percert/report/integerize.hpp"
#include "features/integerize/game_oracle.hpp"
#include "numeric/real_number.hpp"
#include "test_support/boolean_functions.hpp"
#include "test_support/catch.hpp"
#include "test_support/command.hpp"
#include "test_support/errors.hpp"
#include "test_support/files.hpp"
#include "test_support/networks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

Dataset make_unlabeled_dataset(const RationalRows& rows) {
  Dataset data;
  data.features = Matrix(rows);
  return data;
}

/// Requires that the integer model matches `network` on `rows` and that the checker accepts the
/// certificate.
Integerization require_preserved_decisions(const Network& network, const RationalRows& rows,
                                           const Decisions& decisions,
                                           const IntegerizeOptions& options) {
  Integerization result = integerize(decisions, options);
  REQUIRE(result.verdict == IntegerVerdict::found);
  for (const auto& row : rows) {
    REQUIRE(compute_reference_outputs(result.model->network, row) ==
            compute_reference_outputs(network, row));
  }
  const TemporaryDirectory directory;
  OutputFile file(directory.get_path("proof.json"));
  write_certificate(decisions, result, {}, file);
  const ProcessResult checker_process = run_checker(directory.get_path("proof.json"));
  INFO(checker_process.standard_error);
  REQUIRE(checker_process.exit_code == 0);
  return result;
}

RationalRows list_binary_rows(std::size_t input_count) {
  RationalRows rows;
  for (std::size_t x = 0; x >> input_count == 0; ++x)
    rows.push_back(decode_binary_input(x, input_count));
  return rows;
}

/// Returns the L1 norm of the rounded weights at the first power-of-two scale with an integer
/// threshold.
Rational compute_power_of_two_rounding_norm(const Unit& unit, const RationalRows& rows) {
  for (Rational scale(1, 1 << 30);; scale *= 2) {
    std::vector<Rational> weights;
    Rational sum;
    for (const Rational& weight : unit.weights) {
      const Rational magnitude = abs(weight) * scale + Rational(1, 2);
      const Integer rounded_magnitude = numerator(magnitude) / denominator(magnitude);
      weights.emplace_back(rounded_magnitude * weight.sign());
      sum += rounded_magnitude;
    }
    std::optional<Rational> class_bounds[2];
    for (const auto& row : rows) {
      const bool is_positive = compute_reference_dot(unit.weights, row) > unit.threshold;
      const Rational score = compute_reference_dot(weights, row);
      if (!class_bounds[is_positive] || (score < *class_bounds[is_positive]) == is_positive)
        class_bounds[is_positive] = score;
    }
    if (!class_bounds[0] || !class_bounds[1]) return sum;
    Integer threshold = numerator(*class_bounds[0]) / denominator(*class_bounds[0]);
    if (threshold < *class_bounds[0]) ++threshold;
    if (threshold < *class_bounds[1]) return sum;
  }
}

std::optional<int> compute_expression_sign(const std::string& text) {
  return RealNumber::parse_expression(text, {}).compute_sign({});
}

}  // namespace

TEST_CASE("Every method preserves every decision of random units") {
  Random random(11);
  for (int trial = 0; trial < 60; ++trial) {
    INFO("round " << trial);
    const std::size_t input_count = 1 + random.draw_below(trial % 2 == 0 ? 7 : 4);
    const Network network =
        network_of(generate_random_unit(random, input_count, trial % 3 == 0 ? 3 : 20));
    const bool uses_all_inputs = trial % 2 == 0;
    RationalRows rows = uses_all_inputs
                            ? list_binary_rows(input_count)
                            : random.draw_rows(1 + random.draw_below(20), input_count, 6);
    for (auto& row : rows) row[0] /= uses_all_inputs ? 1 : 1 + random.draw_below(4);
    const Decisions decisions =
        uses_all_inputs ? decisions_of(RealModel{{network}})
                        : decisions_of(RealModel{{network}}, make_unlabeled_dataset(rows));
    const auto run_integerize = [&](const IntegerizeOptions& options) {
      return require_preserved_decisions(network, rows, decisions, options).units[0][0];
    };
    run_integerize({IntegerMethod::proof});
    const Integer compact_objective = run_integerize({IntegerMethod::compact}).objective;
    CHECK(compact_objective <= compute_power_of_two_rounding_norm(network.layers[0][0], rows));
    CHECK(run_integerize({IntegerMethod::minimal}).objective <= compact_objective);
    const Integer min_max_weight =
        run_integerize({IntegerMethod::minimal, Minimize::max}).objective;
    const std::size_t weight_bits = min_max_weight == 0 ? 1 : msb(min_max_weight) + 2;
    run_integerize({.bits = weight_bits});
    if (weight_bits > 1)
      CHECK(integerize(decisions, {.bits = weight_bits - 1}).verdict ==
            IntegerVerdict::too_few_bits);
  }
}

TEST_CASE("Networks and linear machines preserve their outputs, including ties") {
  Random random(12);
  for (int trial = 0; trial < 40; ++trial) {
    INFO("round " << trial);
    const bool is_linear_machine = trial % 2 == 0;
    Network network = generate_random_network(
        random,
        is_linear_machine ? std::vector<std::size_t>{3, 4} : std::vector<std::size_t>{3, 4, 3, 2},
        trial % 4 < 2 ? 2 : 30);
    if (is_linear_machine) network.activation = Activation::argmax;
    const RationalRows rows = trial % 3 == 0 ? list_binary_rows(3) : random.draw_rows(25, 3, 3);
    const Decisions decisions =
        trial % 3 == 0 ? decisions_of(RealModel{{network}})
                       : decisions_of(RealModel{{network}}, make_unlabeled_dataset(rows));
    require_preserved_decisions(network, rows, decisions, {IntegerMethod::proof});
    require_preserved_decisions(network, rows, decisions, {IntegerMethod::compact});
    if (!is_linear_machine)
      require_preserved_decisions(network, rows, decisions, {IntegerMethod::minimal});
  }
}

TEST_CASE("The compound game oracle finds the extreme coalitions") {
  Random random(13);
  for (int trial = 0; trial < 150; ++trial) {
    const std::size_t voter_count = random.draw_below(8);
    Expression compound_game;
    for (std::size_t k = 0, root_node = 0, game_count = 1 + random.draw_below(3); k < game_count;
         ++k) {
      const Unit unit = generate_random_unit(random, voter_count, random.draw_one_in(4) ? 70 : 3);
      const std::size_t game_node =
          compound_game.add_game(WeightedVotingGame{unit.weights, unit.threshold});
      root_node =
          k == 0 ? game_node
                 : compound_game.add_node(random.draw_one_in(2) ? Expression::Operator::conjunction
                                                                : Expression::Operator::disjunction,
                                          root_node, game_node);
    }
    const TruthTable table = compute_truth_table(compound_game, voter_count);
    std::vector<Integer> weights(voter_count);
    for (Integer& weight : weights) weight = random.draw_integer(trial % 5 == 0 ? 70 : 6);
    std::array<std::optional<Rational>, 2> expected_scores;
    for (std::size_t x = 0; x < table.size(); ++x) {
      const Rational score = compute_reference_dot({weights.begin(), weights.end()},
                                                   decode_binary_input(x, voter_count));
      auto& extreme_score = expected_scores[table[x]];
      if (!extreme_score || (score < *extreme_score) == table[x]) extreme_score = score;
    }
    const Control control;
    const ClassScoreBounds score_bounds =
        GameOracle(compound_game, control).find_extreme_scores(weights);
    REQUIRE(score_bounds.scores == expected_scores);
    for (const bool label : {false, true})
      REQUIRE((!expected_scores[label] || table[score_bounds.rows[label]] == label));
  }
}

TEST_CASE("signs of real numbers are exact") {
  CHECK(compute_expression_sign("sqrt(8) - 2*sqrt(2)") == 0);
  CHECK(compute_expression_sign("sqrt(2)*sqrt(3) - sqrt(6)") == 0);
  CHECK(compute_expression_sign("1/(sqrt(2)-1) - sqrt(2) - 1") == 0);
  CHECK(compute_expression_sign("sqrt(3+2*sqrt(2)) - sqrt(2) - 1 + 1e-300") == 1);
  CHECK(compute_expression_sign("sqrt(1e200+1) - 1e100") == 1);
  CHECK(compute_expression_sign("pi*e - e*pi") == 0);
  CHECK(compute_expression_sign("pi - 355/113") == -1);
  CHECK(compute_expression_sign("2*e-5.4365636569180904") == 1);
  CHECK(compute_expression_sign("sqrt(pi)*sqrt(pi) - pi") == std::nullopt);
  const auto get_parse_error = [](const char* text) {
    return get_error_code([&] { compute_expression_sign(text); });
  };
  for (const char* const text : {"", "sqrt 2", "(1", "2pi", "exp"})
    CHECK(get_parse_error(text) == "syntax_error");
  for (const char* const text : {"1/(sqrt(2)*sqrt(2)-2)", "sqrt(-1)"})
    CHECK(get_parse_error(text) == "invalid_value");
  CHECK(parse_number("-0x1.8p-3") == Rational(-3, 16));
  CHECK(parse_number("0X.Ap+4") == 10);
  CHECK_THROWS_AS(parse_number("0x1p99999999999999999999"), InputError);
}

TEST_CASE("the accumulator holds every partial sum and the threshold") {
  const auto get_accumulator_bits = [](std::vector<Rational> weights, int threshold,
                                       const DeviceInputs& device_inputs) {
    return compute_accumulator_bits(network_of({std::move(weights), threshold}), device_inputs);
  };
  CHECK(get_accumulator_bits({127}, 0, {}) == 8);
  CHECK(get_accumulator_bits({127, 1}, 0, {}) == 9);
  CHECK(get_accumulator_bits({-127, -1}, 0, {}) == 8);
  CHECK(get_accumulator_bits({1, 1, -1, -1}, 0, {1, 100, 100}) == 9);
  CHECK(get_accumulator_bits({1}, 13, {10, 0, 1}) == 9);
  CHECK(get_accumulator_bits({128}, 0, {1, -1, 0}) == 9);
}

TEST_CASE("Quantization appends the rounded rows to the scaled rows") {
  const std::vector<const char*> literals{"0",
                                          "0.25",
                                          "-0.5",
                                          "1.5",
                                          "-7",
                                          "1e-30",
                                          "-1/3",
                                          "3e25",
                                          "-0.12345678901234567",
                                          "0.9999999999999999999",
                                          "1/65536"};
  Random random(14);
  for (int trial = 0; trial < 200; ++trial) {
    RationalRows rows(1 + random.draw_below(4), std::vector<Rational>(trial % 4 == 0 ? 40 : 2));
    for (auto& row : rows) {
      for (int k = 0; k < 2; ++k) {
        row[random.draw_below(row.size())] =
            parse_number(literals[random.draw_below(literals.size())]);
      }
    }
    const std::array scales{"1", "10", "1e9", "255", "1/3", "0.02", "2.5", "1e40"};
    const Rational scale = parse_number(scales[random.draw_below(scales.size())]);
    const Unit unit{std::vector<Rational>(rows[0].size(), 1), 0};
    const Decisions decisions =
        decisions_of(RealModel{{network_of(unit)}}, make_unlabeled_dataset(rows), {scale});
    RationalRows rounded_rows = rows;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = 0; j < rows[i].size(); ++j) {
        const Rational magnitude = abs(rows[i][j] *= scale) + Rational(1, 2);
        rounded_rows[i][j] =
            Integer(numerator(magnitude) / denominator(magnitude)) * rows[i][j].sign();
      }
    }
    if (rounded_rows != rows) rows.insert(rows.end(), rounded_rows.begin(), rounded_rows.end());
    const Matrix& quantized_rows = std::get<Dataset>(decisions.kept).features;
    REQUIRE(quantized_rows.rows() == rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) REQUIRE(quantized_rows.get_row(i) == rows[i]);
  }
}
