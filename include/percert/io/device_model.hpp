/// @file
/// Model files that record the input quantization of a device.
#pragma once

#include <optional>

#include "percert/io/model_file.hpp"

namespace percert::inline formats_module {

/// The input quantization of a device: each feature is multiplied by `scale` and rounded to the
/// nearest integer, with ties away from zero.
struct DeviceInputs {
  Rational scale = 1;     ///< Positive factor applied before rounding.
  Integer min_value = 0;  ///< Smallest quantized input.
  Integer max_value = 1;  ///< Largest quantized input.

  /// Returns whether the inputs are unscaled values in {0, 1}.
  bool is_binary() const { return scale == 1 && min_value == 0 && max_value == 1; }
};

/// A model with its input quantization.
struct DeviceModel {
  Model model;                         ///< The network and its metadata.
  std::optional<DeviceInputs> inputs;  ///< Absent if the model file records none.
};

/// Reads a model as read_model() does, including the keys `input_scale` and `input_range`.
DeviceModel read_device_model(const InputSource& input, const Control& control = {});
/// Writes `model` to `file`, including the keys `input_scale` and `input_range`.
void write_model(const DeviceModel& model, OutputFile& file, const Control& control = {});

}  // namespace percert::inline formats_module
