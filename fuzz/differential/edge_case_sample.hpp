// Small samples that exercise the edge cases of exact arithmetic.
#pragma once

#include "test_support/random.hpp"

namespace percert::fuzz {

testing::ReferenceSample generate_edge_case_sample(testing::Random& random);

/// Formats `sample` as headerless CSV, with decimal literals where they are exact.
std::string format_sample_csv(const testing::ReferenceSample& sample);

}  // namespace percert::fuzz
