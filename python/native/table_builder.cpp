#include "native/table_builder.hpp"

#include <pybind11/stl.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "native/object_cells.hpp"

#include "percert/io/input_source.hpp"
#include "percert/memory_table.hpp"
#include "support/message.hpp"

namespace percert::python {
namespace {

namespace py = pybind11;

CellType get_buffer_cell_type(const Py_buffer& view) {
  std::string_view format = view.format;
  // NumPy marks an unaligned array with '=', and keeps an explicit byte order that is native.
  constexpr char host_byte_order = std::endian::native == std::endian::little ? '<' : '>';
  if (format.starts_with('=') || format.starts_with('@') || format.starts_with(host_byte_order))
    format.remove_prefix(1);
  const auto is_one_of = [&](std::string_view format_codes) {
    return format.size() == 1 && format_codes.find(format) != std::string_view::npos;
  };
  if (format == "?") return CellType::boolean;
  if (format == "f") return CellType::float32;
  if (format == "d") return CellType::float64;
  if (!is_one_of("bhilqBHILQ"))
    throw_input_error(ErrorCode::unsupported, "unsupported buffer format {}", format);
  return get_integer_cell_type(static_cast<std::size_t>(view.itemsize), is_one_of("bhilq"));
}

/// The buffers that a table borrows. While they are held, their arrays cannot be freed or resized.
class BorrowedBuffers {
 public:
  BorrowedBuffers() = default;
  BorrowedBuffers(const BorrowedBuffers&) = delete;
  BorrowedBuffers& operator=(const BorrowedBuffers&) = delete;
  ~BorrowedBuffers() {
    const PyGILState_STATE gil_state = PyGILState_Ensure();
    for (const auto& view : views_) PyBuffer_Release(view.get());
    PyGILState_Release(gil_state);
  }

  /// For one or two dimensions.
  ColumnBlock borrow_array(const py::object& array) {
    Py_buffer& view = *views_.emplace_back(std::make_unique<Py_buffer>());
    if (PyObject_GetBuffer(array.ptr(), &view, PyBUF_RECORDS_RO) != 0)
      throw py::error_already_set();
    if (view.ndim != 1 && view.ndim != 2)
      throw_input_error(ErrorCode::invalid_value, "a table must be 2-D");
    const bool is_vector = view.ndim == 1;
    return {static_cast<std::size_t>(view.shape[0]),
            static_cast<std::size_t>(is_vector ? 1 : view.shape[1]),
            {view.buf, get_buffer_cell_type(view), view.strides[0],
             is_vector ? view.itemsize : view.strides[1]}};
  }

 private:
  std::vector<std::unique_ptr<Py_buffer>> views_;
};

/// A string is one cell, not a row; a mapping is not a row, since its order has no meaning.
bool is_row(py::handle item) {
  PyObject* const object = item.ptr();
  if (PyList_Check(object) || PyTuple_Check(object)) return true;
  return PySequence_Check(object) != 0 && !PyUnicode_Check(object) && !PyBytes_Check(object) &&
         !py::hasattr(item, "keys") && py::hasattr(item, "__len__") &&
         py::getattr(item, "ndim", py::int_(1)).equal(py::int_(1));
}

class TableBuilder {
 public:
  using Names = std::optional<std::vector<std::string>>;
  using Values = std::optional<py::list>;

  TableBuilder(bool use_binary_floats, py::object normalize_cell)
      : object_reader_{use_binary_floats ? FloatConversion::binary : FloatConversion::decimal,
                       std::move(normalize_cell)} {
    storage_->table.float_conversion = object_reader_.float_conversion;
  }

  /// If `values` is given, the cells are indices into it.
  void add_numbers(const py::object& cells, const Values& values, const py::object& missing_mask,
                   bool is_categorical) {
    ColumnBlock block = storage_->buffers.borrow_array(cells);
    if (!missing_mask.is_none())
      block.missing_mask = storage_->buffers.borrow_array(missing_mask).cells;
    block.is_categorical = block.texts_are_levels = is_categorical;
    append_block(std::move(block), values);
  }

  void add_sparse(const py::object& cells, const Values& values, const py::object& indices,
                  const py::object& row_starts, std::size_t column_count) {
    ColumnBlock block = storage_->buffers.borrow_array(cells);
    const ColumnBlock column_indices = storage_->buffers.borrow_array(indices);
    const ColumnBlock row_offsets = storage_->buffers.borrow_array(row_starts);
    block.entry_count = std::min(block.row_count, column_indices.row_count);
    block.row_count = std::max<std::size_t>(row_offsets.row_count, 1) - 1;
    block.column_count = column_count;
    block.indices = column_indices.cells;
    block.row_starts = row_offsets.cells;
    append_block(std::move(block), values);
  }

  void add_column(const py::list& cells) { add_object_column(to_object_vector(cells)); }

