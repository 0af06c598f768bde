#include "percert/backprop.hpp"

#include <algorithm>
#include <cmath>

#include "test_support/catch.hpp"
#include "test_support/errors.hpp"
#include "test_support/networks.hpp"
#include "test_support/reference_checks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

/// For each layer and unit, the weights and then the threshold.
using ReferenceWeights = std::vector<std::vector<std::vector<double>>>;

ReferenceWeights to_reference_weights(const Network& network) {
  ReferenceWeights layers;
  for (const Layer& layer : network.layers) {
    auto& units = layers.emplace_back();
    for (const Unit& unit : layer) {
      auto& parameters = units.emplace_back();
      for (const Rational& weight : unit.weights) parameters.push_back(weight.convert_to<double>());
      parameters.push_back(unit.threshold.convert_to<double>());
    }
  }
  return layers;
}

template <class Visit>
void for_each_weight(const ReferenceWeights& layers, const Visit& visit) {
  for (std::size_t layer_index = 0; layer_index < layers.size(); ++layer_index) {
    for (std::size_t unit_index = 0; unit_index < layers[layer_index].size(); ++unit_index) {
      for (std::size_t j = 0; j < layers[layer_index][unit_index].size(); ++j)
        visit(layer_index, unit_index, j);
    }
  }
}

double compute_reference_error(const ReferenceWeights& layers, const RationalRows& rows,
                               const std::vector<Labels>& labels, std::size_t first_row,
                               std::size_t end_row) {
  double total_error = 0;
  for (std::size_t row = first_row; row < end_row; ++row) {
    std::vector<double> values;
    for (const Rational& value : rows[row]) values.push_back(value.convert_to<double>());
    for (const auto& layer : layers) {
      std::vector<double> layer_outputs;
      for (const auto& unit : layer) {
        double sum = -unit.back();
        for (std::size_t j = 0; j < values.size(); ++j) sum += unit[j] * values[j];
        layer_outputs.push_back(1 / (1 + std::exp(-sum)));
      }
      values = layer_outputs;
    }
    for (std::size_t k = 0; k < values.size(); ++k)
      total_error += std::pow(labels[k][row] - values[k], 2);
  }
  return total_error / 2;
}

/// Runs one unshuffled epoch, with gradients from central differences.
void run_finite_difference_epoch(ReferenceWeights& layers, ReferenceWeights& velocities,
                                 const RationalRows& rows, const std::vector<Labels>& labels,
                                 const BackpropOptions& options) {
  constexpr double difference_step = 1e-5;
  for (std::size_t first_row = 0; first_row < rows.size(); first_row += options.batch_size) {
    const std::size_t end_row = std::min<std::size_t>(rows.size(), first_row + options.batch_size);
    for_each_weight(layers, [&](std::size_t layer_index, std::size_t unit_index, std::size_t j) {
      double& weight = layers[layer_index][unit_index][j];
      const double original_weight = weight;
      weight = original_weight + difference_step;
      const double error_plus = compute_reference_error(layers, rows, labels, first_row, end_row);
      weight = original_weight - difference_step;
      const double error_minus = compute_reference_error(layers, rows, labels, first_row, end_row);
      weight = original_weight;
      double& velocity = velocities[layer_index][unit_index][j];
      velocity = options.momentum * velocity -
                 options.rate.value() * (error_plus - error_minus) / (2 * difference_step);
    });
    for_each_weight(layers, [&](std::size_t layer_index, std::size_t unit_index, std::size_t j) {
      layers[layer_index][unit_index][j] += velocities[layer_index][unit_index][j];
    });
  }
}

void require_close_weights(const ReferenceWeights& actual, const ReferenceWeights& expected,
                           double tolerance) {
  double max_difference = 0;
  for_each_weight(expected, [&](std::size_t layer_index, std::size_t unit_index, std::size_t j) {
    max_difference = std::max(max_difference, std::abs(actual.at(layer_index).at(unit_index).at(j) -
                                                       expected[layer_index][unit_index][j]));
  });
  CHECK(max_difference < tolerance);
}

RationalRows make_xor_inputs() {
  return {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
}

Backprop train_on_xor(const BackpropOptions& options, const Control& control = {}) {
  return backprop(Matrix(make_xor_inputs()), {{0, 1, 1, 0}}, options, control);
}

}  // namespace

