#include "autonomy/grid_path.hpp"

#include <algorithm>
#include <ctime>

#include "autonomy/way.hpp"
#include "core/error.hpp"

namespace hadley::autonomy {
namespace {

constexpr double kUsualPathNodes = 4e6, kMostPathNodes = 16e6;

}  // namespace

GridPath find_grid_path(const Chart& chart, const Vec2& from_m, const Vec2& to_m, std::optional<double> cell_m) {
  const Mobility& mobility = chart.mobility();
  const Box2& bounds_m = chart.terrain().bounds();
  const double near_m = std::max({kDetour_m, (to_m - from_m).norm() / 5, 10 * cell_m.value_or(0)});
  const auto nodes = [&](double margin_m, double side_m) {
    return box_of(from_m, to_m, margin_m).intersection(bounds_m).volume() / core::square(side_m);
  };
  if (cell_m && nodes(near_m, *cell_m) > kMostPathNodes) {
    throw core::InputError(
        "cells of {} m make a map of over {:.0f} million between these places; choose {:.2g} m or more", *cell_m,
        kMostPathNodes / 1e6, 1.05 * std::sqrt(nodes(near_m, 1) / kMostPathNodes));
  }
  GridPath path;
  for (const double margin_m : {near_m, std::max(kWideDetour_m, 3 * near_m)}) {
    double side_m = cell_m.value_or(mobility.cell_m());
    while (nodes(margin_m, side_m) > (cell_m ? kMostPathNodes : kUsualPathNodes)) side_m *= 2;
    path.map = {};  // two of the largest would take a gigabyte
    path.map = chart.cost_map(box_of(from_m, to_m, margin_m), side_m, mobility);

    const std::clock_t start = std::clock();
    Way way(path.map, mobility, from_m, to_m);
    if (way.obstruction() == Obstruction::kNone) path.points_m = way.path_from(from_m);
    path.search_s += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    path.reason = reason_for(way.obstruction(), mobility);
    if (way.obstruction() != Obstruction::kNoneOnThisMap || extent_of(path.map.grid).contains(bounds_m)) break;
  }
  for (const Vec2& point_m : path.points_m) {
    path.max_slope_rad =
        std::max<double>(path.max_slope_rad, std::atan(path.map.footing[path.map.node_at(point_m)].slope));
  }
  return path;
}

SteepPlace steepest_along(const Chart& chart, const std::vector<Vec2>& path_m) {
  constexpr double kMapReach_m = 8;
  const Mobility& mobility = chart.mobility();
  SteepPlace steepest;
  Box2 mapped_m;
  CostMap map;
  for (std::size_t i = 1; i < path_m.size(); ++i) {
    const Vec2 leg_m = path_m[i] - path_m[i - 1];
    const int steps = 1 + static_cast<int>(leg_m.norm() / mobility.cell_m());
    for (int step = 1; step <= steps; ++step) {
      const Vec2 place_m = path_m[i - 1] + leg_m * step / steps;
      if (!mapped_m.contains(place_m)) {
        mapped_m = core::box_around(place_m + 0.9 * kMapReach_m * leg_m.normalized(), kMapReach_m);
        map = chart.cost_map(grown(mapped_m, edge_effect_m(mobility)), mobility.cell_m(), mobility);
      }
      const double slope_rad = std::atan(map.footing[map.node_at(place_m)].slope);
      if (slope_rad > steepest.slope_rad) steepest = {place_m, slope_rad};
    }
  }
  return steepest;
}

}  // namespace hadley::autonomy
