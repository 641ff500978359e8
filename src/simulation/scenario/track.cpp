#include "scenario/track.hpp"

#include <fmt/format.h>

namespace hadley::scenario {

std::vector<Vec2> Track::cones_m() const {
  std::vector<Vec2> cones_m;
  for (const std::vector<double>& row : cone_rows) {
    const Vec2 first_m(row[0], row[1]), last_m(row[2], row[3]);
    const int count = static_cast<int>(row[4]);
    for (int i = 0; i < count; ++i) cones_m.emplace_back(first_m + (last_m - first_m) * i / std::max(count - 1, 1));
  }
  return cones_m;
}

void declare(core::Keys& keys, Track& track) {
  constexpr core::Range kPlace_m{-1e5, 1e5};
  constexpr double kMostCones = 5000;
  keys.integer("lanes", track.lanes, {0, 50},
               "Draws a level, bare plane as a test track, with this many lanes along x: one on y = 0, the rest left");
  keys.number("lane_width_m", track.lane_width_m, {0.1, 100}, "Between the lines");
  keys.rows("cone_rows", track.cone_rows, {kPlace_m, kPlace_m, kPlace_m, kPlace_m, {1, kMostCones}},
            "x_m and y_m of the first cone, those of the last, and how many");
  double cones = 0;
  for (const std::vector<double>& row : track.cone_rows) cones += row.back();
  keys.require(cones <= kMostCones, "cone_rows", fmt::format("has over {} cones; use fewer", kMostCones));
}

}  // namespace hadley::scenario
