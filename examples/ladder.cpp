// Training can take exponential time: on the ladder of n inputs it makes at least Fibonacci(n)
// updates, since some weight has to grow that large and an update moves it by 1.
#include <iostream>
#include <utility>

#include <percert/families.hpp>
#include <percert/training.hpp>

int main() {
  std::uint64_t fibonacci = 1;
  for (std::uint64_t input_count = 1, previous_fibonacci = 0; input_count <= 12; ++input_count) {
    const percert::Dataset data = percert::to_dataset(percert::family("ladder", input_count));
    const percert::Training run = percert::train(data).front();
    std::cout << input_count << " inputs: " << to_string(run.outcome) << " after " << run.updates
              << " updates; Fibonacci gives " << fibonacci << '\n';
    fibonacci += std::exchange(previous_fibonacci, fibonacci);
  }
}
