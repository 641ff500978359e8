#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dataset/masks.hpp"
#include "sensors/frames.hpp"
#include "terrain/features.hpp"

namespace hadley::dataset {

// Where on the map lies what a pixel shows.
inline Vec2 place_seen_m(const sensors::View& view, std::size_t pixel) {
  const auto [row, column] = std::div(static_cast<int>(pixel), view.intrinsics.width);
  return (view.pose * view.intrinsics.point_C_m(column, row, view.depth_m[pixel])).head<2>();
}

struct VisibleCraters {
  std::vector<terrain::Crater> list;  // number n is entry n - 1
  InstanceMap map;
};

// The ground within the rim of each crater that looks like one in this picture. Where two overlap, the smaller has it.
VisibleCraters visible_craters(const sensors::View& view, std::span<const std::uint8_t> greys, double sun_elevation_rad,
                               const terrain::Terrain& terrain);

}  // namespace hadley::dataset
