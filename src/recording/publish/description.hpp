#pragma once

#include <string>
#include <vector>

#include "ros/frame_tree.hpp"
#include "ros/laser_scanner.hpp"
#include "scenario/setup.hpp"

namespace hadley::publish {

// A run's vehicles as ROS knows them. Each list has one for each vehicle.
struct Description {
  explicit Description(const scenario::Setup& setup);

  std::vector<ros::FrameTree> trees;
  std::vector<std::string> urdfs;  // with a link for each frame of the tree, under the same name
  std::vector<ros::ScanRules> scan_rules;
};

}  // namespace hadley::publish
