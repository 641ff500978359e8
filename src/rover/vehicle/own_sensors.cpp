#include "vehicle/own_sensors.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "messages/run_info.hpp"

namespace hadley::vehicle {
namespace {

constexpr std::string_view kAsInScenario = "The default of the scenario's key";

constexpr auto kSensorKeys = std::to_array<SensorKey>({
    {"lidar", "beams", {1, 256}, "Evenly spread. With this key, the lidar replaces the default `lidar.model`"},
    {"lidar", "lowest_deg", {-90, 90}, "Elevation of the first beam"},
    {"lidar", "highest_deg", {-90, 90}, "Elevation of the last"},
    {"lidar", "from_deg", {-360, 360}, "As in a lidar file"},
    {"lidar", "to_deg", {-360, 360}, "As in a lidar file"},
    {"lidar", "step_deg", {0.01, 10}, "As in a lidar file"},
    {"lidar", "rate_hz", {1, 50}, "As in a lidar file"},
    {"lidar", "min_range_m", {0, 100}, "As in a lidar file"},
    {"lidar", "max_range_m", {0.1, 2000}, "As in a lidar file"},
    {"lidar", "noise_m", {0, 1}, "As in a lidar file"},
    {"stereo", "width", {16, 2048}, kAsInScenario},
    {"stereo", "height", {16, 2048}, kAsInScenario},
    {"stereo", "fov_deg", {5, 140}, kAsInScenario},
    {"stereo", "baseline_m", {0.01, 5}, kAsInScenario},
    {"stereo", "noise", {0, 50}, kAsInScenario},
    {"cameras", "width", {16, 2048}, kAsInScenario},
    {"cameras", "height", {16, 2048}, kAsInScenario},
    {"cameras", "fov_deg", {5, 140}, "From the left edge to the right, before any distortion, as in Gazebo"},
    {"cameras", "noise", {0, 50}, kAsInScenario},
    {"imu", "accelerometer_noise", {0, 1}, kAsInScenario},
    {"imu", "accelerometer_bias_m_s2", {0, 10}, kAsInScenario},
    {"imu", "accelerometer_walk", {0, 1}, kAsInScenario},
    {"imu", "gyro_noise", {0, 1}, kAsInScenario},
    {"imu", "gyro_bias_rad_s", {0, 1}, kAsInScenario},
    {"imu", "gyro_walk", {0, 1}, kAsInScenario},
});

void declare_sensor(core::Keys& keys, std::string_view table, OwnSensor& sensor) {
  // A pose that was imported with one link does not hold in another.
  if (keys.given("link")) sensor.position_m = sensor.roll_pitch_yaw_deg = std::nullopt;
  keys.text("link", sensor.link, "The link that carries it; by default base_link");
  keys.numbers("position_m", sensor.position_m, {-20, 20}, "In that link");
  keys.numbers("roll_pitch_yaw_deg", sensor.roll_pitch_yaw_deg, {-360, 360}, "In that link; x is ahead");
  for (const SensorKey& key : kSensorKeys) {
    if (key.table != table) continue;
    const std::string name(key.name);
    std::optional<double> figure;
    if (sensor.figures.contains(name)) figure = sensor.figures[name];
    keys.number(name, figure, key.range, key.help);
    if (figure) sensor.figures[name] = *figure;
  }
}

}  // namespace

std::span<const SensorKey> sensor_keys() { return kSensorKeys; }

const OwnCamera* OwnSensors::camera(std::string_view name) const {
  const auto found = std::ranges::find(cameras, name, &OwnCamera::name);
  return found == cameras.end() ? nullptr : &*found;
}

void declare(core::Keys& keys, OwnCamera& camera) {
  keys.text("name", camera.name, "A scenario's camera of this name starts from these keys");
  declare_sensor(keys, "cameras", camera);
  keys.flag("colour", camera.colour, kAsInScenario);
  keys.numbers("distortion", camera.distortion, {-100, 100}, kAsInScenario);
}

void declare(core::Keys& keys, OwnSensors& sensors) {
  keys.table("lidar", [&](core::Keys& table) { declare_sensor(table, "lidar", sensors.lidar); });
  keys.table("stereo", [&](core::Keys& table) { declare_sensor(table, "stereo", sensors.stereo); });
  keys.tables_of("cameras", sensors.cameras, messages::kMaxCameras);
  for (const OwnCamera& camera : sensors.cameras) {
    keys.require(sensors.camera(camera.name) == &camera, "cameras",
                 fmt::format("has two named {}; rename one", camera.name));
  }
  keys.table("imu", [&](core::Keys& table) { declare_sensor(table, "imu", sensors.imu); });
}

}  // namespace hadley::vehicle
