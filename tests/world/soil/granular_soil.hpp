#pragma once

#include "core/units.hpp"
#include "soil/soil.hpp"

namespace hadley::soil {

inline Soil granular_soil(double density_kg_m3, double friction_deg, double cohesion_pa = 0) {
  return {.cohesion_pa = cohesion_pa,
          .friction_rad = core::radians(friction_deg),
          .model = Model::kGranular,
          .density_kg_m3 = density_kg_m3};
}

}  // namespace hadley::soil
