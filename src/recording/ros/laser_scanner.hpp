#pragma once

#include <vector>

#include "ros/standard_msg.hpp"
#include "sensors/frames.hpp"
#include "sensors/plan.hpp"

namespace hadley::ros {

// What one vehicle takes for an obstacle.
struct ScanRules {
  core::Pose frame;        // of the scan, in the body
  double step_m = 0;       // the highest rock or ledge that it can cross
  double slope_rad = 0;    // the steepest ground
  double own_reach_m = 0;  // a vehicle's part that is this near the body is its own
};

// Makes the planar scan that Nav2 and SLAM take from a turn of the lidar. A level beam from a mast would pass over
// nearly every rock and end on any rise in the ground, so it gives the nearest obstacle at each bearing instead. Only a
// lidar that has no more than that one beam gives its own ranges. The plan must outlast it.
class LaserScanner {
 public:
  LaserScanner(const sensors::Plan& plan, const ScanRules& rules) : plan_(plan), rules_(rules) {}

  // Its frame is `lidar` or `scan`, with no vehicle's prefix.
  msg::LaserScan scan_of(const sensors::Scan& turn);

 private:
  struct Return {
    float range_m = 0, height_m = 0;  // in the scan's plane; in the world, from its origin
  };

  msg::LaserScan own_ranges(const sensors::Scan& turn) const;
  msg::LaserScan obstacles(const sensors::Scan& turn);
  void find_high_rocks(const Vec2& centre_m);
  bool on_high_rock(const Vec2& place_m) const;
  float range_of_steep_ground(std::vector<Return>& returns) const;

  const sensors::Plan& plan_;
  ScanRules rules_;
  Box2 searched_m_;  // for these
  std::vector<Box2> high_rocks_m_;
  std::vector<std::vector<Return>> bearings_;
};

}  // namespace hadley::ros
