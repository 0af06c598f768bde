#include "test_support/networks.hpp"

#include <algorithm>

namespace percert::testing {

Unit generate_random_unit(Random& random, std::size_t input_count, unsigned bit_width) {
  Unit unit;
  for (std::size_t j = 0; j < input_count; ++j) {
    const Rational weight(random.draw_integer(bit_width), Integer(random.draw_one_in(4) ? 3 : 1));
    unit.weights.push_back(random.draw_one_in(8) ? Rational(0) : weight);
    if (random.draw_one_in(2)) unit.threshold += unit.weights.back();
  }
  if (random.draw_one_in(2)) unit.threshold -= Rational(1, 7);
  return unit;
}

Network generate_random_network(Random& random, const std::vector<std::size_t>& widths,
                                unsigned bit_width) {
  Network network{widths.at(0), Activation::step, {}};
  for (std::size_t depth = 1; depth < widths.size(); ++depth) {
    Layer& layer = network.layers.emplace_back(widths[depth]);
    for (Unit& unit : layer) unit = generate_random_unit(random, widths[depth - 1], bit_width);
  }
  return network;
}

TruthTable generate_random_truth_table(Random& random, std::size_t input_count) {
  std::vector<std::uint64_t> words(TruthTable::compute_word_count(input_count));
  for (std::uint64_t& word : words) word = random.draw_below(~std::size_t{0});
  return {input_count, std::move(words)};
}

std::vector<Rational> decode_binary_input(std::size_t x, std::size_t input_count) {
  std::vector<Rational> values(input_count);
  for (std::size_t j = 0; j < input_count; ++j) values[j] = x >> j & 1;
  return values;
}

std::vector<Rational> compute_reference_outputs(const Network& network,
                                                std::vector<Rational> values) {
  for (const Layer& layer : network.layers) {
    std::vector<Rational> scores;
    for (const Unit& unit : layer)
      scores.push_back(compute_reference_dot(unit.weights, values) - unit.threshold);
    values.assign(layer.size(), 0);
    if (network.activation == Activation::argmax) {
      values[static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin())] = 1;
    } else {
      for (std::size_t i = 0; i < layer.size(); ++i) values[i] = scores[i] > 0 ? 1 : 0;
    }
  }
  return values;
}

}  // namespace percert::testing
