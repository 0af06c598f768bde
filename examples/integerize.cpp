// Finds integer weights that preserve all decisions of a trained unit on a table, and counts the
// decisions that naive rounding to 8 bits changes.
//
//   integerize examples/data/wdbc_logistic.json examples/data/wdbc.csv
#include <algorithm>
#include <iostream>
#include <percert/percert.hpp>

namespace {

using namespace percert;

/// Scales the unit so that its largest weight is 127, and rounds.
Unit round_to_int8(Unit unit) {
  Rational max_magnitude;
  for (const Rational& weight : unit.weights) max_magnitude = std::max(max_magnitude, abs(weight));
  const auto round_value = [&](Rational& value) {
    const Rational magnitude = abs(value) * 127 / max_magnitude + Rational(1, 2);
    value = value.sign() * (numerator(magnitude) / denominator(magnitude));
  };
  std::ranges::for_each(unit.weights, round_value);
  round_value(unit.threshold);
  return unit;
}

void print_comparison(const std::string& name, const Unit& unit, const Dataset& decisions) {
  const Labels outputs = evaluate(network_of(unit), decisions.features).at(0);
  std::size_t changed_count = 0;
  for (std::size_t row = 0; row < outputs.size(); ++row) {
    changed_count += outputs[row] != decisions.targets[0].labels[row] ? 1 : 0;
  }
  Rational max_magnitude;
  for (const Rational& weight : unit.weights) max_magnitude = std::max(max_magnitude, abs(weight));
  std::cout << name << ": " << changed_count << " of " << outputs.size()
            << " decisions changed, with weights up to " << max_magnitude << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw InputError("usage: integerize UNIT TABLE");
  const Model model = read_model(argv[1]);
  const Decisions decisions = decisions_of(RealModel{model}, read_table_for(model, argv[2]));
  const auto& rows = std::get<Dataset>(decisions.kept);

  print_comparison("plain int8 rounding", round_to_int8(model.network.layers.at(0).at(0)), rows);
  print_comparison("integerize", integerize(decisions).model.value().network.layers[0][0], rows);
  const Integerization twelve_bit_result =
      integerize(decisions, {.bits = 12}, Control().within(60));
  if (twelve_bit_result.model)
    print_comparison("integerize to 12 bits", twelve_bit_result.model->network.layers[0][0], rows);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