TEST_CASE("Backpropagation matches finite-difference gradients") {
  const std::vector<std::vector<std::size_t>> hidden_layouts{{}, {1}, {3}, {9}, {4, 3}, {2, 9, 2}};
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const RationalRows rows = random.draw_rows(7, 1 + random.draw_below(5), 2, 1 + seed % 4);
    std::vector<Labels> labels(1 + random.draw_below(3));
    for (Labels& output_labels : labels) output_labels = random.draw_random_labels(rows.size());
    BackpropOptions options{.hidden_widths = hidden_layouts[seed % hidden_layouts.size()],
                            .rate = 0.5,
                            .momentum = seed < 3 ? 0 : 0.8,
                            .batch_size = 1 + seed % 7,
                            .target_error = 0,
                            .max_epochs = 0,
                            .shuffle = false,
                            .scale = false,
                            .seed = seed};
    ReferenceWeights layers = to_reference_weights(backprop(Matrix(rows), labels, options).network);
    ReferenceWeights velocities = layers;
    for_each_weight(velocities, [&](std::size_t layer_index, std::size_t unit_index,
                                    std::size_t j) { velocities[layer_index][unit_index][j] = 0; });
    options.max_epochs = 2;
    for (int epoch = 0; epoch < 2; ++epoch) {
      run_finite_difference_epoch(layers, velocities, rows, labels, options);
    }
    const Backprop run = backprop(Matrix(rows), labels, options);
    require_close_weights(to_reference_weights(run.network), layers, 1e-7);
    CHECK(std::abs(run.error - compute_reference_error(layers, rows, labels, 0, rows.size())) <
          1e-7);
  }
}

// The expected values come from the NumPy implementation in bench/peers/backprop.py.
TEST_CASE("Backpropagation with momentum matches NumPy from the same initial weights") {
  const auto make_eighths = [](int count) { return Rational(count, 8); };
  BackpropOptions options{
      .rate = 0.5,
      .target_error = 0,
      .max_epochs = 400,
      .shuffle = false,
      .scale = false,
      .initial_network = Network{2,
                                 Activation::sigmoid,
                                 {{{{make_eighths(2), make_eighths(1)}, make_eighths(2)},
                                   {{make_eighths(-4), make_eighths(3)}, make_eighths(-4)}},
                                  {{{make_eighths(4), make_eighths(-2)}, make_eighths(-1)}}}}};
  const Backprop online_run = train_on_xor(options);
  CHECK(std::abs(online_run.error - 0.007837751279774586) < 1e-11);
  require_close_weights(to_reference_weights(online_run.network),
                        {{{-3.719140871923598, -3.723432246777356, -5.438082403471623},
                          {-6.054255330967106, -6.0821371033443015, -2.2226302912760914}},
                         {{7.404007812075476, -7.699919289423337, 3.3499153347093222}}},
                        1e-9);
  options.batch_size = 3;
  CHECK(std::abs(train_on_xor(options).error - 0.002018455331500903) < 1e-11);
}

TEST_CASE("Backpropagation learns XOR for at least 95 of 100 seeds by default") {
  std::size_t converged_count = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Backprop run = train_on_xor({.seed = seed});
    if (run.outcome == BackpropOutcome::converged && run.prediction->get_error_count() == 0)
      ++converged_count;
  }
  CHECK(converged_count >= 95);
}

TEST_CASE("Backpropagation gives the same weights at every vector width") {
  Random random(5);
  const Matrix rows(random.draw_rows(70, 11, 50, 2));
  const std::vector<Labels> labels{random.draw_random_labels(70), random.draw_random_labels(70)};
  for (const std::uint64_t batch_size : {1, 5, 50}) {
    const BackpropOptions options{
        .hidden_widths = {{123, 21}}, .batch_size = batch_size, .max_epochs = 2};
    const Backprop expected_run = backprop(rows, labels, options);
    for_each_vector_level([&] {
      const Backprop run = backprop(rows, labels, options);
      CHECK(run.error == expected_run.error);
      CHECK(run.network == expected_run.network);
    });
  }
}

