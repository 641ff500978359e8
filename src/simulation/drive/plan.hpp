#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "autonomy/cost_map.hpp"
#include "drive/event.hpp"
#include "drive/settings.hpp"
#include "light/lighting.hpp"
#include "soil/soil.hpp"
#include "terrain/terrain.hpp"
#include "vehicle/rover.hpp"

namespace hadley::drive {

struct VehiclePlan {
  VehicleSettings settings;
  std::shared_ptr<const vehicle::Rover> rover;
  std::shared_ptr<const std::vector<autonomy::Waypoint>> waypoints;  // null without a route; never empty
  std::shared_ptr<const autonomy::CostMap> true_map;                 // if one was made to choose its start

  messages::VehicleInfo info() const;
  // Whether its autopilot turns its panels to the Sun while it waits.
  bool faces_sun() const;
  // Its waypoints, or else its goal, if it has one.
  std::vector<autonomy::Waypoint> itinerary() const {
    if (waypoints) return *waypoints;
    if (settings.driver.goal_m) return {{*settings.driver.goal_m}};
    return {};
  }
};

// All that a drive is made from, loaded and checked. Parallel runs can share one.
struct Plan {
  WorldSettings world;
  std::shared_ptr<const terrain::Terrain> terrain;
  std::vector<soil::Soil> soils;            // by the terrain's soil number
  std::optional<soil::Soil> expected_soil;  // that the autopilot plans for, if it does not know the true one
  bool ruts = true;
  bool by_stereo = false;  // the autopilots drive by cameras, and so need light on the ground ahead
  std::int64_t seed = 1;
  std::vector<VehiclePlan> vehicles;
  std::vector<Trigger> triggers;
  LinkSettings link;
  std::shared_ptr<const light::Lighting> lighting;  // null in a trial, which has no sky

  // The milliseconds of one step: the most that the world's settings and every rover allow.
  messages::Tick ticks_per_step() const;
  // What is a guess about the first vehicle, and about others of another model.
  std::vector<std::string> assumed() const;
  autonomy::Mobility mobility(int vehicle) const {
    return autonomy::mobility_of(*vehicles[vehicle].rover, expected_soil.value_or(soils.front()), world.gravity_m_s2,
                                 vehicles[vehicle].settings.driver.speed_m_s);
  }
};

}  // namespace hadley::drive