  /// `list` holds rows or, if `allow_vector` is true, may hold the cells of one column.
  void add_objects(const py::object& sequence, bool allow_vector) {
    const std::vector<py::object> rows = to_object_vector(sequence);
    if (rows.empty() || (allow_vector && !is_row(rows[0]))) return add_object_column(rows);
    std::vector<std::vector<py::object>> columns;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      if (!is_row(rows[row])) {
        throw_row_error(row, "",
                        std::string("this is of type ") + Py_TYPE(rows[row].ptr())->tp_name +
                            ", but a row must be a sequence of cells");
      }
      std::vector<py::object> cells = to_object_vector(rows[row]);
      if (row == 0) {
        columns.resize(cells.size());
        for (std::vector<py::object>& column : columns) column.reserve(rows.size());
      }
      if (cells.size() != columns.size()) {
        throw_row_error(row, "",
                        "its length is " + std::to_string(cells.size()) +
                            ", but that of the first row is " + std::to_string(columns.size()));
      }
      for (std::size_t column_index = 0; column_index < cells.size(); ++column_index)
        columns[column_index].push_back(std::move(cells[column_index]));
    }
    for (std::vector<py::object>& column : columns) add_object_column(std::exchange(column, {}));
  }

  void begin_labels() {
    is_reading_labels_ = true;
    column_count_ = 0;
  }

  InputSource build_source(Names names, Names label_names) {
    MemoryTable& table = storage_->table;
    if (is_reading_labels_ && column_count_ == 0)
      throw_input_error(ErrorCode::missing_value, "y has no columns");
    if (names) table.column_names = std::move(*names);
    if (label_names) table.label_names = std::move(*label_names);
    for (std::size_t index = table.label_names.size(); is_reading_labels_ && index < column_count_;
         ++index) {
      std::string name = column_count_ == 1 ? "y" : "y" + std::to_string(index + 1);
      while (std::ranges::count(table.column_names, name) != 0) name += "_";
      table.label_names.push_back(name);
    }
    return InputSource::of_table(
        source_name, {std::exchange(storage_, std::make_shared<TableStorage>()), &table});
  }

 private:
  struct TableStorage {
    BorrowedBuffers buffers;
    MemoryTable table;
  };

  static std::vector<py::object> to_object_vector(const py::object& sequence) {
    const auto items =
        py::reinterpret_steal<py::object>(PySequence_Fast(sequence.ptr(), "expected a sequence"));
    if (!items) throw py::error_already_set();
    std::vector<py::object> objects(
        static_cast<std::size_t>(PySequence_Fast_GET_SIZE(items.ptr())));
    PyObject** item = PySequence_Fast_ITEMS(items.ptr());
    for (py::object& object : objects) object = py::reinterpret_borrow<py::object>(*item++);
    return objects;
  }

  void append_block(ColumnBlock block, const Values& values = {}) {
    try {
      if (values) object_reader_.set_texts(block, *values);
    } catch (const UnreadableCell& cell) {
      throw_input_error(ErrorCode::invalid_value, "{}, {}: a category {}", get_argument_name(),
                        describe_current_column(), describe_unreadable_cell(cell));
    }
    column_count_ += block.column_count;
    (is_reading_labels_ ? storage_->table.labels : storage_->table.blocks)
        .push_back(std::move(block));
  }

  void add_object_column(const std::vector<py::object>& cells) {
    try {
      append_block(object_reader_.read_column(cells));
    } catch (const UnreadableCell& cell) {
      throw_row_error(cell.row, ", " + describe_current_column(),
                      "the value " + describe_unreadable_cell(cell));
    }
  }

  std::string get_argument_name() const { return is_reading_labels_ ? "y" : "X"; }
  std::string describe_current_column() const { return format_position("column", column_count_); }
  static std::string describe_unreadable_cell(const UnreadableCell& cell) {
    return "is of type " + cell.type_name + ", which is not a real number or text";
  }
  [[noreturn]] void throw_row_error(std::size_t row, const std::string& column_location,
                                    const std::string& reason) const {
    throw_input_error(ErrorCode::invalid_value, "{}, {}{}: {}", get_argument_name(),
                      format_position("row", row), column_location, reason);
  }

  static constexpr const char* source_name = "data";
  ObjectReader object_reader_;
  std::shared_ptr<TableStorage> storage_ = std::make_shared<TableStorage>();
  bool is_reading_labels_ = false;
  /// The number of feature columns so far or, after `begin_labels`, of label columns.
  std::size_t column_count_ = 0;
};

}  // namespace

void bind_tables(py::module_& module) {
  py::class_<InputSource>(module, "InputSource")
      .def(py::init<std::string>())
      .def_static("from_text", &InputSource::from_text);
  py::class_<TableBuilder>(module, "TableBuilder")
      .def(py::init<bool, py::object>())
      .def("add_numbers", &TableBuilder::add_numbers, py::arg(), py::arg(), py::arg(),
           py::arg("categorical") = false)
      .def("add_sparse", &TableBuilder::add_sparse)
      .def("add_column", &TableBuilder::add_column)
      .def("add_objects", &TableBuilder::add_objects)
      .def("begin_labels", &TableBuilder::begin_labels)
      .def("build_source", &TableBuilder::build_source);
}

}  // namespace percert::python
