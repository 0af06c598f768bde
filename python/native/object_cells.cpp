#include "native/object_cells.hpp"

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace percert::python {
namespace {

namespace py = pybind11;

/// Python runs its signal handlers only when polled.
void poll_signals(std::size_t iteration) {
  if (iteration % 65536 == 65535 && PyErr_CheckSignals() != 0) throw py::error_already_set();
}

bool is_built_in_cell(PyObject* cell) {
  return PyLong_Check(cell) || PyUnicode_Check(cell) || PyFloat_Check(cell) || cell == Py_None ||
         PyBytes_Check(cell);
}

std::optional<std::int64_t> cast_to_int64(PyObject* cell) {
  if (!PyLong_Check(cell)) return std::nullopt;
  int overflow_sign = 0;
  const std::int64_t integer = PyLong_AsLongLongAndOverflow(cell, &overflow_sign);
  return overflow_sign == 0 ? std::optional(integer) : std::nullopt;
}

std::optional<bool> cast_to_bool(PyObject* cell) {
  return PyBool_Check(cell) ? std::optional(cell == Py_True) : std::nullopt;
}

/// An integer of magnitude up to 2^53 is exactly a double, and equals that double's shortest
/// decimal.
std::optional<double> cast_to_double(PyObject* cell) {
  constexpr std::int64_t max_exact_integer = std::int64_t{1} << 53;
  if (PyFloat_Check(cell)) return PyFloat_AS_DOUBLE(cell);
  if (cell == Py_None) return NAN;
  const std::optional<std::int64_t> integer = cast_to_int64(cell);
  if (!integer || *integer > max_exact_integer || *integer < -max_exact_integer)
    return std::nullopt;
  return static_cast<double>(*integer);
}

/// Returns the column of `convert_cell(cell)`, if that has a value for every cell.
template <class Cell, class Convert>
std::optional<ColumnBlock> convert_column(std::span<const py::object> cells,
                                          const Convert& convert_cell) {
  const std::shared_ptr<Cell[]> values(new Cell[cells.size()]);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const std::optional<Cell> value = convert_cell(cells[row].ptr());
    if (!value) return std::nullopt;
    values.get()[row] = *value;
  }
  ColumnBlock block = ColumnBlock::from_dense(values.get(), cells.size());
  block.owner = values;
  return block;
}

std::optional<ColumnBlock> convert_to_machine_column(std::span<const py::object> cells) {
  if (auto block = convert_column<bool>(cells, cast_to_bool)) return block;
  if (auto block = convert_column<std::int64_t>(cells, cast_to_int64)) return block;
  return convert_column<double>(cells, cast_to_double);
}

/// Converts through hexadecimal, since Python limits the length of decimal conversions.
std::string format_python_integer(PyObject* integer_object) {
  if (const auto integer = cast_to_int64(integer_object)) return std::to_string(*integer);
  const auto hex = py::reinterpret_steal<py::str>(PyNumber_ToBase(integer_object, 16));
  if (!hex) throw py::error_already_set();
  Integer value;
  mpz_set_str(value.backend().data(), std::string(hex).c_str(), 0);
  return to_string(value);
}

/// Formats a cell of a built-in type, or a (numerator, denominator) tuple, as in a text file.
std::string format_cell(const py::object& object, FloatConversion float_conversion) {
  PyObject* const cell = object.ptr();
  if (cell == Py_None) return "";
  if (PyBool_Check(cell)) return cell == Py_True ? "True" : "False";
  if (PyLong_Check(cell)) return format_python_integer(cell);
  if (PyFloat_Check(cell)) return format_float_cell(PyFloat_AS_DOUBLE(cell), float_conversion);
  if (PyTuple_Check(cell)) {
    return format_python_integer(PyTuple_GET_ITEM(cell, 0)) + "/" +
           format_python_integer(PyTuple_GET_ITEM(cell, 1));
  }
  if (PyBytes_Check(cell)) return py::reinterpret_borrow<py::bytes>(object);
  // Lone surrogates pass here, so that the reader rejects them with their location.
  const auto bytes =
      py::reinterpret_steal<py::bytes>(PyUnicode_AsEncodedString(cell, "utf-8", "surrogatepass"));
  if (!bytes) throw py::error_already_set();
  return bytes;
}

py::object normalize_object(const ObjectReader& reader, py::handle cell, std::size_t row) {
  poll_signals(row);
  if (is_built_in_cell(cell.ptr())) return py::reinterpret_borrow<py::object>(cell);
  try {
    return reader.normalize_cell(cell, reader.float_conversion == FloatConversion::binary);
  } catch (const py::error_already_set& error) {
    if (!error.matches(PyExc_TypeError)) throw;
    throw UnreadableCell{row, Py_TYPE(cell.ptr())->tp_name};
  }
}

}  // namespace

ColumnBlock ObjectReader::read_column(std::span<const py::object> cells) const {
  if (std::optional<ColumnBlock> block = convert_to_machine_column(cells)) return std::move(*block);
  std::vector<py::object> normalized_cells;
  normalized_cells.reserve(cells.size());
  for (const py::object& cell : cells)
    normalized_cells.push_back(normalize_object(*this, cell, normalized_cells.size()));
  if (std::optional<ColumnBlock> block = convert_to_machine_column(normalized_cells))
    return std::move(*block);
  std::vector<std::string> texts;
  texts.reserve(cells.size());
  for (const py::object& cell : normalized_cells) {
    poll_signals(texts.size());
    texts.push_back(format_cell(cell, float_conversion));
  }
  return ColumnBlock::from_texts(std::move(texts));
}

void ObjectReader::set_texts(ColumnBlock& block, const py::list& values) const {
  for (const py::handle value : values) {
    block.texts.push_back(
        format_cell(normalize_object(*this, value, block.texts.size()), float_conversion));
  }
  // With no strings at all, the indices would be read as numbers.
  if (block.texts.empty()) block.texts.emplace_back();
}

}  // namespace percert::python
