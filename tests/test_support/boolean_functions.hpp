// Boolean functions for tests, and their rows as rational numbers.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "percert/function.hpp"
#include "test_support/random.hpp"

namespace percert::testing {

TruthTable tabulate_predicate(std::size_t input_count,
                              const std::function<bool(std::size_t)>& is_true);

/// Returns the truth table of the first output of the function `literal`.
TruthTable parse_test_truth_table(const std::string& literal);

/// Returns a single-output function that is uniformly random, threshold, nearly threshold or
/// partially symmetric, with or without don't-cares.
BooleanFunction generate_random_function(Random& random, std::size_t input_count);

/// Returns the first output's care set, with one column for each monomial of degree 1 to `order`.
ReferenceSample build_monomial_sample(const BooleanFunction& function, std::size_t order);

}  // namespace percert::testing
