#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/json.hpp"
#include "sensors/frames.hpp"
#include "terrain/terrain.hpp"

namespace hadley::dataset {

// Data sets hold these numbers: add to them, and change none.
enum Category { kRock = 1, kCrater, kShadow };
inline constexpr auto kCategoryNames = std::to_array<std::string_view>({"rock", "crater", "shadow"});
// It follows the values of sensors::Label.
inline constexpr std::uint8_t kCraterClass = 4;

struct Labels {
  std::vector<std::uint8_t> classes;
  std::vector<std::uint8_t> shadow;  // 255 or 0. A pixel in shadow keeps its class
  core::Json instances;              // COCO's annotations, but for their ids
};

// `pixels` are the picture's, with one channel or three.
Labels labels_of(const sensors::View& view, std::span<const std::uint8_t> pixels, double sun_elevation_rad,
                 const terrain::Terrain& terrain, std::int64_t least_area_px);

}  // namespace hadley::dataset
