// A conjecture that the expression language cannot state: a nearly constant threshold function has
// small weights. One form holds up to six inputs, and a stronger form is refuted.
#include <algorithm>
#include <iostream>

#include <percert/percert.hpp>

int main() {
  for (const std::int64_t divisor : {1, 4}) {
    percert::Conjecture conjecture;
    conjecture.text = "max_weight <= 1 + (rows of the rarer value) / " + std::to_string(divisor);
    conjecture.holds = [divisor](const percert::Candidate& function) {
      const std::size_t true_count = function.table().count();
      const auto minority_count =
          static_cast<std::int64_t>(std::min(true_count, function.table().size() - true_count));
      return function.number("max_weight") <= 1 + minority_count / divisor;
    };
    // The conjecture concerns only threshold functions, and is invariant under permutation and
    // negation of the inputs, so one representative of each class suffices.
    conjecture.traits = {percert::Trait::threshold};
    conjecture.invariance = percert::Invariance::permutation_and_negation;

    std::cout << percert::explain(percert::refute(conjecture, {.inputs = 6})) << '\n';
  }
}
