#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "cueing/settings.hpp"
#include "drive/event.hpp"
#include "drive/settings.hpp"
#include "input/settings.hpp"
#include "messages/run_info.hpp"
#include "scenario/assessment.hpp"
#include "scenario/dataset_settings.hpp"
#include "scenario/mission_settings.hpp"
#include "scenario/track.hpp"
#include "sensors/settings.hpp"
#include "terrain/settings.hpp"
#include "urdf/import.hpp"

namespace hadley::scenario {

inline constexpr double kLongestDuration_s = 1e7;

// Which topics a recording holds, by their names or the folders that they are in.
struct Record {
  std::vector<std::string> only, skip;
};

// A scenario file, read and checked. The files that it names have not been opened.
struct Scenario {
  std::string title;
  std::string description;
  std::int64_t seed = 1;
  double duration_s = 600;
  bool duration_given = true;  // if not, set_up lengthens it to fit the trip
  drive::WorldSettings world;
  terrain::Settings terrain;
  std::string soil = "lunar";
  bool ruts = true;
  Track track;
  bool record_every_tick = false;
  std::vector<drive::VehicleSettings> vehicles{{.name = "rover"}};
  std::vector<drive::Event> events;
  Record record;
  sensors::Settings sensors;
  std::set<std::string> sensor_keys_given;  // the rover's own sensors, or a data set's defaults, stand in for the rest
  std::string rig = "hexapod";
  cueing::Settings motion;
  input::Settings handle;
  Assessment assessment;
  drive::LinkSettings link;
  MissionSettings mission;
  DatasetSettings dataset;

  urdf::ModelAccess model_access;
  std::vector<std::string> overrides;  // as KEY=VALUE
  // Its folder, and what the user named. Any other file that it reads is announced.
  std::vector<std::filesystem::path> own_paths;

  // As in RunInfo. Those of a recording stand in for the files and built-ins that the scenario names.
  std::map<std::string, std::string> documents;

  bool has_track() const {
    return track.lanes > 0 && terrain.source == terrain::Source::kPlane && terrain.slope_rad == 0 && !terrain.detail &&
           terrain.features.empty();
  }
};

void declare(core::Keys& keys, Scenario& scenario);

// What stands before the keys of a vehicle's `rover` and `driver`: nothing for the first, then "others.0." and so on.
std::string key_prefix(std::size_t vehicle);
// Whether an override is of a key in the soil's own file.
bool changes_soil(const std::string& assignment);

// `name` is a built-in scenario or a file. Each override is key=value; `dem`, unless empty, replaces the terrain.
core::Document open_document(const std::string& name, const std::vector<std::string>& overrides,
                             const std::string& dem);
Scenario load(const std::string& name, const std::vector<std::string>& overrides = {}, const std::string& dem = {});

Scenario from_recording(const messages::RunInfo& info);
// Gives such a scenario the rig that an override of motion.rig names, in place of the recorded one.
void replace_rig(Scenario& scenario, const std::string& assignment);

}  // namespace hadley::scenario
