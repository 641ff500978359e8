#pragma once

#include <cstdint>
#include <optional>

#include "core/geometry.hpp"
#include "core/keys.hpp"

namespace hadley::scenario {

// For `hadley dataset` alone.
struct DatasetSettings {
  std::int64_t frames_per_place = 5;
  double val_share = 0.2;
  Vec2 rockiness{0.5, 10};
  std::optional<Vec2> sun_elevation_deg;
  double night_share = 0.1, tracks_share = 0.3;
  std::int64_t least_area_px = 16;
};

inline void declare(core::Keys& keys, DatasetSettings& settings) {
  keys.integer("frames_per_place", settings.frames_per_place, {1, 10'000}, "They share a terrain, and a split");
  keys.number("val_share", settings.val_share, {0, 1}, "Of the places, that are kept for validation");
  keys.numbers("rockiness", settings.rockiness, {0.01, 100},
               "Generated ground has from the first to the second times terrain.rock_scale");
  keys.numbers("sun_elevation_deg", settings.sun_elevation_deg, {0, 90},
               "The lowest and highest by day; by default what the site's latitude allows");
  keys.number("night_share", settings.night_share, {0, 1}, "Of the frames, that are taken by lamps after sunset");
  keys.number("tracks_share", settings.tracks_share, {0, 1}, "Of the frames, with wheel tracks ahead of the rover");
  keys.integer("least_area_px", settings.least_area_px, {1, 1e6}, "Smaller instances of a class make up one crowd");
  const auto rises = [](const Vec2& range) { return range[0] <= range[1]; };
  keys.require(rises(settings.rockiness), "rockiness", "must run from low to high, as in [0.5, 10]");
  keys.require(rises(settings.sun_elevation_deg.value_or(Vec2::Zero())), "sun_elevation_deg",
               "must run from low to high, as in [2, 30]");
}

}  // namespace hadley::scenario
