// Trains a perceptron on each of the 65,536 functions of four inputs, and finds the longest cycle.
#include <iostream>

#include <percert/function.hpp>
#include <percert/training.hpp>

int main() {
  constexpr std::size_t input_count = 4;
  const percert::TruthTable constant_false(input_count);
  const percert::Matrix cube = percert::to_dataset(percert::function_of({constant_false})).features;

  std::size_t converged_count = 0;
  std::uint64_t max_period = 0;
  percert::TruthTable max_period_table = constant_false;
  percert::Labels labels(constant_false.size());
  for (std::uint64_t bits = 0; bits >> labels.size() == 0; ++bits) {
    const percert::TruthTable table(input_count, {bits});
    for (std::size_t x = 0; x < labels.size(); ++x) labels[x] = table[x] ? 1 : 0;
    const percert::Training run = percert::train(cube, labels);
    if (run.outcome == percert::Outcome::undecided) return 3;
    if (run.outcome == percert::Outcome::converged) ++converged_count;
    if (run.cycle && run.cycle->period > max_period) {
      max_period = run.cycle->period;
      max_period_table = table;
    }
  }
  std::cout << converged_count << " functions are learned, and the others cycle\n"
            << "the longest period is " << max_period << ", first at hex:" << max_period_table.hex()
            << '\n';
}
