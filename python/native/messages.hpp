// The library's messages and errors in Python's syntax.
#pragma once

#include <pybind11/pybind11.h>

#include "percert/core/message.hpp"

namespace percert::python {

/// Invalid bytes become backslash escapes.
pybind11::str decode_utf8(std::string_view text);

/// Renders each option in `message` as a keyword argument.
std::string render_message(const Message& message);

/// Makes a C++ InputError raise percert.InputError, with its code and option.
void register_input_error_translator();

}  // namespace percert::python
