#pragma once

#include <vector>

#include "percert/hardening.hpp"

namespace percert::inline prediction_module {

/// `sigmoid_prediction` is the result of predict() for the same arguments.
Hardening harden_with_prediction(const Network& network, const Matrix& rows,
                                 const std::vector<Labels>& labels, Prediction sigmoid_prediction,
                                 const Control& control);

}  // namespace percert::inline prediction_module
