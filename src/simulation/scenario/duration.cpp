#include <algorithm>
#include <cmath>
#include <vector>

#include "autonomy/chart.hpp"
#include "autonomy/grid_path.hpp"
#include "scenario/setup_steps.hpp"

namespace hadley::scenario {
namespace {

// Time is allowed for this many times the way, for slip, bends and setbacks.
constexpr double kSlack = 3;
// Other legs are taken as straight: a short one is within a turn about, and the slack covers a long one's detours.
constexpr double kShortestPlannedLeg_m = 5, kLongestPlannedLeg_m = 2000;
// The rest of a longer trip is given the same share of detours, so that a route of any length starts at once.
constexpr double kPlannedPart_m = 2000;
// To stop after a script's last row.
constexpr double kScriptTail_s = 10;

double leg_length_m(const autonomy::Chart& chart, const Vec2& from_m, const Vec2& to_m) {
  const double direct_m = (to_m - from_m).norm();
  if (direct_m < kShortestPlannedLeg_m || direct_m > kLongestPlannedLeg_m) return direct_m;
  return std::max(direct_m,
                  autonomy::length_of(autonomy::find_long_path(chart, chart.mobility(), from_m, to_m).points_m));
}

// With a turn about at each waypoint.
double trip_length_m(const autonomy::Chart& chart, Vec2 from_m, const std::vector<autonomy::Waypoint>& waypoints) {
  const double turn_m = core::kPi * chart.mobility().turning_radius_m;
  double straight_m = 0, length_m = 0;
  for (const autonomy::Waypoint& waypoint : waypoints) {
    const double direct_m = (waypoint.place_m - from_m).norm() + turn_m;
    length_m += straight_m < kPlannedPart_m ? leg_length_m(chart, from_m, waypoint.place_m) + turn_m
                                            : direct_m * length_m / straight_m;
    straight_m += direct_m;
    from_m = waypoint.place_m;
  }
  return length_m;
}

}  // namespace

double ample_duration_s(const Scenario& scenario, const drive::Plan& plan) {
  const drive::VehicleSettings& vehicle = scenario.vehicles.front();
  const drive::DriverSettings& driver = vehicle.driver;
  double time_s = 0;
  if (driver.kind == messages::Mode::kScript && !driver.script.empty() &&
      driver.script.back()[0] >= scenario.duration_s)
    time_s = driver.script.back()[0] + kScriptTail_s;

  const bool autopilot = driver.kind == messages::Mode::kAutopilot;
  std::vector<autonomy::Waypoint> waypoints;
  if (autopilot) waypoints = plan.vehicles.front().itinerary();
  double length_m = autopilot && waypoints.empty() ? autonomy::kPickedGoal_m : 0;
  for (const drive::Event& event : scenario.events) {
    const bool sends_off = event.command.is<cmd::AutopilotOn>() || event.goal_m;
    if (!sends_off || (!event.vehicle.empty() && event.vehicle != vehicle.name)) continue;
    time_s = std::max(time_s, event.when.time_s.value_or(0) + event.when.for_s);
    if (event.goal_m) waypoints.push_back({*event.goal_m});
  }

  const autonomy::Mobility mobility = plan.mobility(0);
  length_m += trip_length_m({*plan.terrain, mobility}, vehicle.rover.start_m, waypoints);
  for (const autonomy::Waypoint& waypoint : waypoints)
    time_s = std::max(time_s + waypoint.dwell_s, waypoint.departure_s);
  return std::ceil(time_s + kSlack * length_m / std::min(mobility.cruise_m_s, mobility.rough_speed_m_s() / 2));
}

}  // namespace hadley::scenario
