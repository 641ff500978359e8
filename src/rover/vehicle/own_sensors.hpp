#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry.hpp"
#include "core/keys.hpp"

namespace hadley::vehicle {

// What a rover says of one of its sensors. It holds wherever the scenario says nothing.
struct OwnSensor {
  std::string link;
  std::optional<Vec3> position_m, roll_pitch_yaw_deg;
  std::map<std::string, double> figures;  // by the names of sensor_keys()

  bool has_mount() const { return !link.empty() || position_m || roll_pitch_yaw_deg; }
};

struct OwnCamera : OwnSensor {
  std::string name;
  bool colour = false;
  std::optional<std::array<double, 5>> distortion;
};

struct OwnSensors {
  OwnSensor lidar, stereo, imu;
  std::vector<OwnCamera> cameras;

  // Null if there is none of that name.
  const OwnCamera* camera(std::string_view name) const;
};

struct SensorKey {
  std::string_view table, name;
  core::Range range;
  std::string_view help;
};

std::span<const SensorKey> sensor_keys();

void declare(core::Keys& keys, OwnCamera& camera);
void declare(core::Keys& keys, OwnSensors& sensors);

}  // namespace hadley::vehicle
