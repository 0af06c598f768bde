// Seeded random networks, and their reference evaluation.
#pragma once

#include <vector>

#include "percert/model/network.hpp"
#include "test_support/random.hpp"

namespace percert::testing {

/// Weights have magnitude below 2^bit_width; some are 0 and some are fractions. The threshold often
/// equals the score of a binary input.
Unit generate_random_unit(Random& random, std::size_t input_count, unsigned bit_width);

/// `widths` holds the input count and then each layer's unit count.
Network generate_random_network(Random& random, const std::vector<std::size_t>& widths,
                                unsigned bit_width);

TruthTable generate_random_truth_table(Random& random, std::size_t input_count);

/// Returns the input vector whose element j is bit j of `x`.
std::vector<Rational> decode_binary_input(std::size_t x, std::size_t input_count);

/// Evaluates `network` on `values` in rational arithmetic.
std::vector<Rational> compute_reference_outputs(const Network& network,
                                                std::vector<Rational> values);

}  // namespace percert::testing
