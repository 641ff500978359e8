#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "soil/fit.hpp"
#include "soil/steady.hpp"

// Tests on a single-wheel rig.
namespace hadley::soil {

// One steady run on a single-wheel rig, and whatever was measured in it.
struct Trial {
  Wheel wheel;
  double load_n = 0;
  double slip = 0;
  Travel travel;
  std::optional<double> sinkage_m, drawbar_pull_n, side_force_n, torque_n_m;
  Site site{core::kEarthGravity_m_s2};

  SteadyWheel on(const Soil& soil) const { return settle_wheel(soil, wheel, load_n, travel, site); }
};

Measurement measurement_of(const Trial& trial);

// A CSV file with the column slip and any of sinkage_m, drawbar_pull_n, side_force_n and torque_n_m. It may also give
// each row's slip_angle_deg and load_n; without `load_n` it must give the loads. Its columns give those of the wheel's
// sizes that are 0.
std::vector<Trial> read_trials(const std::filesystem::path& path, const Wheel& wheel, std::optional<double> load_n);

// Of trials of one wheel.
FittedTo conditions_of(std::span<const Trial> trials);

}  // namespace hadley::soil