TEST_CASE("Backpropagation returns weights for the unscaled features") {
  Random random(2);
  RationalRows rows = random.draw_rows(40, 5, 9);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i][0] += 20;
    rows[i][3] = 7;
    if (i % 5 != 0) rows[i][4] = 0;
  }
  const std::vector<Labels> labels{random.draw_random_labels(rows.size())};
  const BackpropOptions options{.hidden_widths = {{5}}, .max_epochs = 20};
  const Backprop baseline_run = backprop(Matrix(rows), labels, options);
  const double error =
      compute_reference_error(to_reference_weights(baseline_run.network), rows, labels, 0, 40);
  CHECK(std::abs(baseline_run.error - error) < 1e-10);
  for (const Unit& unit : baseline_run.network.layers[0]) CHECK(unit.weights[3] == 0);

  const auto [factor, offset] = GENERATE(table<const char*, const char*>(
      {{"1e-400", "0"}, {"1e400", "0"}, {"1/3", "1700000000000000"}, {"1", "1e400"}}));
  CAPTURE(factor, offset);
  for (auto& row : rows) {
    for (Rational& value : row) value *= parse_number(factor);
    row[0] += parse_number(offset);
  }
  const Backprop run = backprop(Matrix(rows), labels, options);
  CHECK(std::abs(run.error - error) < 1e-8);
  CHECK(run.prediction->outputs == baseline_run.prediction->outputs);
  const Backprop resumed_run =
      backprop(Matrix(rows), labels, {.max_epochs = 0, .initial_network = run.network});
  CHECK(std::abs(resumed_run.error - error) < 1e-8);
  CHECK(resumed_run.network == run.network);
}

TEST_CASE("Backpropagation reports stalls, divergence, overflow and cancellation") {
  const Backprop stalled_run = backprop(Matrix(RationalRows{{1}, {1}}), {{0, 1}});
  CHECK(stalled_run.outcome == BackpropOutcome::stalled);
  CHECK(stalled_run.error >= 0.25);
  CHECK(stalled_run.prediction->get_error_count() == 1);

  const Backprop saturated_run = train_on_xor({.rate = 1e6});
  CHECK(saturated_run.outcome == BackpropOutcome::diverged);
  CHECK(saturated_run.error > saturated_run.initial_error);

  const Backprop overflowed_run = train_on_xor({.rate = 1e300});
  CHECK(overflowed_run.outcome == BackpropOutcome::diverged);
  CHECK(overflowed_run.overflowed);
  CHECK(overflowed_run.network == train_on_xor({.max_epochs = 0}).network);

  std::atomic<bool> is_cancelled = false;
  Control control;
  control.cancel = &is_cancelled;
  const Backprop cancelled_run = train_on_xor(
      {.observer = [&](std::uint64_t epoch, double) { is_cancelled = epoch == 7; }}, control);
  CHECK(cancelled_run.outcome == BackpropOutcome::undecided);
  CHECK(cancelled_run.stopped == StopReason::cancelled);
  CHECK(cancelled_run.network == train_on_xor({.max_epochs = 7}).network);
}

TEST_CASE(
    "Backpropagation escapes a stall with a saturated output, and reverts without improvement") {
  const Network saturated_network{1, Activation::sigmoid, {{{{60}, -30}}}};
  BackpropOptions options{.escape = false, .scale = false, .initial_network = saturated_network};
  const Matrix rows(RationalRows{{0}, {1}});
  const Backprop baseline_run = backprop(rows, {{0, 1}}, options);
  CHECK(baseline_run.outcome == BackpropOutcome::stalled);
  CHECK(baseline_run.prediction->get_error_count() == 1);
  CHECK_FALSE(baseline_run.escape);

  options.escape = true;
  const Backprop escaped_run = backprop(rows, {{0, 1}}, options);
  CHECK(escaped_run.outcome == BackpropOutcome::converged);
  CHECK(escaped_run.prediction->get_error_count() == 0);
  CHECK(escaped_run.escape.value().is_accepted);
  CHECK(escaped_run.escape.value().stall_error == baseline_run.error);
  CHECK(escaped_run.epochs == baseline_run.epochs + escaped_run.escape.value().epochs);

  // One row contradicts thirty identical rows, so the stall is at the minimum error.
  const Matrix identical_rows(RationalRows(31, {1}));
  Labels labels(31, 1);
  labels[0] = 0;
  options = {.hidden_widths = std::vector<std::size_t>{}, .batch_size = 31};
  const Backprop escape_run = backprop(identical_rows, {labels}, options);
  options.escape = false;
  const Backprop no_escape_run = backprop(identical_rows, {labels}, options);
  CHECK(escape_run.outcome == BackpropOutcome::stalled);
  CHECK_FALSE(escape_run.escape.value().is_accepted);
  CHECK(escape_run.epochs == no_escape_run.epochs);
  CHECK(escape_run.network == no_escape_run.network);
}

