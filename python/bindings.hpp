#pragma once

#include <pybind11/pybind11.h>

namespace hadley::python {

namespace py = pybind11;

void bind_state(py::module_& module);
void bind_simulation(py::module_& module);
void bind_study(py::module_& module);

}  // namespace hadley::python
