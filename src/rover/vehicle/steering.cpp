#include "vehicle/steering.hpp"

#include <algorithm>
#include <cmath>

namespace hadley::vehicle {
namespace {

constexpr double kFullCrab_rad = core::radians(60);
constexpr double kFullLock_rad = core::radians(45);
constexpr double kHarmlessScrub_rad = core::radians(1);
constexpr double kMostHeadingError_rad = 0.2;
constexpr double kServo_rad_s = 60;  // bandwidth

bool steers(const RoverWheel& wheel, SteeringMode mode) { return wheel.steering >= 0 && mode != SteeringMode::kSkid; }

// How far a joint can turn both ways, up to `most_rad`.
double lock_of(const Rover& rover, const SteeringJoint& joint, double most_rad) {
  const auto& range = rover.mechanism[joint.link].joint.range;
  return range ? std::clamp(std::min(-(*range)[0], (*range)[1]), 0.01, most_rad) : most_rad;
}

// The centre of a turn lies abeam of this point: level with the wheels that cannot steer, if there are any.
Vec2 pivot_of(const Rover& rover, SteeringMode mode) {
  Vec2 pivot_m = rover.wheel_bounds_m.center();
  double sum_m = 0;
  int unsteered = 0;
  for (const RoverWheel& wheel : rover.wheels) {
    if (steers(wheel, mode)) continue;
    sum_m += wheel.place_m.x();
    ++unsteered;
  }
  if (mode == SteeringMode::kAckermann) pivot_m.x() = rover.wheel_bounds_m.min().x();
  if (unsteered > 0) pivot_m.x() = sum_m / unsteered;
  return pivot_m;
}

// Where each wheel's force is proportional to its sliding, the moments about the pivot balance at this ratio.
double scrub_of(const Rover& rover, SteeringMode mode, const Vec2& pivot_m) {
  double dragged_m2 = 0;
  double driving_m2 = 1e-9;
  for (const RoverWheel& wheel : rover.wheels) {
    if (steers(wheel, mode)) return 1;
    dragged_m2 += core::square(wheel.place_m.x() - pivot_m.x());
    driving_m2 += core::square(wheel.place_m.y() - pivot_m.y());
  }
  return 1 + dragged_m2 / driving_m2;
}

// How far every joint can.
double common_lock_of(const Rover& rover, double most_rad) {
  for (const SteeringJoint& joint : rover.steering_joints) most_rad = lock_of(rover, joint, most_rad);
  return most_rad;
}

SteeringMode mode_for(const Rover& rover, const Demand& demand) {
  if (!demand.mode) return rover.file.steering.mode;
  if (*demand.mode == messages::Steering::kArc) return arc_mode(rover);
  return *demand.mode == messages::Steering::kCrab ? SteeringMode::kCrab : SteeringMode::kTurnInPlace;
}

}  // namespace

Manoeuvre manoeuvre_of(const Rover& rover, SteeringMode mode, double steer) noexcept {
  if (mode == SteeringMode::kCrab) return {core::direction_of(steer * common_lock_of(rover, kFullCrab_rad)), 0};
  const Vec2 pivot_m = pivot_of(rover, mode);
  const double scrub = scrub_of(rover, mode, pivot_m);
  if (mode != SteeringMode::kTurnInPlace) return {{1, 0}, steer / rover.file.steering.turning_radius_m, pivot_m, scrub};
  // At full lock the fastest rim runs at the commanded speed.
  const Manoeuvre spin{{0, 0}, 1, pivot_m, scrub};
  double fastest_m = 0;
  for (const RoverWheel& wheel : rover.wheels) {
    const Vec2 rim_m = spin.velocity_at(wheel.place_m.head<2>());
    fastest_m = std::max(fastest_m, wheel.steering < 0 ? std::abs(rim_m.x()) : rim_m.norm());
  }
  return {{1 - std::abs(steer), 0}, steer / std::max(fastest_m, 1e-3), pivot_m, scrub};
}

messages::Steering own_steering(const Rover& rover) noexcept {
  if (rover.file.steering.mode == SteeringMode::kCrab) return messages::Steering::kCrab;
  return rover.file.steering.mode == SteeringMode::kTurnInPlace ? messages::Steering::kTurnInPlace
                                                                : messages::Steering::kArc;
}

bool can_steer(const Rover& rover, messages::Steering mode) noexcept {
  if (mode == messages::Steering::kArc || mode == own_steering(rover)) return true;
  if (rover.frame || rover.file.motors.layout != Layout::kHubs) return false;
  if (mode == messages::Steering::kCrab) {
    return std::ranges::all_of(rover.wheels,
                               [&](const auto& wheel) { return steers(wheel, rover.file.steering.mode); });
  }
  const Manoeuvre spin = manoeuvre_of(rover, SteeringMode::kTurnInPlace, 1);
  return std::ranges::all_of(rover.steering_joints, [&](const SteeringJoint& joint) {
    return std::abs(steering_angle_rad(spin, joint.place_m)) <= lock_of(rover, joint, core::kPi) + kHarmlessScrub_rad;
  });
}

std::vector<std::string> steering_modes(const Rover& rover) {
  std::vector<std::string> names;
  for (std::size_t mode = 0; mode < messages::kSteeringNames.size(); ++mode) {
    if (can_steer(rover, static_cast<messages::Steering>(mode))) names.emplace_back(messages::kSteeringNames[mode]);
  }
  return names;
}

Demand demand_for(const Rover& rover, double speed_m_s, double yaw_rate_rad_s, double left_m_s) noexcept {
  using enum messages::Steering;
  double slant_rad = 0;
  if (left_m_s != 0 && can_steer(rover, kCrab)) {
    const double gear = speed_m_s < 0 ? -1 : 1;
    slant_rad = core::clamp_size(std::atan2(gear * left_m_s, gear * speed_m_s), common_lock_of(rover, core::kPi / 2));
    speed_m_s = Vec2(speed_m_s, left_m_s).dot(core::direction_of(slant_rad));
  }
  const Steering& steering = rover.file.steering;
  const double turning_m_s = yaw_rate_rad_s * steering.turning_radius_m;
  const bool pivots =
      (!rover.frame && (steering.mode == SteeringMode::kSkid || steering.mode == SteeringMode::kTurnInPlace)) ||
      (speed_m_s == 0 && can_steer(rover, kTurnInPlace));
  if (!pivots || std::abs(turning_m_s) <= std::abs(speed_m_s)) {
    return {speed_m_s, speed_m_s == 0 ? 0 : core::clamp_size(turning_m_s / speed_m_s, 1), kArc, {}, slant_rad};
  }
  const double rim_m_s = yaw_rate_rad_s / manoeuvre_of(rover, SteeringMode::kTurnInPlace, 1).yaw_per_m;
  const double both_m_s = (speed_m_s < 0 ? -1 : 1) * (std::abs(speed_m_s) + std::abs(rim_m_s));
  return {both_m_s, rim_m_s / both_m_s, kTurnInPlace, {}, slant_rad};
}

double tightest_radius_m(const Rover& rover, SteeringMode mode) noexcept {
  const Vec2 pivot_m = pivot_of(rover, mode);
  // Skidding, the inner wheels then run at a third of the speed of the outer.
  double radius_m = scrub_of(rover, mode, pivot_m) * rover.wheel_bounds_m.sizes().y();
  if (mode == SteeringMode::kSkid) return radius_m;
  for (const SteeringJoint& joint : rover.steering_joints) {
    const Vec2 arm_m = (joint.place_m - pivot_m).cwiseAbs();
    radius_m = std::max(radius_m, arm_m.y() + arm_m.x() / std::tan(lock_of(rover, joint, kFullLock_rad)));
  }
  return radius_m;
}

double steering_angle_rad(const Manoeuvre& manoeuvre, const Vec2& place_m) noexcept {
  const Vec2 velocity = manoeuvre.velocity_at(place_m);
  return velocity.y() == 0 ? 0 : std::atan(velocity.y() / velocity.x());
}

double integrate_heading_error(double heading_error_rad, double turn_rad) noexcept {
  return core::clamp_size(heading_error_rad + turn_rad, kMostHeadingError_rad);
}

double heading_correction_per_m(const Rover& rover, double heading_error_rad) noexcept {
  return rover.file.steering.heading_gain * heading_error_rad / rover.bounds_m.sizes().x();
}

SteeringMode arc_mode(const Rover& rover) noexcept {
  const SteeringMode mode = rover.file.steering.mode;
  if (mode != SteeringMode::kCrab && mode != SteeringMode::kTurnInPlace) return mode;
  return rover.steering_joints.empty() ? SteeringMode::kSkid : SteeringMode::kDoubleAckermann;
}

void SteeringServos::aim(const Rover& rover, const Demand& demand) noexcept {
  aimed_ = demand;
  const SteeringMode mode = mode_for(rover, demand);
  manoeuvre_ = manoeuvre_of(rover, mode, core::clamp_size(demand.steer, 1));
  if (demand.slant_rad != 0) manoeuvre_.velocity = manoeuvre_.velocity.x() * core::direction_of(demand.slant_rad);
  for (std::size_t i = 0; i < servos_.size(); ++i) {
    const SteeringJoint& joint = rover.steering_joints[i];
    const double leftward_rad = demand.wheels != nullptr      ? demand.wheels->angles_rad.at(i)
                                : mode == SteeringMode::kSkid ? 0
                                                              : steering_angle_rad(manoeuvre_, joint.place_m);
    double angle_rad = joint.leftward_sign * leftward_rad;
    if (const auto& range = rover.mechanism[joint.link].joint.range) {
      angle_rad = std::clamp(angle_rad, (*range)[0], (*range)[1]);
    }
    servos_[i].goal_rad = angle_rad;
  }
}

// A critically damped position loop: torque = I w (w error - 2 rate).
double SteeringServos::step(const Chassis& chassis, const Demand& demand, JointEfforts& efforts) noexcept {
  if (demand.steer != aimed_.steer || demand.mode != aimed_.mode || demand.slant_rad != aimed_.slant_rad ||
      demand.wheels != nullptr || aimed_.wheels != nullptr) {
    aim(chassis.rover, demand);
  }
  const Steering& steering = chassis.rover.file.steering;
  const double servo_rad_s = chassis.followed_rad_s(kServo_rad_s);
  double power_w = 0;
  for (std::size_t i = 0; i < servos_.size(); ++i) {
    const SteeringJoint& joint = chassis.rover.steering_joints[i];
    Servo& servo = servos_[i];
    if (servo.setting_rad != servo.goal_rad) {
      servo.setting_rad = core::move_towards(servo.setting_rad, servo.goal_rad, steering.rate_rad_s * chassis.step_s);
      servo.heading = core::direction_of(joint.leftward_sign * servo.setting_rad);
    }
    const double rate_rad_s = chassis.velocity(joint.link);
    const double error_rad = servo.setting_rad - chassis.position(joint.link);
    const double torque_n_m = core::clamp_size(
        joint.inertia_kg_m2 * servo_rad_s * (servo_rad_s * error_rad - 2 * rate_rad_s), steering.torque_n_m);
    efforts[joint.link] = torque_n_m;
    power_w += std::max(0.0, torque_n_m * rate_rad_s);
  }
  return power_w;
}

}  // namespace hadley::vehicle
