/// @file
/// The linear threshold unit.
#pragma once

#include <vector>

#include "percert/core/numbers.hpp"

namespace percert::inline model_module {

/// A neuron that fires when weights . x > threshold.
struct Unit {
  std::vector<Rational> weights;  ///< One weight per input.
  Rational threshold;             ///< The negated bias.

  /// Compares the weights and the threshold.
  bool operator==(const Unit&) const = default;
};

}  // namespace percert::inline model_module
