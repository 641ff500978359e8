#include "sensors/dead_reckoning.hpp"

#include <utility>

#include <Eigen/LU>

#include "core/random.hpp"
#include "sensors/posture.hpp"

namespace hadley::sensors {
namespace {

constexpr double kFramePeriod_s = messages::time_at(messages::kTicksPerFrame);
// A wheel that does not steer has to skid in a turn, so the fit trusts rolling far more than pointing.
constexpr double kSidewaysWeight = 1e-3;
// An encoder at rest counts nothing.
constexpr double kSlowestCounted_m_s = 1e-3;

Vec3 normal_vector(core::RandomStream& random) {
  Vec3 vector;
  for (double& value : vector) value = random.normal();
  return vector;
}

}  // namespace

Imu::Imu(const Plan& plan, int vehicle)
    : settings_(plan.settings.imu), key_(core::RandomStream(plan.seed, "imu", vehicle).bits()) {
  const Carrier& carrier = plan.vehicles[vehicle];
  mount_ = Posture().link_poses(carrier.links)[carrier.imu.link] * carrier.imu.pose;
  core::RandomStream random(key_);
  force_bias_m_s2_ = settings_.accelerometer.bias * normal_vector(random);
  rate_bias_rad_s_ = settings_.gyro.bias * normal_vector(random);
}

ImuReading Imu::read(const messages::Frame& frame) {
  const double passed_s = frame.time_s - std::exchange(time_s_, frame.time_s);
  const double step_s = passed_s > 0 ? passed_s : kFramePeriod_s;
  const Vec3& rate_rad_s = frame.state.ride.angular_rate_B_rad_s;
  const Vec3 spin_up_rad_s2 = (rate_rad_s - rate_B_rad_s_.value_or(rate_rad_s)) / step_s;
  rate_B_rad_s_ = rate_rad_s;
  const Vec3& arm_m = mount_.position_m;
  const Vec3 force_m_s2 =
      frame.state.ride.specific_force_B_m_s2 + spin_up_rad_s2.cross(arm_m) + rate_rad_s.cross(rate_rad_s.cross(arm_m));

  core::RandomStream random(key_, frame.tick);
  const auto measured = [&](const Vec3& truth_B, const Errors& errors, Vec3& bias) {
    bias += errors.walk * std::sqrt(step_s) * normal_vector(random);
    return Vec3(mount_.orientation.conjugate() * truth_B + bias +
                errors.noise / std::sqrt(step_s) * normal_vector(random));
  };
  return {measured(force_m_s2, settings_.accelerometer, force_bias_m_s2_),
          measured(rate_rad_s, settings_.gyro, rate_bias_rad_s_), core::square(settings_.accelerometer.noise) / step_s,
          core::square(settings_.gyro.noise) / step_s};
}

Odometer::Odometer(const Plan& plan, int vehicle)
    : settings_(plan.settings.odometry),
      carrier_(plan.vehicles[vehicle]),
      key_(core::RandomStream(plan.seed, "odometry", vehicle).bits()),
      angles_rad_(carrier_.wheels.size()) {
  core::RandomStream random(key_);
  for (const OdometerWheel& wheel : carrier_.wheels) {
    metres_per_rad_.push_back(wheel.metres_per_rad * (1 + settings_.radius_error * random.normal()));
  }
}

const OdometryReading& Odometer::read(const messages::Frame& frame) {
  const double step_s = frame.time_s - time_s_.value_or(frame.time_s);
  time_s_ = frame.time_s;
  Posture posture(frame.tick, frame.vehicle, frame.state);
  posture.pose = {};
  const std::vector<core::Pose> links = posture.link_poses(carrier_.links);

  // Least squares for the travel ahead, to the left and in yaw.
  core::RandomStream random(key_, frame.tick);
  Mat3 normal = 1e-12 * Mat3::Identity();
  Vec3 evidence = Vec3::Zero();
  for (std::size_t i = 0; i < carrier_.wheels.size(); ++i) {
    const OdometerWheel& wheel = carrier_.wheels[i];
    const double angle_rad = posture.joints[wheel.link - 1];
    double rolled_m = metres_per_rad_[i] * (angle_rad - std::exchange(angles_rad_[i], angle_rad));
    const double error_m = settings_.noise_m_s * std::sqrt(kFramePeriod_s * step_s) * random.normal();
    if (std::abs(rolled_m) > kSlowestCounted_m_s * step_s) rolled_m += error_m;

    const Vec3 hub_m = links[wheel.link] * wheel.hub_in_link_m;
    const Vec2 left = (links[wheel.link].orientation * wheel.axle_in_link).head<2>().normalized();
    const auto row_along = [&](const Vec2& way) {
      return Vec3(way.x(), way.y(), hub_m.x() * way.y() - hub_m.y() * way.x());
    };
    const Vec3 rolling = row_along({left.y(), -left.x()}), sideways = row_along(left);
    normal += rolling * rolling.transpose() + kSidewaysWeight * sideways * sideways.transpose();
    evidence += rolled_m * rolling;
  }
  if (step_s <= 0) return reading_;

  const Vec3 travel = normal.inverse() * evidence;
  reading_.place_m += Eigen::Rotation2Dd(reading_.heading_rad + travel.z() / 2) * travel.head<2>();
  reading_.heading_rad = core::wrap_angle(reading_.heading_rad + travel.z());
  reading_.velocity_B_m_s = travel.head<2>() / step_s;
  reading_.yaw_rate_rad_s = travel.z() / step_s;
  return reading_;
}

}  // namespace hadley::sensors
