#include "dataset/dataset.hpp"

#include <pybind11/stl.h>

#include "bindings.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "scenario/idle_keys.hpp"

namespace hadley::python {
namespace {

std::string make_dataset(const std::string& name, const std::vector<std::string>& overrides, const std::string& dem,
                         const std::vector<std::string>& package_paths, std::int64_t frames, const std::string& out,
                         int jobs) {
  // Only Python's main thread is told of Ctrl-C, and that is the caller's.
  const auto interrupted = [] {
    const py::gil_scoped_acquire acquired;
    return PyErr_CheckSignals() != 0;
  };
  try {
    const py::gil_scoped_release released;
    const core::WarningScope of_this_dataset;
    scenario::Scenario scenario =
        load_for(scenario::Use::kDataset, name, overrides, dem, {package_paths.begin(), package_paths.end()});
    return core::json_text(dataset::make_dataset(std::move(scenario), {frames, out, jobs, interrupted}));
  } catch (const core::RunError&) {
    if (PyErr_Occurred() != nullptr) throw py::error_already_set();
    throw;
  }
}

}  // namespace

void bind_dataset(py::module_& module) { module.def("dataset", &make_dataset); }

}  // namespace hadley::python
