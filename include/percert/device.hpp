/// @file
/// Integer models for devices whose inputs are quantized to integers.
#pragma once

#include <cstddef>

#include "percert/io/device_model.hpp"

namespace percert::inline integerize_module {

/// Returns the all-integer network that a device evaluates on the quantized `inputs`.
/// @throws InputError unless the weights of `network` are integers and each threshold is an
/// integer, either as given or, in the first layer, after multiplication by the scale.
Network make_device_network(const Network& network, const DeviceInputs& inputs);

/// Returns the smallest two's complement width that holds every weight, threshold, product and
/// partial sum of the device network over the whole input range. A unit accumulates its inputs in
/// order, starting from 0; a linear machine then subtracts the threshold.
std::size_t compute_accumulator_bits(const Network& network, const DeviceInputs& inputs);

}  // namespace percert::inline integerize_module
