// Python lists and buffers as input sources.
#pragma once

#include <pybind11/pybind11.h>

namespace percert::python {

/// Binds `InputSource`, and the `TableBuilder` with which percert/_tables.py creates one. A source
/// may be copied, read and destroyed without the GIL.
void bind_tables(pybind11::module_& module);

}  // namespace percert::python
