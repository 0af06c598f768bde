// Converts Python objects to table cells.
#pragma once

#include <pybind11/pybind11.h>

#include <cstddef>
#include <span>
#include <string>

#include "percert/memory_table.hpp"

namespace percert::python {

/// Thrown for a cell that is neither a number, nor text, nor missing.
struct UnreadableCell {
  std::size_t row;
  std::string type_name;
};

struct ObjectReader {
  FloatConversion float_conversion;
  /// `_tables._normalize_cell`, which converts the types that are not built in.
  pybind11::object normalize_cell;

  /// Returns a column that owns its cells: machine numbers if all cells fit, otherwise strings.
  ColumnBlock read_column(std::span<const pybind11::object> cells) const;

  /// Sets the strings of `block`, whose cells are indices into `values`.
  void set_texts(ColumnBlock& block, const pybind11::list& values) const;
};

}  // namespace percert::python
