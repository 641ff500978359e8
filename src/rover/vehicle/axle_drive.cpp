#include <algorithm>
#include <cmath>
#include <tuple>

#include "vehicle/drive_train.hpp"

// An axle's slant is the tangent of its yaw: how far it goes to the left for each metre that it goes along the frame.
namespace hadley::vehicle {
namespace {

using messages::Stance;

struct StanceShape {
  std::array<double, 2> held;     // each axle's slant, in units of the pose's own
  std::array<double, 2> steered;  // and its part in steering
};
// In the order of Stance.
constexpr std::array<StanceShape, 5> kStanceShapes{
    {{{0, 0}, {0.5, -0.5}}, {{1, 1}, {0.5, -0.5}}, {{1, -1}, {0.5, -0.5}}, {{1, 0}, {1, 0}}, {{0, -1}, {0, -1}}}};
constexpr double kWidestYaw_rad = 1.2;  // keeps the feed-forward finite if an axle is knocked sideways
constexpr double kStraight_rad = core::radians(2);
constexpr double kStrokeServo_rad_s = 50;
constexpr double kStrokeRamp_s = 0.25;  // from rest to full speed
constexpr double kStrokeEnd_m = 1e-4;

bool is_coupled(const messages::Articulation& state) { return std::ranges::max(state.coupled_to) >= 0; }

}  // namespace

void AxleDrive::apply(const messages::Command& command) noexcept {
  if (command.is<cmd::InchwormOn, cmd::InchwormOff>()) told_to_inch_ = command.is<cmd::InchwormOn>();
  if (const auto* asked = command.as<cmd::Pose>(); asked != nullptr && std::isfinite(asked->angle_rad)) {
    ordered_ = {asked->pose, std::tan(core::clamp_size(asked->angle_rad, kWidestYaw_rad))};
  }
}

void AxleDrive::reset() noexcept {
  estimator_ = {};
  inchworm_ = {};
  speed_m_s_ = heading_error_rad_ = 0;
  references_rad_ = {};
}

void AxleDrive::sense(const Chassis& chassis, const messages::VehicleState& state,
                      messages::Articulation& report) noexcept {
  since_sensing_s_ += chassis.step_s;
  if (since_sensing_s_ < kSensing_s - chassis.step_s / 2) return;
  since_sensing_s_ = 0;
  // No sensor reads a hitch's pull, so in a caravan the forces cannot be told apart.
  if (is_coupled(report)) {
    estimator_ = {};
  } else {
    estimator_.update(chassis.rover, sensors_.read(chassis.rover, state));
  }
  report.feeling = estimator_.feeling();
}

// With a `speed_m_s` of 0 the frame draws in. Returns what each axle must add to its speed.
std::array<double, 2> AxleDrive::step_stroke(const Chassis& chassis, double speed_m_s, DriveOutput& out) noexcept {
  auto& [length_m, rate_m_s, ahead, extending] = inchworm_;
  const Frame& frame = *chassis.rover.frame;
  const ArticulationFile& file = chassis.rover.file.articulation;
  if (speed_m_s != 0) ahead = std::copysign(1.0, speed_m_s);
  if (length_m < kStrokeEnd_m) extending = true;
  if (length_m > frame.stroke_m - kStrokeEnd_m) extending = false;

  const double acceleration_m_s2 = file.stroke_speed_m_s / kStrokeRamp_s;
  const double left_m = (extending && speed_m_s != 0 ? frame.stroke_m : 0) - length_m;
  const double fastest_m_s = std::min({speed_m_s == 0 ? file.stroke_speed_m_s : std::abs(speed_m_s),
                                       file.stroke_speed_m_s, std::sqrt(acceleration_m_s2 * std::abs(left_m))});
  const double wanted_m_s = std::abs(left_m) < kStrokeEnd_m ? 0 : std::copysign(fastest_m_s, left_m);
  rate_m_s = core::move_towards(rate_m_s, wanted_m_s, acceleration_m_s2 * chassis.step_s);
  length_m += rate_m_s * chassis.step_s;

  // A critically damped position loop, on the reduced mass of the two halves.
  const int stroke = frame.stroke_link;
  const double servo_rad_s = chassis.followed_rad_s(kStrokeServo_rad_s);
  const double moved_kg = frame.axles[kFrontEnd].mass_kg * frame.axles[kRearEnd].mass_kg / chassis.rover.mass_kg;
  out.efforts[stroke] = core::clamp_size(
      moved_kg * servo_rad_s *
          (servo_rad_s * (length_m - chassis.position(stroke)) + 2 * (rate_m_s - chassis.velocity(stroke))),
      file.stroke_force_n);
  out.power_w = std::max(0.0, out.efforts[stroke] * chassis.velocity(stroke));
  // The axle that moves is the one that goes the way of the rover.
  if (rate_m_s * ahead > 0) return {rate_m_s, 0};
  return {0, -rate_m_s};
}

void AxleDrive::update_heading_error(const Chassis& chassis, const Demand& demand, double yaws_apart_rad) noexcept {
  const StanceShape& shape = kStanceShapes.at(static_cast<std::size_t>(stance_));
  const bool straight = demand.steer == 0 && !demand.tow && (shape.held[0] == shape.held[1] || stance_slant_ == 0);
  const double turn_rad = std::copysign(1.0, demand.speed_m_s) * chassis.base.angular_rate_rad_s.z() * chassis.step_s;
  // While the axles are still coming out of a turn, it has not veered.
  turning_ = !straight || (turning_ && std::abs(yaws_apart_rad) > kStraight_rad);
  const bool holds = chassis.rover.file.steering.holds_heading && !turning_ && demand.speed_m_s != 0;
  heading_error_rad_ = holds ? integrate_heading_error(heading_error_rad_, turn_rad) : 0;
}

std::array<double, 2> AxleDrive::wanted_slants(const Rover& rover, const Demand& demand,
                                               double wheelbase_m) const noexcept {
  std::array<double, 2> slants{};
  if (demand.tow) {
    // The asymmetric pose: like a trailer, it turns about the far axle, and the near one rolls the way that it must go.
    const double overhang_m = rover.file.articulation.hitch_overhang_m.value_or(0);
    slants[demand.tow->end] = demand.tow->slant * wheelbase_m / (wheelbase_m + overhang_m);
    return slants;
  }
  const StanceShape& shape = kStanceShapes.at(static_cast<std::size_t>(stance_));
  const double bend = wheelbase_m * (core::clamp_size(demand.steer, 1) / rover.file.steering.turning_radius_m -
                                     heading_correction_per_m(rover, heading_error_rad_));
  for (const int end : {kFrontEnd, kRearEnd}) {
    slants[end] =
        (demand.mode == messages::Steering::kArc ? 0 : shape.held[end] * stance_slant_) + shape.steered[end] * bend;
  }
  return slants;
}

void AxleDrive::step(const Chassis& chassis, const DriveInput& in, DriveOutput& out) noexcept {
  const Demand& demand = in.demand;
  const Rover& rover = chassis.rover;
  const Frame& frame = *rover.frame;
  messages::Articulation& report = out.articulation.emplace(in.state.articulation.value_or(messages::Articulation{}));
  // Its wheels turn the axles, so a stopped rover keeps its pose.
  if (in.state.console.power == messages::Power::kStarted) std::tie(stance_, stance_slant_) = ordered_;
  sense(chassis, in.state, report);
  report.inching = frame.stroke_link >= 0 && !is_coupled(report) &&
                   (told_to_inch_ || (settings_.auto_inchworm && report.feeling.bogging));
  speed_m_s_ = ramp_speed_m_s(chassis, speed_m_s_, report.inching ? 0 : demand.speed_m_s);
  if (demand.tow) speed_m_s_ = demand.tow->speed_m_s;

  double wheelbase_m = frame.wheelbase_m;
  std::array<double, 2> inched_m_s{};
  if (frame.stroke_link >= 0) {
    wheelbase_m += chassis.position(frame.stroke_link);
    inched_m_s = step_stroke(chassis, report.inching ? demand.speed_m_s : 0, out);
  }

  update_heading_error(chassis, demand, report.yaw_rad[kFrontEnd] - report.yaw_rad[kRearEnd]);

  // What rolling without scrub needs, at the yaws that the axles have now.
  const std::array<double, 2> slants = wanted_slants(rover, demand, wheelbase_m);
  std::array<double, 2> along_m_s{};
  double turning_rad_s = 0;
  for (const int end : {kFrontEnd, kRearEnd}) {
    const FreeAxle& axle = frame.axles[end];
    references_rad_[end] =
        core::move_towards(references_rad_[end], core::clamp_size(std::atan(slants[end]), axle.lock_rad),
                           rover.file.steering.rate_rad_s * chassis.step_s);
    report.yaw_rad[end] = axle.leftward_sign * chassis.position(axle.link);
    const double yaw_rad = core::clamp_size(report.yaw_rad[end], kWidestYaw_rad);
    along_m_s[end] = (speed_m_s_ + inched_m_s[end] / (1 - rover.file.articulation.inchworm_slip)) / std::cos(yaw_rad);
    turning_rad_s += kOutward[end] * (speed_m_s_ + inched_m_s[end]) * std::tan(yaw_rad) / wheelbase_m;
  }

  for (const int end : {kFrontEnd, kRearEnd}) {
    const FreeAxle& axle = frame.axles[end];
    const double correction_rad_s = settings_.yaw_gain_per_s * (references_rad_[end] - report.yaw_rad[end]);
    if (demand.wheels != nullptr) continue;
    for (const int side : {0, 1}) {
      const double radius_m = soil::rolling_radius_m(rover.wheels[axle.wheels[side]].tyre);
      const double apart_m_s = axle.half_track_m * turning_rad_s + radius_m * correction_rad_s;
      WheelMotor& motor = motors_[axle.wheels[side]];
      motor = {along_m_s[end] - kOutward[side] * apart_m_s, along_m_s[end] == 0, motor.integral_n_m};
    }
  }
  if (demand.wheels != nullptr) follow_wheel_demands(chassis, *demand.wheels, motors_);
  report.stance = stance_;
  report.yaw_reference_rad = references_rad_;
  report.speed_m_s = speed_m_s_;
  out.power_w += step_wheel_motors(chassis, in.state.faults, motors_, out.efforts);
}

}  // namespace hadley::vehicle
