#include <pybind11/stl.h>

#include "bindings.hpp"
#include "study/results.hpp"

namespace hadley::python {

void bind_study(py::module_& module) {
  using study::Results;
  using study::Study;
  using Released = py::call_guard<py::gil_scoped_release>;
  py::class_<Study>(module, "Study")
      .def(py::init<std::string>())
      .def("runs", &Study::runs)
      .def("fingerprint", &Study::fingerprint)
      .def("run", &Study::run, Released())
      .def("failure", &Study::failure);
  py::class_<Results>(module, "Results")
      .def(py::init<Study, std::string>())
      .def("pending", [](const Results& results, bool failed_too) { return results.pending({}, failed_too); })
      .def("add", &Results::add)
      .def("finish", [](Results& results) {
        const study::Tally tally = results.finish();
        return std::tuple(tally.done, tally.failed, tally.missing);
      });
}

}  // namespace hadley::python
