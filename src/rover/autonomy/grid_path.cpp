#include "autonomy/grid_path.hpp"

#include <algorithm>
#include <ctime>
#include <map>
#include <memory>
#include <span>

#include "autonomy/tile_graph.hpp"
#include "core/error.hpp"
#include "core/progress.hpp"

namespace hadley::autonomy {
namespace {

constexpr double kUsualPathNodes = 4e6, kMostPathNodes = 16e6;
// A corridor is searched this many tiles ahead, and the first half of what is found is kept.
constexpr std::size_t kTilesAhead = 8;

double seconds_since(std::clock_t start) { return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC; }

// Some tiles of a corridor, on one map.
class Stretch {
 public:
  explicit Stretch(const TileGraph& graph) : graph_(graph) {}

  void move_to(std::span<const Region> regions) {
    std::erase_if(tiles_,
                  [&](const auto& held) { return std::ranges::count(regions, held.first, &Region::tile) == 0; });
    Box2 area_m;
    for (const Region& region : regions) {
      if (!tiles_.contains(region.tile)) tiles_[region.tile] = graph_.detail_of(region.tile);
      area_m.extend(area_of(graph_.grid_of(region.tile)));
    }
    const CostMap& first = tiles_.begin()->second.map;
    map_ = forbidden_map(grid_over(area_m, first.grid.cell_m));
    map_.datum_m = first.datum_m;
    for (const auto& [tile, detail] : tiles_) map_.paste(detail.map, area_m);
  }

  const CostMap& map() const { return map_; }

  Region region_at(const Vec2& place_m) const {
    const TileId tile = graph_.tile_at(place_m);
    const TileGraph::Detail& detail = tiles_.at(tile);
    return {tile, detail.labels[detail.map.node_at(place_m)]};
  }

  // Easy ground, near the tile's centre.
  Vec2 middle_of(const Region& region) const {
    const auto& [map, labels] = tiles_.at(region.tile);
    const Vec2 centre_m = graph_.centre_m(region.tile);
    std::pair best(HUGE_VAL, 0);
    for (int node = 0; node < TileGraph::kNodes; ++node) {
      if (labels[node] != region.label) continue;
      best = std::min(best, {(map.place_of(node) - centre_m).norm() + graph_.side_m() * map.unit_cost[node], node});
    }
    return map.place_of(best.second);
  }

