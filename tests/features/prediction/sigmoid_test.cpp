#include "simd/sigmoid_network.hpp"

#include <cmath>

#include "numeric/interval.hpp"
#include "percert/prediction.hpp"
#include "test_support/catch.hpp"
#include "test_support/networks.hpp"

using namespace percert;
using namespace percert::testing;

namespace {

constexpr long oracle_bits = 600;

Interval enclose_sigmoid(const Interval& sum) {
  const Interval one(1, oracle_bits);
  return one / (one + exp(Interval(0, oracle_bits) - sum));
}

/// Encloses weights . x - threshold of the first output by direct interval evaluation.
Interval enclose_output_sum(const Network& network, const std::vector<Rational>& row) {
  std::vector<Interval> values;
  std::vector<Interval> sums;
  values.reserve(row.size());
  for (const Rational& value : row) values.emplace_back(value, oracle_bits);
  for (const Layer& layer : network.layers) {
    sums.clear();
    for (const Unit& unit : layer) {
      sums.emplace_back(-unit.threshold, oracle_bits);
      for (std::size_t j = 0; j < values.size(); ++j) {
        sums.back() += Interval(unit.weights[j], oracle_bits) * values[j];
      }
    }
    values.clear();
    for (const Interval& sum : sums) values.push_back(enclose_sigmoid(sum));
  }
  return sums[0];
}

Labels predict_sigmoid_labels(const std::vector<Layer>& layers, const RationalRows& rows) {
  return predict({rows[0].size(), Activation::sigmoid, layers}, Matrix(rows), {}).outputs[0];
}

}  // namespace

TEST_CASE("the floating-point sigmoid satisfies its error bound") {
  Random random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    const double z = std::ldexp(static_cast<double>(random.draw_between(-(1L << 52), 1L << 52)),
                                -42 - static_cast<int>(random.draw_below(14)));
    const Interval expected = enclose_sigmoid(Interval(Rational(z), oracle_bits));
    CAPTURE(z);
    std::array<double, pack_size> values{z};
    const std::array<double, pack_size> mask{1};
    simd::get_kernels<simd::SigmoidNetworkKernels>().apply_sigmoid(values.data(), {1, pack_size},
                                                                   mask.data());
    REQUIRE(abs(Rational(values[0]) - expected.get_lower_bound()) <
            Rational(simd::sigmoid_error / 8));
  }
}

TEST_CASE("sigmoid decisions match high-precision intervals near the boundary") {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    RationalRows rows = random.draw_rows(6, 4, 3, 1 + seed % 2);
    std::vector<std::size_t> layer_widths{4, 1 + random.draw_below(9), 1};
    if (seed % 3 == 0) layer_widths.insert(layer_widths.begin() + 2, 3);
    Network network = generate_random_network(random, layer_widths, 2);
    network.activation = Activation::sigmoid;
    // A column that overflows or underflows a double, or whose stored words are rounded.
    const Rational factor = parse_number(seed % 5 == 0 ? "1e400" : seed % 5 == 1 ? "1e-400" : "1");
    for (auto& row : rows) row[0] *= factor;
    for (Unit& unit : network.layers[0]) unit.weights[0] /= factor;
    if (seed % 4 == 0) {
      for (auto& row : rows) row[1] += Rational(1, random.draw_between(2, 1L << 40));
      rows[5][1] = parse_number("1e12");
    }
    // The output sum of the first row is approximately `gap`.
    const Rational gap(seed % 2 == 0 ? 1 : -1, Integer(1) << (30 + seed));
    network.layers.back()[0].threshold +=
        enclose_output_sum(network, rows[0]).get_lower_bound() - gap;
    const Labels actual = predict_sigmoid_labels(network.layers, rows);
    CHECK(actual[0] == (gap > 0 ? 1 : 0));
    for (std::size_t row = 1; row < rows.size(); ++row) {
      CHECK(actual[row] == (enclose_output_sum(network, rows[row]).sign().value() > 0 ? 1 : 0));
    }
  }
}

TEST_CASE("exact sigmoid ties are decided, and other ties are undecided") {
  const Rational one_third(1, 3);
  CHECK(predict_sigmoid_labels({{{{one_third}, 1}}}, {{2}, {3}, {4}}) == Labels{0, 0, 1});
  CHECK(predict_sigmoid_labels({{{{one_third}, 1}}, {{{one_third}, one_third / 2}}},
                               {{2}, {3}, {4}}) == Labels{0, 0, 1});
  // A saturated unit is still below 1 and above 0.
  CHECK(predict_sigmoid_labels({{{{1}, 0}}, {{{-1}, -1}}}, {{1'000'000}}) == Labels{1});
  CHECK(predict_sigmoid_labels({{{{1}, 0}}, {{{1}, 0}}}, {{-1'000'000}}) == Labels{1});
  CHECK(predict_sigmoid_labels({{}, {{{}, -1}}}, {{5}}) == Labels{1});

  const Network difference_network{
      2, Activation::sigmoid, {{{{1, 0}, 0}, {{0, 1}, 0}}, {{{1, -1}, 0}}}};
  const Matrix rows({{2, 1}, {1, 1}, {1, 1 + parse_number("1e-2000")}});
  const Prediction prediction = predict(difference_network, rows, {{0, 0, 0}});
  CHECK(prediction.outputs[0] == Labels{1, Prediction::undecided_output, 0});
  CHECK(prediction.undecided_rows == std::vector<std::size_t>{1});
  CHECK(prediction.misclassified_rows == std::vector<std::size_t>{0});
  CHECK_FALSE(prediction.get_error_count());
  CHECK_THROWS_AS(predict(difference_network, rows, {}, Control().within(0)), Stopped);
}
