#include <pybind11/stl.h>

#include "bindings.hpp"
#include "core/log.hpp"
#include "inspect/layers.hpp"
#include "scenario/idle_keys.hpp"

namespace hadley::python {
namespace {

using Overrides = std::vector<std::string>;

// What `work` makes of a scenario, with its warnings, as JSON.
std::string result_of(const std::string& name, const Overrides& overrides, const std::string& dem, const auto& work) {
  const core::WarningScope of_this_call;
  core::Json result = work(load_for(scenario::Use::kAny, name, overrides, dem));
  result["warnings"] = core::warnings()->texts();
  return core::json_text(result);
}

std::string watch_sky(const std::string& name, const Overrides& overrides, const std::string& dem,
                      const std::optional<std::array<double, 2>>& at_m, double days, double step_h, double height_m,
                      const std::string& out) {
  const inspect::SkyRequest request{.watch = {days, step_h, height_m}, .at_m = at_m, .out = out, .with_steps = true};
  return result_of(name, overrides, dem, [&](const auto& loaded) { return inspect::watch_sky(loaded, request); });
}

std::string export_terrain(const std::string& name, const Overrides& overrides, const std::string& dem,
                           const std::string& out, const std::string& layer, std::optional<double> cell_m,
                           std::optional<double> days, std::optional<double> step_h, std::optional<double> height_m) {
  inspect::ExportRequest request{out, layer, cell_m};
  if (const inspect::Watch usual; days || step_h || height_m) {
    request.watch = {days.value_or(usual.days), step_h.value_or(usual.step_h), height_m.value_or(usual.height_m)};
  }
  return result_of(name, overrides, dem, [&](const auto& loaded) { return inspect::export_terrain(loaded, request); });
}

}  // namespace

void bind_sky(py::module_& module) {
  module.def("watch_sky", watch_sky, py::call_guard<py::gil_scoped_release>());
  module.def("export_terrain", export_terrain, py::call_guard<py::gil_scoped_release>());
}

}  // namespace hadley::python
