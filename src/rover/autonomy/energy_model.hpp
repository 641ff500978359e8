#pragma once

#include <vector>

#include "soil/soil.hpp"
#include "vehicle/rover.hpp"

namespace hadley::autonomy {

// What a rover draws from its battery, by its wheels rolling steadily on the soil.
class EnergyModel {
 public:
  EnergyModel(const vehicle::Rover& rover, const soil::Soil& soil, double gravity_m_s2);

  // For the wheels alone, over `run_m` on the map. Going downhill recovers nothing.
  double driving_wh(double run_m, double rise_m) const;
  // How far the rims roll over that way, with their slip.
  double rolled_m(double run_m, double rise_m) const;
  double idling_wh(double time_s) const { return battery_.idle_power_w * time_s / 3600; }
  double capacity_wh() const { return battery_.capacity_wh; }

 private:
  struct Sample {
    double slope_rad, wh_per_m, rolled_per_m = 1;
  };
  double along(double run_m, double rise_m, double Sample::* per_m) const;

  std::vector<Sample> samples_;  // by rising slope
  vehicle::Battery battery_;
};

}  // namespace hadley::autonomy
