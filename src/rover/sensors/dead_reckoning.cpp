#include "sensors/dead_reckoning.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <Eigen/LU>

#include "core/random.hpp"
#include "sensors/plan.hpp"

namespace hadley::sensors {
namespace {

constexpr double kFramePeriod_s = messages::time_at(messages::kTicksPerFrame);
// A wheel that does not steer has to skid in a turn, so the fit trusts rolling far more than pointing.
constexpr double kSidewaysWeight = 1e-3;
// An encoder at rest counts nothing.
constexpr double kSlowestCounted_m_s = 1e-3;
constexpr double kSlipMemory_s = 1;
constexpr double kLeastVariance = 1e-6;  // a filter must be able to invert the covariance

// The travel between two poses, seen from above: ahead, to the left and in yaw.
Vec3 travel_between(const core::Pose& from, const core::Pose& to) {
  const double yaw_rad = core::roll_pitch_yaw(from.orientation).z();
  const double turn_rad = core::wrap_angle(core::roll_pitch_yaw(to.orientation).z() - yaw_rad);
  const Vec2 moved_m = Eigen::Rotation2Dd(-yaw_rad - turn_rad / 2) * (to.position_m - from.position_m).head<2>();
  return {moved_m.x(), moved_m.y(), turn_rad};
}

// Covers the sum of two errors however they are correlated: in line, their deviations add, not their variances.
// `lever_m` says what a radian is worth.
Mat3 correlated_sum(const Mat3& one, const Mat3& other, double lever_m) {
  const auto size_of = [&](const Mat3& covariance) {
    return std::sqrt(covariance.diagonal().dot(Vec3(1, 1, core::square(lever_m)))) + 1e-15;
  };
  return (size_of(one) + size_of(other)) * (one / size_of(one) + other / size_of(other));
}

Mat3 diagonal_covariance(const Vec3& error) { return error.cwiseAbs2().asDiagonal(); }

Vec3 normal_vector(core::RandomStream& random) {
  Vec3 vector;
  for (double& value : vector) value = random.normal();
  return vector;
}

}  // namespace

core::Pose imu_mount(const Carrier& carrier) {
  return Posture().link_poses(carrier.links)[carrier.imu.link] * carrier.imu.pose;
}

Imu::Imu(const Plan& plan, int vehicle)
    : settings_(plan.settings.imu), key_(core::RandomStream(plan.seed, "imu", vehicle).bits()) {
  mount_ = imu_mount(plan.vehicles[vehicle]);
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
  reading_.pose_covariance = reading_.twist_covariance = kLeastVariance * Mat3::Identity();
  core::RandomStream random(key_);
  for (const OdometerWheel& wheel : carrier_.wheels) {
    metres_per_rad_.push_back(wheel.metres_per_rad * (1 + settings_.radius_error * random.normal()));
  }
}

Odometer::Travel Odometer::fit_travel(const messages::Frame& frame, double step_s) {
  Posture posture(frame.tick, frame.vehicle, frame.state);
  posture.pose = {};
  links_ = posture.link_poses(carrier_.links, std::move(links_));

  // Least squares for the travel ahead, to the left and in yaw.
  core::RandomStream random(key_, frame.tick);
  Mat3 normal = 1e-12 * Mat3::Identity();
  Vec3 evidence = Vec3::Zero(), exact_evidence = Vec3::Zero();
  Mat3 noise_spread = Mat3::Zero(), radii_spread = Mat3::Zero();
  const double noise_m = settings_.noise_m_s * std::sqrt(kFramePeriod_s * step_s);
  for (std::size_t i = 0; i < carrier_.wheels.size(); ++i) {
    const OdometerWheel& wheel = carrier_.wheels[i];
    const double angle_rad = posture.joints[wheel.link - 1];
    const double turned_rad = angle_rad - std::exchange(angles_rad_[i], angle_rad);
    double rolled_m = metres_per_rad_[i] * turned_rad;
    const double counted_noise_m = std::abs(rolled_m) > kSlowestCounted_m_s * step_s ? noise_m : 0;
    rolled_m += counted_noise_m * random.normal();

    const Vec3 hub_m = links_[wheel.link] * wheel.hub_in_link_m;
    const Vec2 left = (links_[wheel.link].orientation * wheel.axle_in_link).head<2>().normalized();
    const auto row_along = [&](const Vec2& way) {
      return Vec3(way.x(), way.y(), hub_m.x() * way.y() - hub_m.y() * way.x());
    };
    const Vec3 rolling = row_along({left.y(), -left.x()}), sideways = row_along(left);
    normal += rolling * rolling.transpose() + kSidewaysWeight * sideways * sideways.transpose();
    evidence += rolled_m * rolling;
    exact_evidence += wheel.metres_per_rad * turned_rad * rolling;
    noise_spread += core::square(counted_noise_m) * rolling * rolling.transpose();
    radii_spread +=
        core::square(settings_.radius_error * wheel.metres_per_rad * turned_rad) * rolling * rolling.transpose();
  }
  // A rover that skids goes sideways only by turning.
  const Mat3 fit = Vec3(1, 1 / carrier_.track_scale, 1 / carrier_.track_scale).asDiagonal() * normal.inverse();
  return {fit * evidence, fit * exact_evidence, fit * noise_spread * fit.transpose(),
          fit * radii_spread * fit.transpose()};
}

// Noise is white. Slip and wrong radii last, so they may add up in line.
void Odometer::widen_covariance(const Travel& travel, const Vec3& slip, double step_s) {
  const Mat3 to_odom = core::rotation_of({0, 0, reading_.heading_rad + travel.believed.z() / 2});
  const auto in_odom = [&](const Mat3& covariance) -> Mat3 { return to_odom * covariance * to_odom.transpose(); };
  const Vec3 moved_m = to_odom * travel.believed;
  const Mat3 swing{{1, 0, -moved_m.y()}, {0, 1, moved_m.x()}, {0, 0, 1}};
  const double lever_m = 1 + reading_.place_m.norm() / 2;

  recent_slip_ += slip;
  const Vec3 lasting_slip = std::min(1.0, step_s / kSlipMemory_s) * recent_slip_;
  recent_slip_ -= lasting_slip;
  // A wrong heading also shortens the way, which `swing` leaves out.
  const double shortfall_m = std::min(reading_.pose_covariance(2, 2) / 2, 2.0) * moved_m.head<2>().norm();
  const Mat3 lasting =
      diagonal_covariance(lasting_slip) + diagonal_covariance({shortfall_m, 0, 0}) + travel.radii_covariance;
  lasting_covariance_ = correlated_sum(swing * lasting_covariance_ * swing.transpose(), in_odom(lasting), lever_m);
  white_covariance_ = swing * white_covariance_ * swing.transpose() + in_odom(travel.noise_covariance);

  const Mat3 least = kLeastVariance * Mat3::Identity();
  reading_.pose_covariance = correlated_sum(lasting_covariance_, in_odom(diagonal_covariance(recent_slip_)), lever_m) +
                             white_covariance_ + least;
  const Mat3 in_step = diagonal_covariance(slip.cwiseAbs().cwiseMax(lasting_slip.cwiseAbs()));
  reading_.twist_covariance =
      (in_step + travel.noise_covariance + travel.radii_covariance) / core::square(step_s) + least;
}

const OdometryReading& Odometer::read(const messages::Frame& frame) {
  const double step_s = frame.time_s - time_s_.value_or(frame.time_s);
  time_s_ = frame.time_s;
  const Travel fitted = fit_travel(frame, std::max(step_s, 0.0));
  const core::Pose before = std::exchange(true_pose_, frame.state.pose);
  if (step_s <= 0) return reading_;

  widen_covariance(fitted, fitted.unslipped - travel_between(before, true_pose_), step_s);
  const Vec3& travel = fitted.believed;
  reading_.place_m += Eigen::Rotation2Dd(reading_.heading_rad + travel.z() / 2) * travel.head<2>();
  reading_.heading_rad = core::wrap_angle(reading_.heading_rad + travel.z());
  reading_.velocity_B_m_s = travel.head<2>() / step_s;
  reading_.yaw_rate_rad_s = travel.z() / step_s;
  return reading_;
}

}  // namespace hadley::sensors
