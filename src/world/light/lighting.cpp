#include "light/lighting.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/log.hpp"

namespace hadley::light {

const Relief& Lighting::relief() const {
  const std::scoped_lock lock(mutex_);
  if (!relief_) relief_.emplace(*terrain_, focus_m_);
  return *relief_;
}

Box2 focus_on(const Box2& map_m, const Box2& places_m) {
  constexpr double kLeastSide_m = 2048;
  if (map_m.sizes().maxCoeff() <= kLeastSide_m) return map_m;
  return places_m.merged(core::box_around(places_m.center(), kLeastSide_m / 2)).intersection(map_m);
}

double known_reach_m(const terrain::Terrain& terrain) {
  double reach_m = 0;
  for (const auto& [area_m, cell_m] : terrain.coverage()) {
    reach_m = std::max(reach_m, std::min(-area_m.min().maxCoeff(), area_m.max().minCoeff()));
  }
  return reach_m;
}

void warn_of_unknown_horizon(const terrain::Terrain& terrain) {
  constexpr double kNarrow_m = 30'000;
  const double reach_m = known_reach_m(terrain);
  if (!terrain.has_surround()) {
    core::warn(fmt::format(
        "the far horizon is unknown: the ground ends {:.3g} km from the map's centre, and nothing past that hides the "
        "Sun or the Earth; give a wide DEM as terrain.surround",
        reach_m / 1000));
  } else if (reach_m < kNarrow_m) {
    core::warn(fmt::format(
        "the surround ends {:.3g} km from the map's centre, so mountains past that are missed; give a wider DEM as "
        "terrain.surround",
        reach_m / 1000));
  }
}

}  // namespace hadley::light