 private:
  const TileGraph& graph_;
  std::map<TileId, TileGraph::Detail> tiles_;
  CostMap map_;
};

void follow_corridor(const TileGraph& graph, std::span<const Region> regions, const Vec2& from_m, const Vec2& to_m,
                     GridPath& path) {
  Stretch stretch(graph);
  const std::size_t length = regions.size();
  core::Progress progress("Refining the path", static_cast<double>(length));
  for (Vec2 here_m = from_m;;) {
    progress.set(static_cast<double>(length - regions.size()));
    const bool last = regions.size() <= kTilesAhead;
    const auto ahead = last ? regions : regions.first(kTilesAhead);
    stretch.move_to(ahead);
    const CostMap& map = stretch.map();
    if (path.points_m.empty()) path.add(from_m, map);
    const int start = map.node_at(here_m), end = map.node_at(last ? to_m : stretch.middle_of(ahead.back()));
    const std::vector<int> nodes = GridSearch(map, end, start).way_from(start);
    for (std::size_t i = 1; i < nodes.size() - (last ? 1 : 0); ++i) {
      here_m = map.place_of(nodes[i]);
      path.add(here_m, map);
      if (last) continue;
      const auto reached = std::ranges::find(ahead.subspan(kTilesAhead / 2), stretch.region_at(here_m));
      if (reached == ahead.end()) continue;
      regions = regions.subspan(reached - ahead.begin());
      break;
    }
    if (last) return path.add(to_m, map);
    // A corridor may come back to the region that it is in.
    if (nodes.size() == 1) regions = regions.subspan(kTilesAhead - 1);
  }
}

// The steepest slope along a path on the rover's own cells; none if it meets a hazard there.
std::optional<double> fine_slope_rad(const Chart& chart, const std::vector<Vec2>& path_m) {
  constexpr double kMapReach_m = 8;
  const Mobility& mobility = chart.mobility();
  float steepest = 0;
  Box2 mapped_m;
  CostMap map;
  for (std::size_t i = 1; i < path_m.size(); ++i) {
    const Vec2 leg_m = path_m[i] - path_m[i - 1];
    const int steps = steps_along(leg_m, mobility.cell_m());
    for (int step = 0; step <= steps; ++step) {
      const Vec2 place_m = path_m[i - 1] + leg_m * step / steps;
      if (!chart.terrain().bounds().contains(place_m)) return std::nullopt;
      if (!mapped_m.contains(place_m)) {
        mapped_m = core::box_around(place_m + 0.9 * kMapReach_m * leg_m.normalized(), kMapReach_m);
        map = chart.cost_map(widened(mapped_m, edge_effect_m(mobility)), mobility.cell_m(), mobility);
      }
      const int node = map.node_at(place_m);
      if (map.unit_cost[node] == kForbidden) return std::nullopt;
      steepest = std::max(steepest, map.footing[node].slope);
    }
  }
  return std::atan(steepest);
}

}  // namespace

void GridPath::add(const Vec2& place_m, const CostMap& map) {
  const int node = map.node_at(place_m);
  points_m.push_back(place_m);
  heights_m.push_back(map.datum_m + map.heights_m[node]);
  max_slope_rad = std::max<double>(max_slope_rad, std::atan(map.footing[node].slope));
}

GridPath find_path_on(CostMap& map, const Mobility& limits, const Vec2& from_m, const Vec2& to_m) {
  const std::clock_t start = std::clock();
  CostToGo way(map, limits, from_m, to_m);
  GridPath path{.obstruction = way.obstruction(), .cell_m = map.grid.cell_m};
  if (path.obstruction == Obstruction::kNone) {
    for (const Vec2& point_m : way.path_from(from_m)) path.add(point_m, map);
  }
  path.search_s = seconds_since(start);
  return path;
}

GridPath find_long_path(const Chart& chart, const Mobility& limits, const Vec2& from_m, const Vec2& to_m) {
  const std::clock_t start = std::clock();
  const auto graph = std::make_shared<TileGraph>(chart, limits, std::array{from_m, to_m});
  const Corridor corridor = find_corridor(*graph, chart, limits, from_m, to_m);
  GridPath path{.obstruction = corridor.obstruction,
                .cell_m = limits.cell_m(),
                .mapped_m2 = static_cast<double>(graph->mapped_count()) * core::square(graph->side_m()),
                .forbidden = [graph](const Vec2& place_m) { return graph->is_forbidden(place_m); }};
  if (path.obstruction == Obstruction::kNone) follow_corridor(*graph, corridor.regions, from_m, to_m, path);
  path.search_s = seconds_since(start);
  return path;
}

GridPath find_grid_path(const Chart& chart, const Vec2& from_m, const Vec2& to_m, std::optional<double> cell_m) {
  const Mobility& mobility = chart.mobility();
  const Box2& bounds_m = chart.terrain().bounds();
  const double side_m = cell_m.value_or(mobility.cell_m());
  const double near_m = std::max({kDetour_m, (to_m - from_m).norm() / 5, 10 * side_m});
  const auto area_m2 = [&](double margin_m) { return box_of(from_m, to_m, margin_m).intersection(bounds_m).volume(); };
  const double most_m2 = (cell_m ? kMostPathNodes : kUsualPathNodes) * core::square(side_m);
  if (cell_m && area_m2(near_m) > most_m2) {
    throw core::InputError(
        "cells of {} m make a map of over {:.0f} million between these places; choose {:.2g} m or more, or the default",
        *cell_m, kMostPathNodes / 1e6, 1.05 * std::sqrt(area_m2(near_m) / kMostPathNodes));
  }
  const bool coarse = side_m > mobility.cell_m();
  for (const double margin_m : {near_m, std::max(kWideDetour_m, 3 * near_m)}) {
    if (area_m2(margin_m) > most_m2) break;
    const auto map = std::make_shared<CostMap>(chart.cost_map(box_of(from_m, to_m, margin_m), side_m, mobility));
    GridPath path = find_path_on(*map, mobility, from_m, to_m);
    if (path.obstruction == Obstruction::kNoneOnThisMap && (coarse || !area_of(map->grid).contains(bounds_m))) continue;
    if (coarse) {
      const std::optional<double> slope_rad = fine_slope_rad(chart, path.points_m);
      if (path.points_m.empty() || !slope_rad) break;
      path.max_slope_rad = *slope_rad;
    }
    path.mapped_m2 = area_m2(margin_m);
    // Not the band along the edge of the map.
    path.forbidden = [map, inner_m = widened(area_of(map->grid), -4 - 2 * side_m)](const Vec2& place_m) {
      return inner_m.contains(place_m) && map->unit_cost[map->node_at(place_m)] == kForbidden;
    };
    return path;
  }
  return coarse ? find_grid_path(chart, from_m, to_m) : find_long_path(chart, mobility, from_m, to_m);
}

}  // namespace hadley::autonomy
