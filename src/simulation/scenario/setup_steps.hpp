#pragma once

#include <string>
#include <vector>

#include "scenario/setup.hpp"

// The steps of set_up that have a file of their own.
namespace hadley::scenario {

// The first vehicle's, from its start: through `waypoints` if there are any, else the planner's on the true terrain
// to its goal. Its points are about evenly spaced. Throws an InputError if there is no goal, or no way to it.
std::vector<Vec2> best_route_m(const drive::Plan& plan, const std::vector<autonomy::Waypoint>* waypoints);
// The same for a scenario that has no corridor: through corridor.waypoints_m, or else the planner's to each waypoint in
// turn. Empty without a goal.
std::vector<Vec2> unmarked_route_m(const Setup& setup);
// Ample for the first vehicle's script, or for its autopilot's route, goal and waits. 0 if it has none of those.
double ample_duration_s(const Scenario& scenario, const drive::Plan& plan);
// What a rover's own cameras and IMU set and the scenario does not, as KEY=VALUE.
std::vector<std::string> own_sensor_settings(const Scenario& scenario, const vehicle::OwnSensors& own);
// Gives the scenario the rover's further cameras if it lists none. Otherwise completes those that it lists from the
// rover's of the same names, and returns what that set, as KEY=VALUE.
std::vector<std::string> take_own_cameras(Scenario& scenario, const vehicle::OwnSensors& own);
// The lidar that the scenario names, else the rover's own, else the default.
core::Document open_lidar(const Scenario& scenario, const vehicle::OwnSensor& own);
// Mounts the sensors on each rover, and finds the sky over the site.
sensors::Plan plan_sensors(const sensors::Settings& settings, sensors::LidarModel lidar, const drive::Plan& drive,
                           std::uint64_t seed);
// What a client needs to draw the run: the message of /hadley/scene.
std::string scene_json(const Setup& setup);

}  // namespace hadley::scenario
