/// @file
/// Feedforward networks of threshold units and their exact evaluation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "percert/core/control.hpp"
#include "percert/model/dataset.hpp"
#include "percert/model/truth_table.hpp"
#include "percert/model/unit.hpp"

namespace percert::inline model_module {

/// The activation function of a network.
enum class Activation : std::uint8_t {
  step,     ///< A unit fires when weights . x > threshold.
  sigmoid,  ///< Outputs are not exact, but `predict` compares them with 1/2 rigorously.
  argmax,   ///< One layer; only the first unit with the maximum score fires.
};

/// Returns the name of `activation` in model files.
std::string_view to_string(Activation activation);

/// Each unit has one weight per unit of the previous layer, or per input in the first layer.
using Layer = std::vector<Unit>;

/// A fully connected feedforward network.
struct Network {
  std::size_t input_count = 0;               ///< The number of inputs.
  Activation activation = Activation::step;  ///< The activation function of all layers.
  std::vector<Layer> layers;  ///< Input to output. An empty hidden layer makes later ones constant.

  /// Returns the number of units in the last layer.
  std::size_t get_output_count() const { return layers.empty() ? 0 : layers.back().size(); }

  /// Compares all members.
  bool operator==(const Network&) const = default;
};

/// Returns the network whose only layer is `unit`.
Network network_of(Unit unit);

/// Throws InputError, naming the layer and unit, if the layer dimensions are inconsistent.
void validate_network(const Network& network);

/// Returns, for each output unit, whether it fires on each of `rows`. Throws InputError for a
/// sigmoid network or a column count mismatch, and Stopped at a limit of `control`.
std::vector<Labels> evaluate(const Network& network, const Matrix& rows,
                             const Control& control = {});

/// Returns the result of `evaluate` as a matrix with one binary column per output unit.
Matrix transform_rows(const Network& network, const Matrix& rows, const Control& control = {});

/// Tabulates each output. Throws like `evaluate`, and InputError past the size limit.
std::vector<TruthTable> compute_truth_tables(const Network& network, const Control& control = {});

}  // namespace percert::inline model_module
