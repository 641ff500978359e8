#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "light/lighting.hpp"
#include "messages/state.hpp"
#include "multibody/mechanism.hpp"
#include "sensors/settings.hpp"
#include "terrain/terrain.hpp"

namespace hadley::sensors {

// A sensor's frame: x ahead, y left and z up.
struct Mount {
  int link = 0;
  core::Pose pose;  // in that link
};

struct OdometerWheel {
  int link = 0;
  double metres_per_rad = 0;          // forwards, for a turn of its joint
  Vec3 hub_in_link_m = Vec3::Zero();  // the middle of its tyre
  Vec3 axle_in_link = Vec3::UnitY();  // pointing left
};

// A vehicle as its sensors know it. Link n is on joint n - 1 of the vehicle's state.
struct Carrier {
  multibody::Mechanism links;  // rays meet the visible shapes
  Mount lidar, stereo, imu;
  std::vector<Mount> cameras, lamps;
  std::vector<OdometerWheel> wheels;
  double track_scale = 1;  // the wheels' turns overstate the vehicle's by so much, as far as its odometer knows
};

// All that the sensors of a run are made from, loaded and checked. Parallel runs can share one.
struct Plan {
  Settings settings;
  LidarModel lidar;
  std::shared_ptr<const terrain::Terrain> terrain;
  std::uint64_t seed = 0;
  std::shared_ptr<const light::Lighting> lighting;
  bool varied_soil = true;  // from place to place, as it is on a terrain with detail
  std::vector<Carrier> vehicles;
};

// Where a vehicle and its joints are. It is copied through a lock-free queue, so it owns no memory.
struct Posture {
  Posture() = default;
  Posture(messages::Tick tick, int vehicle, const messages::VehicleState& state) noexcept
      : tick(tick),
        vehicle(vehicle),
        pose(state.pose),
        velocity_m_s(state.pose.orientation * state.velocity_B_m_s),
        spin_rad_s(state.pose.orientation * state.ride.angular_rate_B_rad_s),
        headlights(state.console.headlights),
        conditions(state.conditions) {
    for (int joint = 0; joint < state.joint_count; ++joint) joints[joint] = state.joints[joint].position;
  }

  // Of each link, in the frame that `pose` is in. Given the last result as `poses`, it does not allocate.
  std::vector<core::Pose> link_poses(const multibody::Mechanism& links, std::vector<core::Pose> poses = {}) const {
    poses.assign(1, pose);
    for (std::size_t index = 1; index < links.size(); ++index) {
      const multibody::Link& link = links[index];
      core::Pose moved;
      if (link.joint.kind == multibody::JointKind::kSlide) moved.position_m = joints[index - 1] * link.joint.axis;
      if (link.joint.kind == multibody::JointKind::kHinge) {
        moved.orientation = Eigen::AngleAxisd(joints[index - 1], link.joint.axis);
      }
      poses.push_back(poses[link.parent] * link.pose * moved);
    }
    return poses;
  }

  messages::Tick tick = 0;
  int vehicle = 0;
  core::Pose pose;
  Vec3 velocity_m_s = Vec3::Zero(), spin_rad_s = Vec3::Zero();  // in the world
  bool headlights = false;
  messages::Conditions conditions;
  std::array<double, messages::kMaxJoints> joints{};
};

}  // namespace hadley::sensors
