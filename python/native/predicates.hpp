// Conjectures whose predicate is a Python function.
#pragma once

#include <pybind11/pybind11.h>

#include "percert/conjecture.hpp"

namespace percert::python {

/// `specification` is a tuple of the text, the predicate or None, the traits and the invariance,
/// the last two as enumerator values. It must outlive the search.
Conjecture cast_to_conjecture(pybind11::handle specification);

void bind_predicates(pybind11::module_& module);

}  // namespace percert::python
