// The manual's C++ snippets, each with a check of its documented result.
//   manual examples/data/iris.csv
#include <iostream>
#include <percert/percert.hpp>

namespace {

using namespace percert;

bool check_and_is_separable() {
  const Matrix rows({{0, 0}, {0, 1}, {1, 0}, {1, 1}});
  const Separability answer = decide_separability(rows, {0, 0, 0, 1});
  return answer.verdict == Verdict::separable && answer.weights == std::vector<Integer>{2, 2} &&
         answer.threshold == 3;
}

bool check_incremental_updates() {
  ChangingSample sample(/*column_count=*/1);
  sample.add({1}, false);
  sample.add({3}, true);
  const std::size_t id = sample.add({4}, false);
  const Verdict with_row = sample.decide().verdict;  // not separable
  sample.remove(id);
  const Verdict without_row = sample.decide().verdict;  // separable
  return with_row == Verdict::not_separable && without_row == Verdict::separable;
}

bool check_xor_hardening() {
  const Matrix inputs({{0, 0}, {0, 1}, {1, 0}, {1, 1}});
  const Backprop run = backprop(inputs, {{0, 1, 1, 0}}, {.seed = 7, .harden = true});
  const Network& threshold_network = run.final_network();
  return evaluate(threshold_network, inputs).at(0) == Labels{0, 1, 1, 0};
}

bool check_census_visitor() {
  std::vector<TruthTable> tables;
  CensusOptions options;
  options.minimize = Minimize::sum;
  options.visitor = [&](const ThresholdClass& threshold_class) {
    tables.push_back(threshold_class.table);
  };
  take_census(5, options);
  return tables.size() == 119;
}

bool check_predicate_refutation() {
  Conjecture conjecture;
  conjecture.holds = [](const Candidate& f) { return f.is("threshold") || f.table()[3]; };
  conjecture.traits = {Trait::monotone};  // The predicate is evaluated only on monotone functions.
  const Refutation result = refute(conjecture, {.inputs = 5});
  return result.verdict == SearchVerdict::refuted;
}

bool check_sample_refutation() {
  // "Training learns a separable sample within 20 updates."
  const auto converges_quickly = [](const SmallSample& sample) -> std::optional<bool> {
    const Training run = train(sample.features(), sample.labels);
    if (run.outcome == Outcome::undecided) return std::nullopt;
    return run.outcome == Outcome::cycled || run.updates <= 20;
  };
  const SampleRefutation result =
      refute_on_samples(converges_quickly, {.values = integer_grid(-5, 5)});
  if (result.verdict == SearchVerdict::refuted) std::cout << result.counterexample.csv();
  return result.verdict == SearchVerdict::refuted &&
         converges_quickly(result.counterexample) == false;
}

bool check_symbolic_search() {
  const SymbolicSearch search = find_smallest_sample({.updates = 20}, {integer_grid(0, 9), 3, 2});
  return search.run.outcome == Outcome::converged && search.run.updates >= 20;
}

bool check_plots(const std::string& path) {
  const Dataset data = read_table(path);
  const std::string separability_svg = plot_separability(data, decide_separability(data));

  TrainingHistory history;
  TrainingOptions options;
  options.max_epochs = 100;
  options.observer = history.observer();
  const std::string training_svg = plot_training(data, train(data, options), history);
  return separability_svg.starts_with("<svg") && training_svg.starts_with("<svg");
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw InputError("usage: manual TABLE");
  const bool all_checks_pass = check_and_is_separable() && check_incremental_updates() &&
                               check_xor_hardening() && check_census_visitor() &&
                               check_predicate_refutation() && check_sample_refutation() &&
                               check_symbolic_search() && check_plots(argv[1]);
  return all_checks_pass ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
