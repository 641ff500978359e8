#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/json.hpp"
#include "scenario/scenario.hpp"

// Each returns what `hadley bench` prints. A figure is that of the median round.
namespace hadley::bench {

using core::Json;

struct BenchRequest {
  std::vector<std::string> scenarios{"flat", "mare"};
  std::vector<std::filesystem::path> dems;  // each replaces the terrain of `mare`, for one more row
  int rounds = 5;
  double chrono_step_us = 0;  // to compare with, unless 0
  bool everything = false;    // also route search, predictive cueing, seeking, a sweep and light
};
// The tick, with cueing and recording on, and the sensors, each beside its baseline.
Json run_benchmarks(const BenchRequest& request);
// Scans and stereo pairs, while the first rover drives along an arc.
Json time_sensors(const std::string& scenario, int rounds);
// The speed-up from a second job. It forks, so the process must have no other threads.
Json time_sweep(int rounds);
// In real time: the tick with the ROS node's subscriber keeping up and stalled, and how late its commands act. It
// forks.
Json time_ros(int rounds);
// Planning a mission, and parking, over more days and more places. In CPU time, once each.
Json time_missions();
// Once each: a year of light at one place, and a month's light map beside a ray for each cell and hour, and how both
// scale. By default on generated ground 200 km wide, by the south pole.
Json time_light(const std::optional<scenario::Scenario>& given);

// Each seed makes a ground, and draws a start, a heading and a goal, until the true terrain has a route between them.
// Then the autopilot, which is told only the goal, tries to get there.
struct TraverseRequest {
  std::string scenario = "lidar";  // gives the rover, its sensors and its planner
  std::vector<std::string> overrides;
  std::vector<std::filesystem::path> dems;  // take turns at every second traverse
  int count = 0;
  std::int64_t first_seed = 1;
  double distance_m = 200;
  std::optional<double> low_sun_deg;  // half of each ground's traverses have the Sun this high, from any side
};
Json run_traverses(const TraverseRequest& request);

}  // namespace hadley::bench
