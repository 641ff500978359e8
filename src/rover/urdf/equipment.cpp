#include <algorithm>

#include <fmt/format.h>

#include "urdf/stages.hpp"
#include "vehicle/steering.hpp"

namespace hadley::urdf {
namespace {

// Torques are in units of a wheel's load on Earth times its radius. Apollo's rover had 0.15.
constexpr core::Range kPlausibleTorque{0.1, 5};
constexpr double kGuessedTorque = 0.5;
constexpr core::Range kPlausibleSpeed_m_s{0.01, 8};
constexpr core::Range kPlausibleSteering_rad_s{0.1, 4};
constexpr double kBattery_wh_kg = 12;  // as Apollo's
// The rotor's inertia at the wheel, as a share of that of the mass which the wheel carries.
constexpr double kRotorShare = 0.05;

constexpr core::Range kPlausibleAcceleration_m_s2{0.005, 10};

// A limit of the joints of one role, and how to judge it.
struct JointLimit {
  const char* key;  // the setting that it is for
  JointRole role;
  double Part::* limit;
  const char* name;
  core::Range plausible;
};

// The least of the limits times `scale`, and of a drive plugin's own, of those that are believable.
double limit_or(Robot& robot, const JointLimit& kind, double scale, double guess, double plugin_limit = 0) {
  std::optional<double> least, believed;
  for (const Part& part : robot.parts) {
    const double limit = part.*kind.limit;
    if (part.role == kind.role && limit > 0 && limit < 1e15) least = std::min(limit, least.value_or(limit));
  }
  for (const auto& [given, value] :
       {std::pair(least.value_or(0), least.value_or(0) * scale), std::pair(plugin_limit, plugin_limit)}) {
    if (value >= kind.plausible.low && value <= kind.plausible.high) {
      believed = std::min(value, believed.value_or(value));
    } else if (given > 0) {
      robot.note("limits that do not suit a rover of this size are replaced", fmt::format("{} {:g}", kind.name, given));
    }
  }
  if (believed) robot.stated.insert(kind.key);
  return believed.value_or(guess);
}

SteeringMode natural_mode(const Rover& rover) {
  if (rover.steering_joints.empty()) return SteeringMode::kSkid;
  const bool rear_steers = std::ranges::any_of(rover.wheels, [&](const RoverWheel& wheel) {
    return wheel.steering >= 0 && wheel.place_m.x() < rover.wheel_bounds_m.center().x();
  });
  return rear_steers ? SteeringMode::kDoubleAckermann : SteeringMode::kAckermann;
}

}  // namespace

RoverFile choose_equipment(Robot& robot, const Rover& rover, std::optional<SteeringMode> mode) {
  using enum JointRole;
  double radius_m = 0;
  for (const RoverWheel& wheel : rover.wheels) radius_m += wheel.tyre.radius_m / std::ssize(rover.wheels);
  const double carried_kg = rover.mass_kg / std::ssize(rover.wheels);
  const double unit_n_m = carried_kg * core::kEarthGravity_m_s2 * radius_m;
  const auto torque_of = [&](const char* key, JointRole role, const char* name, double guess) {
    const JointLimit effort{key, role, &Part::effort, name, kPlausibleTorque};
    return std::max(1e-4, unit_n_m * limit_or(robot, effort, 1 / unit_n_m, guess));
  };
  const auto at_rim = [&](const char* key, double Part::* limit, const char* name, core::Range plausible, double guess,
                          double plugin_limit) {
    return limit_or(robot, {key, kWheel, limit, name, plausible}, radius_m, guess, plugin_limit);
  };
  // At a Froude number of one, bumps of the rover's own size throw it off the ground.
  const double brisk_m_s = std::sqrt(core::kMoonGravity_m_s2 * rover.bounds_m.sizes().head<2>().norm());

  RoverFile file{.description = robot.name};
  Motors& motors = file.motors;
  const DriveSettings& drive = robot.drive;
  motors.torque_n_m = torque_of("motors.torque_n_m", kWheel, "wheel effort", kGuessedTorque);
  motors.top_speed_m_s = at_rim("motors.top_speed_m_s", &Part::velocity, "wheel velocity", kPlausibleSpeed_m_s,
                                brisk_m_s, drive.top_speed_m_s);
  motors.acceleration_m_s2 = at_rim("motors.acceleration_m_s2", &Part::acceleration, "wheel acceleration",
                                    kPlausibleAcceleration_m_s2, motors.acceleration_m_s2, drive.acceleration_m_s2);
  motors.braking_m_s2 = at_rim("motors.braking_m_s2", &Part::deceleration, "wheel deceleration",
                               kPlausibleAcceleration_m_s2, motors.braking_m_s2, drive.braking_m_s2);
  motors.power_w = std::max(1e-3, 0.5 * motors.torque_n_m * motors.top_speed_m_s / radius_m);
  motors.brake_torque_n_m = std::max(motors.torque_n_m, unit_n_m);
  motors.inertia_kg_m2 = kRotorShare * carried_kg * core::square(radius_m);

  Steering& steering = file.steering;
  steering.mode = mode.value_or(natural_mode(rover));
  steering.holds_heading = steering.mode == SteeringMode::kSkid;
  steering.turning_radius_m = std::clamp(tightest_radius_m(rover, steering.mode), 0.01, 100.0);
  steering.torque_n_m = torque_of("steering.torque_n_m", kSteering, "steering effort", 1);
  const JointLimit rate{"steering.rate_deg_s", kSteering, &Part::velocity, "steering velocity",
                        kPlausibleSteering_rad_s};
  steering.rate_rad_s = limit_or(robot, rate, 1, core::radians(60));
  robot.stated.insert(
      {"steering.mode", rover.steering_joints.empty() ? "steering.rate_deg_s" : "steering.turning_radius_m"});
  file.battery.capacity_wh = drive.capacity_wh > 0 ? drive.capacity_wh : kBattery_wh_kg * rover.mass_kg;
  if (drive.capacity_wh > 0) robot.stated.insert("battery.capacity_wh");
  return file;
}

}  // namespace hadley::urdf
