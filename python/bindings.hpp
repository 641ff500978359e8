#pragma once

#include <string>
#include <vector>

#include <pybind11/pybind11.h>

#include "messages/command_types.hpp"
#include "messages/state.hpp"

namespace hadley::python {

namespace py = pybind11;

// Pickle's protocols 0 and 1 would abort the interpreter on a class of pybind11, so they are given the way of 2.
template <class Class>
py::class_<Class> bind_class(py::module_& module, const char* name, const char* help) {
  py::class_<Class> bound(module, name, help);
  bound.def("__reduce_ex__", [](const py::object& self, int /*protocol*/) {
    return py::module_::import("builtins").attr("object").attr("__reduce_ex__")(self, 2);
  });
  return bound;
}

// NumPy's numbers count as numbers, and True and False do not.
inline messages::Arguments arguments_of(const py::dict& values) {
  messages::Arguments keys;
  for (const auto& [key, value] : values) {
    messages::Argument& argument = keys[key.cast<std::string>()];
    if (py::isinstance<py::str>(value)) {
      argument = value.cast<std::string>();
    } else if (!py::isinstance<py::bool_>(value) && py::hasattr(value, "__float__")) {
      argument = py::float_(py::reinterpret_borrow<py::object>(value)).cast<double>();
    }
  }
  return keys;
}

// The same vehicle in each of many simulations.
struct States {
  std::vector<messages::VehicleState> rows;
};

void bind_state(py::module_& module);
void bind_batch(py::module_& module);
void bind_traverse(py::module_& module);
void bind_simulation(py::module_& module);
void bind_sky(py::module_& module);
void bind_study(py::module_& module);
void bind_mission(py::module_& module);
void bind_dataset(py::module_& module);

}  // namespace hadley::python
