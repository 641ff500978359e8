#include "autonomy/energy_model.hpp"

#include <algorithm>
#include <cmath>

#include "soil/steady.hpp"

namespace hadley::autonomy {

EnergyModel::EnergyModel(const vehicle::Rover& rover, const soil::Soil& soil, double gravity_m_s2)
    : battery_(rover.file.battery) {
  const vehicle::RoverWheel& wheel = rover.wheels.front();
  const auto wheels = static_cast<double>(rover.wheels.size());
  const double weight_n = rover.mass_kg * gravity_m_s2 / wheels;
  if (soil.hard_friction) {
    for (int slope_deg = -5; slope_deg <= 45; ++slope_deg) {
      const double slope_rad = core::radians(slope_deg);
      const double pull_n =
          wheels * weight_n * (std::sin(slope_rad) + rover.file.tyres.rolling_resistance * std::cos(slope_rad));
      samples_.push_back({slope_rad, std::max(0.0, pull_n) / rover.file.motors.efficiency / 3600});
    }
    return;
  }
  for (const double slip : {-0.3, -0.1, -0.05, -0.02, 0.0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8}) {
    const auto [slope_rad, torque_n_m] =
        soil::steady_climb(soil, wheel.tyre, rover.mass_kg / wheels, gravity_m_s2, slip);
    if (!samples_.empty() && slope_rad <= samples_.back().slope_rad) continue;
    const double rolled_per_m = slip > 0 ? 1 / (1 - slip) : 1 + slip;
    const double turn_rad_per_m = rolled_per_m / soil::rolling_radius_m(wheel.tyre);
    samples_.push_back({slope_rad,
                        wheels * std::max(0.0, torque_n_m) * turn_rad_per_m / rover.file.motors.efficiency / 3600,
                        rolled_per_m});
  }
}

double EnergyModel::driving_wh(double run_m, double rise_m) const { return along(run_m, rise_m, &Sample::wh_per_m); }
double EnergyModel::rolled_m(double run_m, double rise_m) const { return along(run_m, rise_m, &Sample::rolled_per_m); }

double EnergyModel::along(double run_m, double rise_m, double Sample::* per_m) const {
  const double slope_rad = std::atan2(rise_m, run_m);
  const auto above = std::ranges::upper_bound(samples_, slope_rad, {}, &Sample::slope_rad);
  const Sample& low = above == samples_.begin() ? *above : *std::prev(above);
  const Sample& high = above == samples_.end() ? low : *above;
  const double share = &low == &high ? 0 : (slope_rad - low.slope_rad) / (high.slope_rad - low.slope_rad);
  return std::hypot(run_m, rise_m) * std::lerp(low.*per_m, high.*per_m, share);
}

}  // namespace hadley::autonomy
