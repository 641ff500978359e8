#include <algorithm>
#include <cmath>

#include "vehicle/drive_train.hpp"

namespace hadley::vehicle {
namespace {

// Bandwidths.
constexpr double kSpeedLoop_rad_s = 8;
constexpr double kFastestLoop_rad_s = 300;
constexpr double kMostLoopPerStep = 0.7;
constexpr double kHoldingIntegral_rad_s = 20;
constexpr double kScrubLoop_rad_s = 1;
constexpr double kMostExtraScrub = 0.8;
constexpr double kEnoughTurn = 0.93;  // of what is wanted, so that the loop's overshoot does not tighten it
// The commanded speed may not run further ahead of wheels that cannot keep up, or braking would come late.
constexpr double kSpeedLead_m_s = 0.3;
constexpr double kEnoughHeadway = 0.55;

// Soil resists a skid far more than a road does. This is the share by which the turn falls short, by the gyro; but it
// is negative for a rover that is losing its headway, which more skidding would dig in.
double turn_shortfall(const Chassis& chassis, const Manoeuvre& turn, double speed_m_s) {
  const Vec3 forward = chassis.base.rotation.col(0), up = chassis.base.rotation.col(2);
  const double headway = turn.velocity.x() == 1 ? chassis.base.velocity_m_s.dot(forward) / speed_m_s : 1;
  const double wanted_rad_s = turn.yaw_per_m * speed_m_s * std::max(headway, 0.1);
  if (wanted_rad_s == 0) return 0;
  const double shortfall = kEnoughTurn - chassis.base.angular_rate_rad_s.dot(up) / wanted_rad_s;
  return core::clamp_size(std::min(shortfall, 4 * (headway - kEnoughHeadway)), 1);
}

}  // namespace

double ramp_speed_m_s(const Chassis& chassis, double speed_m_s, double demanded_m_s) noexcept {
  const Motors& motors = chassis.rover.file.motors;
  const double target_m_s = core::clamp_size(demanded_m_s, motors.top_speed_m_s);
  const bool slowing = (target_m_s - speed_m_s) * speed_m_s < 0;
  return core::move_towards(speed_m_s, target_m_s,
                            (slowing ? motors.braking_m_s2 : motors.acceleration_m_s2) * chassis.step_s);
}

// Wheels that cannot steer veer towards the side that sinks deeper. This is the share of the speed, for each metre to
// the left, that turns the rover back.
double HubDrive::heading_trim_per_m(const Chassis& chassis, const DriveInput& in) noexcept {
  if (!chassis.rover.file.steering.holds_heading || speed_m_s_ == 0) return heading_error_rad_ = 0;
  if (in.demand.steer != 0) {
    heading_error_rad_ = 0;
    const Manoeuvre& turn = in.steering.manoeuvre();
    // Only soil needs it, so on a road it fades.
    const double shortfall =
        in.state.wheels[0].sinkage_m > 0 ? turn_shortfall(chassis, turn, speed_m_s_) : -extra_scrub_;
    extra_scrub_ = std::clamp(extra_scrub_ + kScrubLoop_rad_s * shortfall * chassis.step_s, 0.0, kMostExtraScrub);
    return -extra_scrub_ * turn.scrub * turn.yaw_per_m;
  }
  heading_error_rad_ =
      integrate_heading_error(heading_error_rad_, chassis.base.angular_rate_rad_s.z() * chassis.step_s);
  return std::copysign(in.steering.manoeuvre().scrub, speed_m_s_) *
         heading_correction_per_m(chassis.rover, heading_error_rad_);
}

void HubDrive::set_for_turn(const Chassis& chassis, const DriveInput& in) noexcept {
  const Rover& rover = chassis.rover;
  double rims_m_s = 0, shares = 0;
  const double trim = heading_trim_per_m(chassis, in);
  for (std::size_t i = 0; i < motors_.size(); ++i) {
    const RoverWheel& wheel = rover.wheels[i];
    const Vec2 rolling = in.steering.manoeuvre().velocity_at(wheel.place_m.head<2>());
    const double share = rolling.dot(in.steering.heading(wheel)) + trim * wheel.place_m.y();
    // The difference between the wheels builds up no faster than the steering could turn.
    shares_[i] = core::move_towards(shares_[i], share, 2 * rover.file.steering.rate_rad_s * chassis.step_s);
    if (in.state.faults.locks[i]) continue;
    rims_m_s += std::abs(chassis.velocity(wheel.link)) * soil::rolling_radius_m(wheel.tyre);
    shares += std::abs(shares_[i]);
  }
  speed_m_s_ = core::clamp_size(ramp_speed_m_s(chassis, speed_m_s_, in.demand.speed_m_s),
                                rims_m_s / std::max(shares, 1e-3) + kSpeedLead_m_s);
  const bool rolling_free = in.demand.coasting && (in.demand.steer == 0 || !rover.steering_joints.empty());
  for (std::size_t i = 0; i < motors_.size(); ++i) {
    motors_[i] = {speed_m_s_ * shares_[i], speed_m_s_ == 0, motors_[i].integral_n_m, rolling_free};
  }
}

void follow_wheel_demands(const Chassis& chassis, const WheelDemands& demands, std::span<WheelMotor> motors) noexcept {
  for (std::size_t i = 0; i < motors.size(); ++i) {
    WheelMotor& motor = motors[i];
    const RoverWheel& wheel = chassis.rover.wheels[i];
    motor.rolling_free = demands.driven.any() && !demands.driven[i];
    motor.rim_m_s = motor.rolling_free
                        ? wheel.forward_sign * chassis.velocity(wheel.link) * soil::rolling_radius_m(wheel.tyre)
                        : ramp_speed_m_s(chassis, motor.rim_m_s, demands.driven[i] ? demands.rims_m_s[i] : 0);
    motor.holding = motor.rim_m_s == 0;
  }
}

// It also keeps the commanded speed and its shares, from which the rover brakes if the demands lapse.
void HubDrive::set_each(const Chassis& chassis, const WheelDemands& demands) noexcept {
  follow_wheel_demands(chassis, demands, motors_);
  speed_m_s_ = std::ranges::max(motors_, {}, [](const WheelMotor& motor) { return std::abs(motor.rim_m_s); }).rim_m_s;
  for (std::size_t i = 0; i < motors_.size(); ++i) shares_[i] = speed_m_s_ == 0 ? 1 : motors_[i].rim_m_s / speed_m_s_;
}

void HubDrive::step(const Chassis& chassis, const DriveInput& in, DriveOutput& out) noexcept {
  if (in.demand.wheels != nullptr) {
    set_each(chassis, *in.demand.wheels);
  } else if (own_.driven.any()) {
    set_each(chassis, in.state.battery_share > 0 ? own_ : WheelDemands{});
  } else {
    set_for_turn(chassis, in);
  }
  out.power_w = step_wheel_motors(chassis, in.state.faults, motors_, out.efforts);
}

// One PI loop for each wheel: the motor gives what drives it, and the brake what holds it back. At zero speed the
// integral is the angle turned, so a parked wheel is held by a spring and cannot creep.
double step_wheel_motors(const Chassis& chassis, const messages::Faults& faults, std::span<WheelMotor> motors,
                         JointEfforts& efforts) noexcept {
  const Motors& limits = chassis.rover.file.motors;
  double power_w = 0;
  for (std::size_t i = 0; i < motors.size(); ++i) {
    const RoverWheel& wheel = chassis.rover.wheels[i];
    if (motors[i].rolling_free && !faults.locks[i]) {
      efforts[wheel.link] = motors[i].integral_n_m = 0;
      continue;
    }
    const double radius_m = soil::rolling_radius_m(wheel.tyre);
    const double spin_rad_s = wheel.forward_sign * chassis.velocity(wheel.link);
    const double target_rad_s = faults.locks[i] ? 0 : motors[i].rim_m_s / radius_m;
    const bool holding = motors[i].holding || faults.locks[i];

    const double motor_n_m =
        faults.motors[i] ? 0 : std::min(limits.torque_n_m, limits.power_w / (std::abs(spin_rad_s) + 1e-9));
    const double most_n_m = holding || (spin_rad_s < 0 && target_rad_s < 0) ? limits.brake_torque_n_m : motor_n_m;
    const double least_n_m = holding || (spin_rad_s > 0 && target_rad_s > 0) ? -limits.brake_torque_n_m : -motor_n_m;
    const double stiffest =
        std::min(kFastestLoop_rad_s, kMostLoopPerStep / chassis.step_s) * wheel.mass.spin_inertia_kg_m2;
    const double gain =
        holding ? stiffest : std::min(stiffest, kSpeedLoop_rad_s * wheel.mass.carried_kg * core::square(radius_m));
    const double proportional_n_m = gain * (target_rad_s - spin_rad_s);
    const double integral_rate = holding ? kHoldingIntegral_rad_s : kSpeedLoop_rad_s / 2;

    double& integral_n_m = motors[i].integral_n_m;
    integral_n_m = std::clamp(integral_n_m + proportional_n_m * integral_rate * chassis.step_s, least_n_m, most_n_m);
    const double torque_n_m = std::clamp(proportional_n_m + integral_n_m, least_n_m, most_n_m);
    efforts[wheel.link] = wheel.forward_sign * torque_n_m;
    if (!holding) power_w += std::max(0.0, torque_n_m * spin_rad_s);
  }
  return power_w;
}

}  // namespace hadley::vehicle
