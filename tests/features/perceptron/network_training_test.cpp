#include "percert/network_training.hpp"

#include "test_support/catch.hpp"
#include "test_support/random.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

/// Applies the update rule of all layers to one row, in rationals. Returns whether the row was
/// misclassified.
bool apply_reference_update(Network& network, const std::vector<Rational>& row, bool label,
                            const TrainingOptions& options) {
  RationalRows activations{row};
  for (const Layer& layer : network.layers) {
    std::vector<Rational> outputs;
    for (const Unit& unit : layer) {
      outputs.emplace_back(
          compute_reference_dot(unit.weights, activations.back()) > unit.threshold ? 1 : 0);
    }
    activations.push_back(outputs);
  }
  if ((activations.back()[0] == 1) == label) return false;
  activations.back()[0] = 1;
  for (std::size_t layer_index = 0; layer_index < network.layers.size(); ++layer_index) {
    for (std::size_t unit_index = 0; unit_index < network.layers[layer_index].size();
         ++unit_index) {
      Unit& unit = network.layers[layer_index][unit_index];
      const Rational step =
          options.rate * (label ? 1 : -1) * activations[layer_index + 1][unit_index];
      for (std::size_t j = 0; j < unit.weights.size(); ++j) {
        unit.weights[j] += step * activations[layer_index][j];
      }
      unit.threshold -= step * options.bias_input * options.bias_input;
    }
  }
  return true;
}

Network make_random_step_network(Random& random, std::size_t input_count) {
  Network network{input_count, Activation::step, std::vector<Layer>(1 + random.draw_below(3))};
  for (Layer& layer : network.layers) {
    const std::size_t unit_count = &layer == &network.layers.back() ? 1 : random.draw_below(4);
    for (const auto& weights : random.draw_rows(unit_count, input_count, 3)) {
      layer.push_back({weights, Rational(random.draw_between(-4, 4), 3)});
    }
    input_count = unit_count;
  }
  return network;
}

}  // namespace

TEST_CASE("training all layers matches the reference run up to the first repetition") {
  Random random(10);
  int cycle_count = 0;
  for (int trial = 0; trial < 100; ++trial) {
    RationalRows rows = random.draw_rows(6, 2, 3);
    for (auto& row : rows) row[0] /= 2;
    const Labels labels = random.draw_random_labels(6);
    TrainingOptions options;
    options.max_epochs = 16;
    options.rate = Rational(random.draw_between(1, 4), 2);
    options.bias_input = Rational(random.draw_between(0, 3), 2);
    Network network = make_random_step_network(random, 2);
    const NetworkTraining result = train_all_layers(network, Matrix(rows), labels, options);

    std::vector<Network> epoch_start_networks;
    std::uint64_t update_count = 0;
    bool has_changed = false;
    while (epoch_start_networks.size() < result.epochs) {
      REQUIRE(std::ranges::count(epoch_start_networks, network) == 0);
      epoch_start_networks.push_back(network);
      has_changed = false;
      for (std::size_t row = 0; row < rows.size(); ++row) {
        update_count +=
            apply_reference_update(network, rows[row], labels[row] == 1, options) ? 1 : 0;
        has_changed = has_changed || network != epoch_start_networks.back();
      }
    }
    REQUIRE((result.network == network));
    REQUIRE(result.updates == update_count);
    REQUIRE(result.stalled == (result.cycle && !has_changed));
    if (!result.cycle) continue;
    REQUIRE((epoch_start_networks.at(result.cycle->start_epoch - 1) == network));
    ++cycle_count;
  }
  CHECK(cycle_count > 20);
}