TEST_CASE("Backpropagation throws Stopped if cancelled before the first epoch") {
  std::atomic<bool> is_cancelled = false;
  Control control;
  control.cancel = &is_cancelled;
  BackpropOptions options{.observer = [&](std::uint64_t, double) { is_cancelled = true; }};
  options.max_epochs = GENERATE(0, 5);
  CHECK_THROWS_AS(train_on_xor(options, control), Stopped);
}

TEST_CASE("Backpropagation rejects invalid arguments") {
  CHECK(get_error_code([&] { train_on_xor({.hidden_widths = {{3, 0}}}); }) == "invalid_option");
  CHECK(get_error_code([&] { train_on_xor({.hidden_widths = {{10'000, 10'000}}}); }) ==
        "limit_exceeded");
  CHECK(get_error_code([&] { train_on_xor({.momentum = 1}); }) == "invalid_option");
  CHECK(get_error_code([&] { train_on_xor({.initial_network = network_of({{1, 1}, 0})}); }) ==
        "invalid_option");
  CHECK(get_error_code([&] { backprop(Matrix(make_xor_inputs()), {{0, 1, 2, 0}}); }) ==
        "input_mismatch");
  CHECK(get_error_code([&] { backprop(Matrix(make_xor_inputs()), {{0, 1}}); }) == "input_mismatch");
  CHECK(get_error_code([&] {
          backprop(Matrix(RationalRows{{parse_number("1e400")}}), {{1}}, {.scale = false});
        }) == "limit_exceeded");
}

TEST_CASE("Hardening reports exactly the changed rows, and refits only to reduce the error count") {
  std::size_t refit_count = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const RationalRows rows = random.draw_rows(30, 3, 4);
    Network sigmoid_network = generate_random_network(random, {3, 1 + seed % 6, 1 + seed % 2}, 3);
    sigmoid_network.activation = Activation::sigmoid;
    std::vector<Labels> labels(seed % 3 == 0 ? 0 : sigmoid_network.get_output_count());
    for (Labels& output_labels : labels) output_labels = random.draw_separable_labels(rows);
    const Hardening result = harden(sigmoid_network, Matrix(rows), labels);
    const std::vector<Labels> sigmoid_outputs = predict(sigmoid_network, Matrix(rows), {}).outputs;
    const auto find_mismatches = [&](const Network& network,
                                     const std::vector<Labels>& target_outputs) {
      std::vector<std::size_t> mismatched_rows;
      for (std::size_t row = 0; row < rows.size(); ++row) {
        const std::vector<Rational> outputs = compute_reference_outputs(network, rows[row]);
        bool is_mismatch = false;
        for (std::size_t k = 0; k < outputs.size(); ++k)
          is_mismatch |= outputs[k] == 1 - target_outputs[k][row];
        if (is_mismatch) mismatched_rows.push_back(row);
      }
      return mismatched_rows;
    };
    REQUIRE(result.network.activation == Activation::step);
    CHECK(result.network.layers[0] == sigmoid_network.layers[0]);
    CHECK(result.changed_rows == find_mismatches(result.network, sigmoid_outputs));
    if (!labels.empty())
      CHECK(result.step_prediction.misclassified_rows == find_mismatches(result.network, labels));
    const std::vector<Labels>& target_outputs = labels.empty() ? sigmoid_outputs : labels;
    const Network step_network{3, Activation::step, sigmoid_network.layers};
    CHECK(result.errors_before_refit == find_mismatches(step_network, target_outputs).size());
    if (result.refitted_outputs.empty()) {
      CHECK(result.network == step_network);
    } else {
      CHECK(find_mismatches(result.network, target_outputs).size() < result.errors_before_refit);
      ++refit_count;
    }
  }
  CHECK(refit_count > 20);
}
