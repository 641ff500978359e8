#include "mission/mission.hpp"

#include <pybind11/stl.h>

#include "bindings.hpp"
#include "core/log.hpp"
#include "scenario/idle_keys.hpp"

namespace hadley::python {

void bind_mission(py::module_& module) {
  const auto run = [](const std::string& name, const std::vector<std::string>& overrides, const std::string& dem,
                      const std::vector<std::string>& package_paths, const std::string& out, int jobs) {
    const core::WarningScope of_this_mission;
    scenario::Scenario scenario =
        load_for(scenario::Use::kMission, name, overrides, dem, {package_paths.begin(), package_paths.end()});
    return core::json_text(mission::run_mission(std::move(scenario), {out, jobs}));
  };
  module.def("mission", run, py::call_guard<py::gil_scoped_release>());
}

}  // namespace hadley::python
