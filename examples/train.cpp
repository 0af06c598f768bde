// Trains a perceptron on AND, where it converges, and on XOR, where it provably never does.
#include <iostream>

#include <percert/percert.hpp>

int main() {
  const percert::Matrix inputs({{0, 0}, {0, 1}, {1, 0}, {1, 1}});

  percert::TrainingOptions options;
  options.rate = percert::parse_number("0.1");
  options.observer.on_epoch = [](const percert::TrainingStep& step, std::size_t error_count) {
    std::cout << "  epoch " << step.epoch << ", misclassified rows: " << error_count << '\n';
  };

  for (const percert::Labels& labels : {percert::Labels{0, 0, 0, 1}, {0, 1, 1, 0}}) {
    const percert::Training run = percert::train(inputs, labels, options);
    std::cout << percert::to_string(run.outcome) << " after " << run.updates << " updates, at "
              << run.unit.weights[0] << " a + " << run.unit.weights[1] << " b > "
              << run.unit.threshold << '\n';
    if (run.cycle) {
      std::cout << "period " << run.cycle->period << "; " << run.conflict.size()
                << " rows in the infeasibility certificate\n";
    }
  }
}
