#pragma once

#include <string>
#include <vector>

#include "autonomy/waypoints.hpp"
#include "mission/forecast.hpp"

namespace hadley::mission {

struct Activity {
  enum class Kind { kDrive, kWait, kStation };

  Kind kind = Kind::kWait;
  int number = 0;  // of the leg or the station, from 1
  double start_s = 0, end_s = 0;
  std::vector<Vec2> places_m;  // where it is; of a drive, from its start to its end
  double distance_m = 0;
  double start_battery_share = 0, end_battery_share = 0;

  std::string name() const;
  // What the route's file calls it, if it is a station.
  std::string own_name(const drive::Plan& plan) const;
};

struct Moment {
  double time_s = 0;
  double battery_share = 0, sunlight = 0, link = 0, distance_m = 0;
  PowerFlow power;  // since the moment before
};

// A plan, as people and the autopilot need it.
struct Schedule {
  std::vector<Activity> activities;
  std::vector<Moment> timeline;
  double energy_wh = 0, solar_wh = 0, min_battery_share = 1;

  double duration_s() const { return timeline.back().time_s; }
  double distance_m() const { return timeline.back().distance_m; }
  double waiting_s() const;
  std::vector<autonomy::Waypoint> waypoints() const;
};

Schedule schedule_of(const std::vector<Move>& moves, const Problem& problem, const Roadmap& roadmap, Outlook& outlook,
                     Forecast& forecast);

// The corners of a drive that keep the autopilot within a quarter of a `cell_m` of it, with its end and not its start.
std::vector<Vec2> corners_of(const std::vector<Vec2>& places_m, double cell_m);

// Such as 2027-03-01T06:30:00Z, for a time of the run.
std::string utc_text(const drive::Plan& plan, double time_s);

}  // namespace hadley::mission
