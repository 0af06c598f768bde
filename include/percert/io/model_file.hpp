/// @file
/// Reading and writing saved models, in the format of docs/reference/model-files.md.
#pragma once

#include "percert/io/output_file.hpp"
#include "percert/model/model.hpp"
#include "percert/table.hpp"

namespace percert::inline formats_module {

/// Reads a network file, or any JSON object with `weights` and `threshold` or with a list of such
/// `results`, which become one layer. Throws InputError with the file, location and cause, also for
/// a last layer trained on frozen layers, and Stopped at a limit of `control`.
Model read_model(const InputSource& input, const Control& control = {});

/// Like read_model(), but also accepts a last layer trained on frozen layers, over their outputs.
Model read_model_after_frozen_layers(const InputSource& input, const Control& control = {});

/// Writes `model` in the network format, and commits `file`.
void write_model(const Model& model, OutputFile& file, const Control& control = {});

}  // namespace percert::inline formats_module
