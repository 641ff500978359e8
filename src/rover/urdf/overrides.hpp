#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "urdf/vehicle_names.hpp"

namespace hadley::urdf {

enum class Direction { kAuto, kPlusX, kMinusX, kPlusY, kMinusY, kPlusZ, kMinusZ };

std::optional<Vec3> vector_of(Direction direction);

struct WheelSize {
  std::optional<double> radius_m, width_m;
};

struct JointOverride {
  std::string name;
  std::optional<JointRole> role;
  std::optional<double> stiffness, damping, position_deg, position_m;
  WheelSize size;
};

// A rover file that names a URDF or an SDF file, and says what that does not.
struct Overrides {
  std::filesystem::path urdf;
  std::string model;
  Direction forward = Direction::kAuto, up = Direction::kAuto, mesh_up = Direction::kAuto;
  std::vector<std::string> differential;
  WheelSize wheels;
  bool has_grousers = false;  // their height is given, here or by a later change
  std::vector<JointOverride> joints;
  RoverFile rover;  // all but its links

  WheelSize size_of(const std::string& wheel_joint) const;
};

void declare(core::Keys& keys, Overrides& overrides);

}  // namespace hadley::urdf
