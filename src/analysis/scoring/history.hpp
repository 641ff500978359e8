#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "core/json.hpp"
#include "ros/recording.hpp"
#include "scoring/comfort.hpp"
#include "scoring/scorer.hpp"
#include "scoring/thinning.hpp"
#include "terrain/terrain.hpp"

namespace hadley::scoring {

// Of the first vehicle and its rig, against time, in the units in which they are plotted.
struct Signals {
  Envelope speed, demand, height, roll, pitch, tilt, power, energy, mean_slip, vibration;
  Envelope solar, battery, sunlight, link;
  std::array<Envelope, messages::kMaxWheels> slip, sinkage, torque;
  Envelope rig_roll, rig_pitch, rig_yaw, leg_use;
  std::array<Envelope, messages::kLegs> legs;
  std::array<Envelope, 2> rover_force, seat_force;  // surge and sway, at the driver's head
};

struct Event : ros::Event {
  Vec2 place_m = Vec2::Zero();  // of its vehicle
};

// The time histories, events and score of a recorded drive, whole or cut off, in memory that does not grow with its
// length.
struct History {
  static constexpr std::size_t kMostEvents = 500;

  enum class Detail { kScore, kPlots };  // only the plots need the signals, and the rig's part of a frame

  // Each override is key=value, and changes the recorded scenario's [pass], [[tasks]] or corridor.width_m. Throws an
  // InputError unless the file is the recording of a drive.
  explicit History(const std::filesystem::path& path, const std::vector<std::string>& overrides = {},
                   Detail detail = Detail::kPlots);

  messages::RunInfo info;
  std::string trainee;  // from the attempt.json beside it
  core::StoredJson summary, scene;
  bool whole = true;      // the file is, though it may lack its summary
  std::string flaw;       // to follow "it", if the recording is incomplete
  std::string rig_fault;  // of a connected rig, if it had one
  scenario::Assessment assessment;
  bool has_goal = false;
  std::string ground;  // the same text for the same terrain

  std::vector<Track> tracks;  // of each vehicle
  std::vector<std::vector<Vec2>> routes_m;
  std::vector<Vec2> best_route_m, waypoints_m;
  std::optional<Vec2> goal_m;
  Signals signals;
  messages::Frame last;
  double top_power_w = 0, top_leg_use = 0;

  std::vector<Event> events;  // with the first vehicle's incidents, in order of time
  std::size_t events_left_out = 0;
  std::vector<realtime::TickBin> tick_times;
  Comfort comfort;
  Score score;

  std::string scenario_text() const;
  std::string outcome() const;
};

// Null, with a warning that ends in the cause, if the run's ground cannot be made again.
std::unique_ptr<terrain::Terrain> recorded_terrain(const messages::RunInfo& info, std::string_view consequence);

}  // namespace hadley::scoring
