#pragma once

#include <optional>
#include <string>
#include <vector>

#include "autonomy/chart.hpp"

namespace hadley::autonomy {

struct GridPath {
  std::vector<Vec2> points_m;  // empty if there is none; `reason` then says why
  std::string reason;
  double max_slope_rad = 0;
  double search_s = 0;  // of CPU time, without making the map
  CostMap map;          // that was searched last
};

// The cheapest path over a grid between two places on the terrain. It looks further to the sides only if it must.
// Without `cell_m` it takes the rover's own, or a coarser one for a long way.
GridPath find_grid_path(const Chart& chart, const Vec2& from_m, const Vec2& to_m, std::optional<double> cell_m = {});

struct SteepPlace {
  Vec2 place_m = Vec2::Zero();
  double slope_rad = 0;
};

// On a map of the rover's own cell, which shows what a coarser one may have stepped over.
SteepPlace steepest_along(const Chart& chart, const std::vector<Vec2>& path_m);

}  // namespace hadley::autonomy
