/// @file
/// The table reader; docs/reference/tables.md describes the formats and the options.
#pragma once

#include "percert/core/control.hpp"
#include "percert/io/input_source.hpp"
#include "percert/model/dataset.hpp"
#include "percert/model/table_options.hpp"

namespace percert::inline formats_module {

/// Reads a table. Throws InputError with the file, line, column and cause, and Stopped at a limit.
Dataset read_table(const InputSource& input, const TableOptions& options = {},
                   const Control& control = {});

}  // namespace percert::inline formats_module
