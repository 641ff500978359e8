#include "rig/rig.hpp"

#include <fmt/format.h>

namespace hadley::rig {

const Platform* Rig::stage(int index) const noexcept {
  if (index == kPlatform) return &platform;
  const std::optional<Platform>& other = index == kSled ? sled : shaker;
  return other ? &*other : nullptr;
}

Poses Rig::poses_for(const Cue& cue) const noexcept {
  Pose pose = cue.head;
  pose.tail<3>() = platform.without_locked_axes(pose).tail<3>();
  pose.head<3>() -= core::rotation_of(pose.tail<3>()) * platform.head_m - platform.head_m;
  Poses poses = Poses::Zero();
  if (sled) poses.col(kSled) = sled->without_locked_axes(pose);
  poses.col(kPlatform) = platform.without_locked_axes(pose - poses.col(kSled));
  if (shaker) poses.col(kShaker) = cue.vibration;
  return poses;
}

// The shaker turns about the head.
Pose Rig::head_pose(const Poses& poses) const noexcept {
  Pose head = poses.col(kPlatform) + poses.col(kSled);
  const Mat3 rotation = core::rotation_of(head.tail<3>());
  head.head<3>() += rotation * (platform.head_m + poses.col(kShaker).head<3>()) - platform.head_m;
  if (shaker) head.tail<3>() = core::roll_pitch_yaw(Quat(rotation * core::rotation_of(poses.col(kShaker).tail<3>())));
  return head;
}

double Rig::reach(int axis, double sign) const noexcept {
  const double furthest = sign * (platform.travel[axis] + (sled ? sled->travel[axis] : 0));
  return furthest * largest_share(30, [&](double share) {
           const Poses poses = poses_for({.head = share * furthest * Pose::Unit(axis)});
           return platform.use(poses.col(kPlatform)) <= 1 && (!sled || sled->use(poses.col(kSled)) <= 1);
         });
}

std::vector<std::string> Rig::actuator_names() const {
  std::vector<std::string> names;
  for (int leg = 1; leg <= platform.jointed; ++leg) {
    names.push_back(platform.actuator == Actuator::kCrank ? fmt::format("crank{}_rad", leg)
                                                          : fmt::format("leg{}_m", leg));
  }
  for (int index = platform.jointed; index < platform.actuators; ++index) {
    const int axis = platform.axis_of.at(index);
    names.push_back(fmt::format("direct_{}_{}", kAxisNames.at(axis), axis < 3 ? "m" : "rad"));
  }
  if (sled) names.insert(names.end(), {"sled_x_m", "sled_y_m"});
  if (shaker) {
    names.insert(names.end(),
                 {"shaker_x_m", "shaker_y_m", "shaker_z_m", "shaker_roll_rad", "shaker_pitch_rad", "shaker_yaw_rad"});
  }
  return names;
}

std::vector<double> Rig::actuators_in(const messages::RigState& state) const {
  std::vector<double> positions(state.legs_m.begin(), state.legs_m.begin() + platform.actuators);
  if (sled) positions.insert(positions.end(), state.sled_m.begin(), state.sled_m.end());
  if (shaker) positions.insert(positions.end(), state.shaker.begin(), state.shaker.end());
  return positions;
}

Pose platform_pose(const messages::RigState& state) {
  return (Pose() << state.offset_m, state.roll_pitch_yaw_rad).finished();
}

Pose head_pose(const messages::RigState& state) {
  return (Pose() << state.head_offset_m, state.head_roll_pitch_yaw_rad).finished();
}

Poses poses_in(const messages::RigState& state) {
  Poses poses = Poses::Zero();
  poses.col(kPlatform) = platform_pose(state);
  poses.col(kSled).head<2>() = Vec2(state.sled_m.data());
  poses.col(kShaker) = Pose(state.shaker.data());
  return poses;
}

}  // namespace hadley::rig
