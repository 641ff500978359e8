#include "autonomy/mobility.hpp"

#include <algorithm>
#include <cmath>

#include "messages/navigation.hpp"
#include "soil/steady.hpp"
#include "vehicle/steering.hpp"

namespace hadley::autonomy {
namespace {

constexpr double kHighestPlannedSlip = 0.4;
constexpr double kHighestGranularSlip = 0.25;  // where it would slip more, a rover that has stopped digs in
// Small wheels slip that much on the level. They are allowed more, up to a gentle slope.
constexpr double kHighestSmallWheelSlip = 0.9;
constexpr double kGentleSlope_rad = core::radians(8);
constexpr double kHighestPlannedRock_m = 0.25;  // Bao's

}  // namespace

Mobility Mobility::relaxed() const {
  Mobility limits = *this;
  limits.berth_m = 1.12 * half_width_m;
  limits.max_slope_rad *= 1.12;
  limits.max_rock_m *= 1.2;
  limits.clearance_m *= 1.3;
  return limits;
}

Mobility mobility_of(const vehicle::Rover& rover, const soil::Soil& soil, double gravity_m_s2, double cruise_m_s) {
  const vehicle::RoverWheel& wheel = rover.wheels.front();
  const double weight_n = wheel.mass.carried_kg * gravity_m_s2;
  const auto climb_rad = [&](double slip) {
    return soil::steady_climb(soil, wheel.tyre, wheel.mass.carried_kg, gravity_m_s2, slip).slope_rad;
  };
  const double slip = soil.model == soil::Model::kGranular ? kHighestGranularSlip : kHighestPlannedSlip;
  const double by_soil_rad = std::max(climb_rad(slip), std::min(climb_rad(kHighestSmallWheelSlip), kGentleSlope_rad));
  // About a third of the torque goes into the soil.
  const double by_motors_rad =
      std::asin(std::min(1.0, 0.65 * rover.file.motors.torque_n_m / wheel.tyre.radius_m / weight_n));
  const double clearance_m = vehicle::loaded_clearance_m(rover, gravity_m_s2);
  const Vec3 extent_m = rover.bounds_m.max().cwiseMax(-rover.bounds_m.min());
  const auto pivot_m = [&](vehicle::SteeringMode mode) { return vehicle::manoeuvre_of(rover, mode, 0).pivot_m.x(); };
  const double arc_pivot_m = pivot_m(vehicle::arc_mode(rover));
  return {.half_length_m = std::max(rover.wheel_bounds_m.sizes().x() / 2, wheel.tyre.radius_m),
          .half_body_m = extent_m.x(),
          .half_width_m = extent_m.y(),
          .berth_m = 1.3 * extent_m.y(),
          .turning_radius_m = std::max(rover.file.steering.turning_radius_m, rover.bounds_m.sizes().x()),
          .max_slope_rad = std::min({by_soil_rad, by_motors_rad, messages::kImpassableSlope_rad}),
          .max_rock_m = std::min({kHighestPlannedRock_m, 0.5 * wheel.tyre.radius_m, 0.7 * clearance_m}),
          .clearance_m = clearance_m,
          .wheel_radius_m = wheel.tyre.radius_m,
          .cruise_m_s = std::min(cruise_m_s, rover.file.motors.top_speed_m_s),
          .gravity_m_s2 = gravity_m_s2,
          .pivot_m = arc_pivot_m,
          .base_height_m = -rover.bounds_m.min().z(),
          .turns_on_spot = vehicle::can_steer(rover, messages::Steering::kTurnInPlace) &&
                           pivot_m(vehicle::SteeringMode::kTurnInPlace) == arc_pivot_m};
}

}  // namespace hadley::autonomy
