#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "cueing/score.hpp"
#include "devices/condition.hpp"
#include "messages/state.hpp"
#include "realtime/tick_times.hpp"

namespace hadley::engine {

// Frames that someone wanted. Those that came too late in real time were dropped.
struct SensorCounts {
  std::int64_t scans = 0, dropped_scans = 0;
  std::int64_t stereo_pairs = 0, dropped_stereo_pairs = 0;
  std::int64_t pictures = 0, dropped_pictures = 0;
};

// How a run went, in any world.
struct RunSummary {
  std::string reason;  // for an outcome that needs one
  double sim_s = 0, wall_s = 0;
  std::uint64_t state_hash = 0;
  realtime::TickSummary tick;
  std::optional<realtime::TickSummary> lateness;  // of its start, in real time
  std::int64_t overruns = 0;
  std::int64_t lost_messages = 0;            // frames or commands that the recording could not take in time
  std::int64_t lost_commands = 0;            // that came faster than the tick could take them
  std::optional<devices::Condition> device;  // of a real rig or table
  std::string unwritten;                     // why one of its files is not whole
  std::vector<std::string> warnings;
};

// How a drive went, for its first vehicle.
struct Summary : RunSummary {
  messages::Outcome outcome = messages::Outcome::kRunning;
  messages::VehicleState final;
  std::optional<std::array<double, 2>> energy_range_wh;
  double peak_torque_n_m = 0, rms_torque_n_m = 0;
  bool linked = false;  // the scenario has a link
  double max_leg_use = 0;
  cueing::AlgorithmKind algorithm = cueing::AlgorithmKind::kOff;
  cueing::Score cues;    // while the rig ran
  SensorCounts sensors;  // of all the vehicles
  std::vector<std::string> assumed;
};

// Adds what was lost or went wrong, if anything.
void add_mishaps(nlohmann::ordered_json& json, const RunSummary& summary);

nlohmann::ordered_json to_json(const devices::Condition& device);
nlohmann::ordered_json to_json(const Summary& summary);

}  // namespace hadley::engine
