#include "drive/trip_meter.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace hadley::drive {
namespace {

// Stuck: under a tenth of the way that was asked for, and under half a metre, in this time.
constexpr double kStuckAfter_s = 10;
constexpr double kEnoughProgress_m = 0.5;
constexpr double kCreeping_m_s = 0.05;

}  // namespace

void TripMeter::add_to_means(messages::VehicleState& state) noexcept {
  ++steps_;
  for (const messages::WheelState& wheel : std::span(state.wheels).first(state.wheel_count)) {
    slip_sum_ += std::abs(wheel.slip);
    sinkage_sum_m_ += wheel.sinkage_m;
  }
  tilt_squares_ += core::square(std::acos(core::clamp_size(-state.ride.gravity_B_m_s2.normalized().z(), 1)));
  messages::Totals& totals = state.totals;
  totals.mean_slip = slip_sum_ / (steps_ * state.wheel_count);
  totals.mean_sinkage_m = sinkage_sum_m_ / (steps_ * state.wheel_count);
  totals.tilt_rms_rad = std::sqrt(tilt_squares_ / steps_);
}

void TripMeter::add_torques(const messages::VehicleState& state) noexcept {
  ++driven_steps_;
  for (int wheel = 0; wheel < state.wheel_count; ++wheel) {
    const double torque_n_m = state.wheels[wheel].torque_n_m;
    peak_torque_n_m_ = std::max(peak_torque_n_m_, std::abs(torque_n_m));
    torque_squares_[wheel] += core::square(torque_n_m);
  }
}

double TripMeter::rms_torque_n_m() const {
  return std::sqrt(std::ranges::max(torque_squares_) / std::max(driven_steps_, 1.0));
}

void TripMeter::update(const vehicle::Rover& rover, double step_s, messages::VehicleState& state) noexcept {
  add_to_means(state);
  if (state.demanded_speed_m_s != 0 || state.demanded_yaw_rate_rad_s != 0) add_torques(state);
  const Vec3 up_B = -state.ride.gravity_B_m_s2.normalized();
  const double way_m = state.velocity_B_m_s.head<2>().norm() * step_s;
  if (way_m > 0 && std::isfinite(way_m)) {
    const double sine = core::clamp_size(state.velocity_B_m_s.head<2>().dot(up_B.head<2>()) * step_s / way_m, 1);
    legs_m_.col(static_cast<int>((1 + sine) * kSlopeBands / 2)) +=
        way_m * Vec2(std::sqrt(1 - core::square(sine)), sine);
  }
  state.totals.distance_m += way_m;
  if (state.link_lost) state.totals.link_lost_m += way_m;
  check_progress(rover, step_s, state);
}

void TripMeter::check_progress(const vehicle::Rover& rover, double step_s,
                               const messages::VehicleState& state) noexcept {
  const auto sign_of = [](double value) { return value == 0 ? 0 : std::copysign(1.0, value); };
  const double turning_m_s = state.ride.angular_rate_B_rad_s.z() * rover.wheel_bounds_m.diagonal().norm() / 2;
  const double along_m_s = state.demanded_slant_rad == 0
                               ? state.velocity_B_m_s.x()
                               : state.velocity_B_m_s.head<2>().dot(core::direction_of(state.demanded_slant_rad));
  progress_m_ += step_s * Vec2(sign_of(state.demanded_speed_m_s) * along_m_s,
                               sign_of(state.demanded_yaw_rate_rad_s) * turning_m_s);
  // Sliding back counts against progress, up to a bound.
  progress_m_ = progress_m_.cwiseMax(-kEnoughProgress_m);
  // Time spent braking before a reversal does not count as stalled.
  const double wrong_way_m_s = -sign_of(state.demanded_speed_m_s) * along_m_s;
  const bool stopping = wrong_way_m_s > kCreeping_m_s && wrong_way_m_s < wrong_way_m_s_;
  wrong_way_m_s_ = wrong_way_m_s;
  if (!stopping) stalled_s_ += step_s;
  const double asked_m = kStuckAfter_s * std::min(std::abs(state.demanded_speed_m_s), rover.file.motors.top_speed_m_s);
  if (asked_m == 0 || progress_m_.maxCoeff() >= std::min(kEnoughProgress_m, 0.1 * asked_m)) {
    progress_m_.setZero();
    stalled_s_ = 0;
  }
}

bool TripMeter::stuck() const { return stalled_s_ >= kStuckAfter_s; }

}  // namespace hadley::drive
