#include "ros/frame_tree.hpp"

namespace hadley::ros {

using multibody::JointKind;

std::vector<msg::TransformStamped> FrameTree::transforms(bool moving) const {
  std::vector<msg::TransformStamped> chosen;
  for (const multibody::Link& link : std::span(links).subspan(1)) {
    if ((link.joint.kind != JointKind::kFixed) != moving) continue;
    chosen.push_back(transform_of(links[link.parent].name, link.name, link.pose));
  }
  return chosen;
}

void FrameTree::move(std::span<msg::TransformStamped> transforms, const messages::VehicleState& state) const {
  std::size_t joint = 0;
  for (const multibody::Link& link : links) {
    if (link.joint.kind == JointKind::kFixed) continue;
    const double position = state.joints.at(joint).position;
    const core::Pose pose =
        link.pose * (link.joint.kind == JointKind::kSlide
                         ? core::Pose{position * link.joint.axis}
                         : core::Pose{.orientation = Quat(Eigen::AngleAxisd(position, link.joint.axis))});
    transforms[joint++].transform = {pose.position_m, pose.orientation};
  }
}

std::vector<FrameTree> bare_trees(const messages::RunInfo& info) {
  std::vector<FrameTree> trees;
  trees.reserve(info.vehicles.size());
  for (const messages::VehicleInfo& vehicle : info.vehicles) trees.push_back({trees.empty() ? "" : vehicle.name + "/"});
  return trees;
}

}  // namespace hadley::ros
