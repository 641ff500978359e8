#pragma once

#include <map>
#include <string>
#include <vector>

namespace hadley::messages {

// On each vehicle, beside its stereo pair.
inline constexpr int kMaxCameras = 32;

struct VehicleInfo {
  std::string name;  // topics of the first vehicle are bare; the others' are under /NAME/
  std::vector<std::string> wheel_names;
  std::vector<std::string> joint_names;
  std::vector<std::string> steering_modes;  // that it has; not recorded
};

// What stays the same through a run. A recording embeds all of it.
struct RunInfo {
  std::string title;
  double step_s = 1e-3;
  bool every_tick = false;  // there is a frame for each tick, and wheels and joints are recorded from each
  std::vector<VehicleInfo> vehicles;
  // What `replay` rebuilds the world from, as resolved TOML: "scenario", "rig", "rover/NAME", "soil/NAME".
  std::map<std::string, std::string> documents;
  // What must be the same for the same bits: "build", "instruction set", "terrain files".
  std::map<std::string, std::string> provenance;
  // JSON for whoever draws the run: the map's bounds, the rovers' shapes and the rig's joints.
  std::string scene_json;
  std::vector<std::string> cameras;  // the names of those that each vehicle has
};

}  // namespace hadley::messages
