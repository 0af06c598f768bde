// Decides whether each class of a table is separable from the rest, and saves the proof.
//   separable TABLE CERTIFICATE
#include <iostream>
#include <percert/percert.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) throw percert::InputError("usage: separable TABLE CERTIFICATE");
  const percert::Dataset data = percert::read_table(argv[1]);
  const auto results = percert::decide_separability(data, {}, percert::Control().within(60));

  for (std::size_t i = 0; i < results.size(); ++i) {
    std::cout << data.targets[i].positive << ": " << to_string(results[i].verdict);
    for (const percert::Integer& weight : results[i].weights) std::cout << ' ' << weight;
    for (const auto& entry : results[i].conflict) std::cout << " #" << data.row_number(entry.row);
    std::cout << '\n';
  }

  percert::OutputFile file(argv[2]);
  percert::Answer(data, results).write_certificate(file);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
