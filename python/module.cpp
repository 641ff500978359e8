#include "bindings.hpp"
#include "core/error.hpp"

PYBIND11_MODULE(_engine, module) {
  using namespace hadley;
  module.attr("version") = HADLEY_VERSION;
  pybind11::register_exception<core::InputError>(module, "InputError", PyExc_ValueError);
  python::bind_state(module);
  python::bind_simulation(module);
  python::bind_batch(module);
  python::bind_traverse(module);
  python::bind_study(module);
  python::bind_mission(module);
  python::bind_dataset(module);
  python::bind_sky(module);
}
