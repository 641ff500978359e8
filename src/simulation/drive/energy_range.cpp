#include "drive/energy_range.hpp"

#include <algorithm>
#include <cmath>

#include "autonomy/energy_model.hpp"
#include "soil/accuracy.hpp"

namespace hadley::drive {

std::optional<std::array<double, 2>> energy_range_wh(const Plan& plan, const TripMeter& trip,
                                                     const messages::Totals& totals) {
  const soil::Soil& soil = plan.soils.front();
  if (soil.hard_friction) return std::nullopt;
  const vehicle::Rover& rover = *plan.vehicles.front().rover;
  // Steady rolling over the slopes that were driven stands in for driving them again.
  const auto steady_wh = [&](const soil::Soil& on) {
    const autonomy::EnergyModel model(rover, on, plan.world.gravity_m_s2);
    double sum_wh = 0;
    for (const auto& leg_m : trip.legs_by_slope_m()) sum_wh += model.driving_wh(leg_m.x(), leg_m.y());
    return sum_wh;
  };
  const double energy_wh = totals.energy_wh, driving_wh = totals.driving_wh;
  const double typical_wh = steady_wh(soil);
  const auto margin_wh = [&](const soil::Soil& end) {
    return std::hypot(steady_wh(end) - typical_wh, soil::kEnergyErrorShare * driving_wh);
  };
  return std::array{energy_wh - std::min(driving_wh, margin_wh(soil::strongest(soil))),
                    energy_wh + margin_wh(soil::weakest(soil))};
}

}  // namespace hadley::drive
