#include <memory>
#include <optional>
#include <utility>

#include <pybind11/stl.h>

#include "arrays.hpp"
#include "core/hash.hpp"
#include "hadley/hadley.hpp"
#include "sensors/plan.hpp"
#include "shared.hpp"

namespace hadley::python {
namespace {

constexpr double kPiece_s = 5;

std::unique_ptr<Shared<Simulation>> load(const std::string& scenario, const std::vector<std::string>& set,
                                         const std::string& dem, const std::vector<std::string>& package_paths,
                                         const std::string& recording) {
  const py::gil_scoped_release released;
  Simulation simulation(scenario, {set, dem, {package_paths.begin(), package_paths.end()}});
  if (!recording.empty()) record(simulation, recording);
  return std::make_unique<Shared<Simulation>>(std::move(simulation), !recording.empty());
}

void command(Shared<Simulation>& shared, const std::string& name, const py::dict& values) {
  const messages::Arguments keys = arguments_of(values);
  shared.use([&](Simulation& simulation) { simulation.command(name, keys); });
}

bool step(Shared<Simulation>& shared, double duration_s) {
  return step_in_pieces(duration_s, kPiece_s,
                        [&](double piece_s) { return locked(&Simulation::step)(shared, piece_s); });
}

py::object scan(Shared<Simulation>& shared, int vehicle, bool in_world) {
  const auto points = shared.use([&](Simulation& simulation) -> std::optional<std::vector<double>> {
    const sensors::Scan* scan = simulation.scan(vehicle);
    if (scan == nullptr) return std::nullopt;
    const core::Pose from_world = in_world ? core::Pose() : sensors::seen_from(scan->vehicle_pose, {});
    std::vector<double> values;
    for (int firing = 0; firing < scan->firings(); ++firing) {
      for (int beam = 0; beam < scan->beams; ++beam) {
        if (!scan->ray(firing, beam).returned()) continue;
        const Vec3 point_m = from_world * scan->point_W_m(firing, beam);
        values.insert(values.end(), point_m.data(), point_m.data() + 3);
      }
    }
    return values;
  });
  if (!points) return py::none();
  return image_of<double>(*points, static_cast<int>(points->size() / 3), 3);
}

py::object stereo(Shared<Simulation>& shared, int vehicle) {
  const auto frame = shared.use([&](Simulation& simulation) {
    const sensors::StereoFrame* taken = simulation.stereo(vehicle);
    return taken != nullptr ? std::optional(*taken) : std::nullopt;
  });
  if (!frame) return py::none();
  const int rows = frame->intrinsics.height, columns = frame->intrinsics.width;
  return py::make_tuple(
      image_of<std::uint8_t>(frame->left, rows, columns), image_of<std::uint8_t>(frame->right, rows, columns),
      image_of<float>(frame->depth_m, rows, columns), image_of<std::uint8_t>(frame->labels, rows, columns),
      frame->intrinsics.focal_px, frame->baseline_m, array_of(frame->pose.position_m),
      array_of(frame->pose.orientation.coeffs()), frame->exposure_s, frame->gain);
}

py::object camera(Shared<Simulation>& shared, const std::string& name, int vehicle) {
  const auto picture = shared.use([&](Simulation& simulation) {
    const sensors::Picture* taken = simulation.camera(name, vehicle);
    return taken != nullptr ? std::optional(*taken) : std::nullopt;
  });
  if (!picture) return py::none();
  const sensors::Intrinsics& lens = picture->intrinsics;
  py::array image = image_of<std::uint8_t>(picture->pixels, lens.height, lens.width * picture->channels);
  if (picture->channels > 1) image = image.reshape({lens.height, lens.width, picture->channels});
  return py::make_tuple(image, image_of<float>(picture->depth_m, lens.height, lens.width),
                        image_of<std::uint8_t>(picture->labels, lens.height, lens.width), lens.focal_px,
                        array_of(Eigen::Vector<double, 5>(lens.distortion.data())), array_of(picture->pose.position_m),
                        array_of(picture->pose.orientation.coeffs()), picture->exposure_s, picture->gain);
}

py::object imu(Shared<Simulation>& shared, int vehicle) {
  const auto reading = locked(&Simulation::imu)(shared, vehicle);
  if (!reading) return py::none();
  return py::make_tuple(array_of(reading->specific_force_m_s2), array_of(reading->angular_rate_rad_s));
}

py::object odometry(Shared<Simulation>& shared, int vehicle) {
  const auto reading = locked(&Simulation::odometry)(shared, vehicle);
  if (!reading) return py::none();
  return py::make_tuple(array_of(reading->place_m), reading->heading_rad, array_of(reading->velocity_B_m_s),
                        reading->yaw_rate_rad_s);
}

py::array_t<double> relief(Shared<Simulation>& shared, int vehicle, const Numbers& rows_m) {
  return array_of(locked(&Simulation::relief)(shared, places_of(rows_m), vehicle));
}

py::array_t<double> heights(Shared<Simulation>& shared, double x_m, double y_m, double cell_m, int columns, int rows) {
  return image_of<double>(locked(&Simulation::heights)(shared, {x_m, y_m}, cell_m, columns, rows), rows, columns);
}

py::list vehicles(Shared<Simulation>& shared) {
  py::list rows;
  for (const auto& [name, wheels, joints, top_speed_m_s, cruise_m_s] : locked (&Simulation::vehicles)(shared)) {
    rows.append(py::make_tuple(name, wheels, joints, top_speed_m_s, cruise_m_s));
  }
  return rows;
}

py::tuple bounds_m(Shared<Simulation>& shared) {
  const Box2 box_m = locked(&Simulation::bounds_m)(shared);
  return py::make_tuple(box_m.min().x(), box_m.min().y(), box_m.max().x(), box_m.max().y());
}

}  // namespace

void bind_simulation(py::module_& module) {
  py::register_exception<WriteError>(module, "WriteError", PyExc_OSError);
  bind_class<Simulation::Snapshot>(module, "Snapshot",
                                   "A simulation's whole state, for its restore or that of a copy.");
  bind_class<Shared<Simulation>>(module, "Engine", "The C++ hadley::Simulation.")
      .def(py::init(&load))
      .def("usable", &Shared<Simulation>::usable)
      .def("copy",
           [](Shared<Simulation>& shared) {
             return std::make_unique<Shared<Simulation>>(locked(&Simulation::copy)(shared));
           })
      .def("vehicles", &vehicles)
      .def("bounds_m", &bounds_m)
      .def("command", &command)
      .def("step", &step)
      .def("time_s", locked(&Simulation::time_s))
      .def("outcome", [](Shared<Simulation>& shared) { return name_of(locked(&Simulation::outcome)(shared)); })
      .def("state_hash",
           [](Shared<Simulation>& shared) { return core::to_hex(locked(&Simulation::state_hash)(shared)); })
      .def("state", locked(&Simulation::state))
      .def("scan", &scan)
      .def("stereo", &stereo)
      .def("camera", &camera)
      .def("imu", &imu)
      .def("odometry", &odometry)
      .def("relief", &relief)
      .def("heights", &heights)
      .def("snapshot", locked(&Simulation::snapshot))
      .def("restore", locked(&Simulation::restore))
      .def("summary", locked(&Simulation::summary_json))
      .def("finish", locked(&Simulation::finish));
}

}  // namespace hadley::python
