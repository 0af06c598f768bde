/// @file
/// Readers of Boolean functions; docs/reference/functions.md describes the formats.
#pragma once

#include <variant>

#include "percert/model/boolean_function.hpp"
#include "percert/table.hpp"

namespace percert::inline formats_module {

/// Returns whether `input` denotes a function: by a prefix such as "hex:", by the extension ".pla"
/// or ".truth", or by `options.format`.
bool is_function_input(const InputSource& input, const TableOptions& options = {});
/// Returns whether `input` denotes a model, by the extension ".json" or by `options.format`.
bool is_model_input(const InputSource& input, const TableOptions& options = {});

/// Reads a function, or a model as its truth table; expressions, games and families stay symbolic.
/// Throws InputError with location and cause, also for table-only options, and Stopped at a limit.
BooleanFunction read_function(const InputSource& input, const TableOptions& options = {},
                              const Control& control = {});

/// A table, or a function with its truth tables.
using DatasetOrFunction = std::variant<Dataset, BooleanFunction>;
/// Reads a table, a function or a model's truth table, according to the kind of `input`.
DatasetOrFunction read_input(const InputSource& input, const TableOptions& options = {},
                             const Control& control = {});

/// Like read_input(), but converts a function with to_dataset().
Dataset read_dataset(const InputSource& input, const TableOptions& options = {},
                     const Control& control = {});

}  // namespace percert::inline formats_module
