/// @file
/// Model files with irrational parameters.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "percert/io/model_file.hpp"

namespace percert::inline formats_module {

/// An irrational parameter that overrides the rational value stored in a network.
struct IrrationalWeight {
  std::size_t layer;       ///< Zero-based layer index.
  std::size_t unit;        ///< Zero-based unit index.
  std::size_t index;       ///< Zero-based weight index; the threshold follows the weights.
  std::string expression;  ///< The value, written with sqrt(), pi, e, parentheses and + - * /.
};

/// A model whose parameters may be irrational.
struct RealModel {
  Model model;                                            ///< The network and its metadata.
  std::vector<IrrationalWeight> irrational_weights = {};  ///< Overrides of its parameters.
};

/// Reads a model as read_model() does, but accepts irrational parameters.
RealModel read_real_model(const InputSource& input, const Control& control = {});

}  // namespace percert::inline formats_module
