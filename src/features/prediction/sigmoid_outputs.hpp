#pragma once

#include <vector>

#include "percert/model/network.hpp"
#include "support/limits.hpp"

namespace percert::inline prediction_module {

/// Returns for each output and row: 1 above 1/2, otherwise 0, or Prediction::undecided_output.
std::vector<Labels> decide_sigmoid_outputs(const Network& network, const Matrix& rows,
                                           const Control& control);

Labels decide_sigmoid_row_by_intervals(const Network& network, const std::vector<Rational>& row,
                                       const Control& control);

}  // namespace percert::inline prediction_module
