#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/log.hpp"
#include "scenario/setup_steps.hpp"

namespace hadley::scenario {
namespace {

// Sets the keys of `camera` that are not `given`, and returns them as KEY=VALUE.
std::vector<std::string> complete(sensors::CameraSettings& camera, const vehicle::OwnCamera& own, const auto& given) {
  std::vector<std::string> assignments;
  const auto assign = [&](const std::string& key, const auto& value) {
    if (!given(key)) assignments.push_back(fmt::format("{}={}", key, value));
  };
  const auto apply = [&] {
    core::Document change = core::Document::parse(fmt::to_string(fmt::join(assignments, "\n")), "the rover's cameras");
    camera = core::read(change, camera);
  };
  for (const auto& [key, figure] : own.figures) assign(key, figure);
  assign("colour", own.colour);
  apply();
  if (!own.distortion || given("distortion")) return assignments;

  // The rover's field of view is that before the distortion, and the scenario's that after it.
  sensors::CameraSettings distorted = camera;
  if (!given("fov_deg")) distorted.focal_px = camera.intrinsics().focal_px;
  distorted.distortion = *own.distortion;
  if (!distorted.sees_whole_picture()) {
    core::warn(fmt::format("the distortion of the rover's camera {} folds back before the corners, so it is left out",
                           own.name));
    return assignments;
  }
  if (distorted.focal_px) assign("focal_px", *distorted.focal_px);
  assign("distortion", *own.distortion);
  apply();
  return assignments;
}

}  // namespace

std::vector<std::string> take_own_cameras(Scenario& scenario, const vehicle::OwnSensors& own) {
  sensors::Settings& sensors = scenario.sensors;
  if (sensors.cameras_are_rovers || (sensors.cameras.empty() && !scenario.sensor_keys_given.contains("cameras"))) {
    sensors.cameras_are_rovers = true;
    sensors.cameras.clear();
    for (const vehicle::OwnCamera& camera : own.cameras) {
      complete(sensors.cameras.emplace_back(sensors::CameraSettings{camera.name}), camera,
               [](const std::string&) { return false; });
    }
    return {};
  }
  std::vector<std::string> assignments;
  for (std::size_t i = 0; i < sensors.cameras.size(); ++i) {
    const vehicle::OwnCamera* namesake = own.camera(sensors.cameras[i].name);
    if (namesake == nullptr) continue;
    const std::string table = fmt::format("cameras.{}.", i);
    const auto given = [&](const std::string& key) { return scenario.sensor_keys_given.contains(table + key); };
    for (const std::string& each : complete(sensors.cameras[i], *namesake, given)) assignments.push_back(table + each);
  }
  return assignments;
}

std::vector<std::string> own_sensor_settings(const Scenario& scenario, const vehicle::OwnSensors& own) {
  std::vector<std::string> assignments;
  for (const auto& [table, sensor] : {std::pair("stereo", &own.stereo), std::pair("imu", &own.imu)}) {
    for (const auto& [name, figure] : sensor->figures) {
      const std::string key = fmt::format("{}.{}", table, name);
      if (!scenario.sensor_keys_given.contains(key)) assignments.push_back(fmt::format("{}={}", key, figure));
    }
  }
  return assignments;
}

core::Document open_lidar(const Scenario& scenario, const vehicle::OwnSensor& own) {
  if (scenario.sensor_keys_given.contains("lidar.model") || !own.figures.contains("beams")) {
    return core::Document::open("lidar", scenario.sensors.lidar.model);
  }
  std::map<std::string, double> figures = own.figures;
  const long beams = std::lround(figures["beams"]);
  const double lowest_deg = figures["lowest_deg"];
  const double apart_deg = (figures["highest_deg"] - lowest_deg) / static_cast<double>(std::max(beams - 1, 1L));
  std::string text = "description = \"The rover's own\"\nbeams = [";
  for (long beam = 0; beam < beams; ++beam) text += fmt::format("[{:.9f}, 0, 0], ", lowest_deg + beam * apart_deg);
  text += "]\n";
  for (const char* used : {"beams", "lowest_deg", "highest_deg"}) figures.erase(used);
  for (const auto& [name, figure] : figures) text += fmt::format("{} = {}\n", name, figure);
  return core::Document::parse(text, "the rover's lidar");
}

}  // namespace hadley::scenario
