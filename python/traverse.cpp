#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <fmt/ranges.h>
#include <pybind11/stl.h>

#include "arrays.hpp"
#include "shared.hpp"
#include "traverse/picture.hpp"
#include "traverse/task.hpp"

namespace hadley::python {
namespace {

using traverse::Task;
using Assignments = std::vector<std::string>;

// Each assignment is a line of TOML. `origin` names them in messages.
template <class Keyed>
Keyed read_assignments(const Assignments& assignments, const std::string& origin) {
  core::Document document = core::Document::parse(fmt::to_string(fmt::join(assignments, "\n")), origin);
  return core::read<Keyed>(document);
}

std::unique_ptr<Shared<Task>> load_task(const std::string& scenario, const Assignments& set, const std::string& dem,
                                        const std::vector<std::string>& package_paths, const Assignments& options,
                                        int count, int autoreset, int threads) {
  const py::gil_scoped_release released;
  const auto settings = read_assignments<traverse::Settings>(options, "the options of Traverse-v1");
  return std::make_unique<Shared<Task>>(Task({scenario, set, dem, {package_paths.begin(), package_paths.end()}},
                                             settings, count, static_cast<traverse::Autoreset>(autoreset), threads));
}

py::tuple arrays_of(const traverse::Transitions& made) {
  const auto count = static_cast<int>(made.statuses.size());
  const auto rows_of = [&]<class Number>(const std::vector<Number>& values) {
    return image_of<Number>(values, count, static_cast<int>(values.size() / count));
  };
  const auto parts_of = [&](const traverse::Observations& rows) {
    return py::make_tuple(rows_of(rows.values),
                          image_of<std::uint8_t>(rows.pictures, count, static_cast<int>(rows.pictures.size() / count)));
  };
  std::vector<std::int64_t> statuses(count);
  for (int index = 0; index < count; ++index) statuses[index] = static_cast<std::int64_t>(made.statuses[index]);
  return py::make_tuple(parts_of(made.observations), parts_of(made.final_observations), rows_of(made.terms),
                        array_of(made.rewards), array_of(statuses));
}

py::tuple reset_task(Shared<Task>& shared, const std::vector<bool>& chosen,
                     const std::vector<std::optional<std::uint64_t>>& seeds, const Assignments& options) {
  const auto choices = read_assignments<traverse::Choices>(options, "the options of reset");
  return arrays_of(locked(&Task::reset)(shared, chosen, seeds, choices));
}

py::tuple step_task(Shared<Task>& shared, const Numbers& actions) {
  return arrays_of(locked(&Task::step)(shared, std::vector(actions.data(), actions.data() + actions.size())));
}

py::tuple stretch_of(Shared<Task>& shared, int index) {
  const auto [variant, start_m, goal_m, heading_rad] = shared.use([&](Task& task) { return task[index].stretch(); });
  return py::make_tuple(variant->rover_name, variant->soil_name, array_of(start_m), array_of(goal_m),
                        core::degrees(heading_rad));
}

States states_of(Shared<Task>& shared) {
  return shared.use([](Task& task) {
    States states;
    for (int index = 0; index < task.size(); ++index) states.rows.push_back(task[index].state());
    return states;
  });
}

// What it shows, and its rows and columns; none without a camera.
py::object camera_of(Shared<Task>& shared) {
  const traverse::Settings settings = shared.use([](Task& task) { return task.settings(); });
  if (!settings.has_camera()) return py::none();
  return py::make_tuple(settings.observation == traverse::Observation::kDepth ? "depth" : "camera",
                        settings.camera_height, settings.camera_width);
}

py::object render(Shared<Task>& shared, int index) {
  constexpr int kSide = traverse::kPictureSide;
  return array_of(shared.use([&](Task& task) { return picture_of(task[index]); })).attr("reshape")(kSide, kSide, 3);
}

}  // namespace

void bind_traverse(py::module_& module) {
  auto bound = bind_class<Shared<Task>>(module, "Traverse", "The C++ side of hadley/Traverse-v1.");
  bound.attr("statuses") = traverse::kStatusNames;
  bound.attr("terms") = traverse::kTermNames;
  bound.attr("largest_value") = traverse::kLargestValue;
  bound.attr("farthest_m") = traverse::Camera::kFarthest_m;
  bound.def(py::init(&load_task))
      .def("camera", &camera_of)
      .def("action_size", locked(&Task::action_size))
      .def("observation_size", locked(&Task::observation_size))
      .def("reset", &reset_task)
      .def("step", &step_task)
      .def("stretch", &stretch_of)
      .def("state", &states_of)
      .def("render", &render);
}

}  // namespace hadley::python
