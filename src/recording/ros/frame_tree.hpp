#pragma once

#include <span>
#include <string>
#include <vector>

#include "messages/run_info.hpp"
#include "messages/state.hpp"
#include "multibody/mechanism.hpp"
#include "ros/standard_msg.hpp"

namespace hadley::ros {

// The frames that one vehicle carries, by their names on /tf.
struct FrameTree {
  std::string prefix;  // of each name: empty for the first vehicle, else NAME/
  // Its links and its sensors. The nth that moves is on the nth joint of the vehicle's state.
  multibody::Mechanism links{{.name = prefix + "base_link"}};
  double height_m = 0;  // of the body above level ground

  // The frame whose pose the state gives.
  const std::string& body() const { return links.front().name; }
  // Each link that does or does not move, in its parent, at rest.
  std::vector<msg::TransformStamped> transforms(bool moving) const;
  // Brings those of the moving links up to date.
  void move(std::span<msg::TransformStamped> transforms, const messages::VehicleState& state) const;
};

// Each vehicle with no frame but base_link.
std::vector<FrameTree> bare_trees(const messages::RunInfo& info);

inline msg::TransformStamped transform_of(std::string parent, std::string child, const core::Pose& pose = {}) {
  return {{.frame_id = std::move(parent)}, std::move(child), {pose.position_m, pose.orientation}};
}

}  // namespace hadley::ros
