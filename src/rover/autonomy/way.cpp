#include "autonomy/way.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace hadley::autonomy {
namespace {

constexpr double kTightSpotCost = 12;

// Whether `node` is cut off from `other` and from the map's edge too, so that a larger map would not help. On open
// ground it runs straight for the edge, and so costs next to nothing.
bool is_walled_in(const CostMap& map, const Mobility& mobility, int node, int other) {
  const Box2 inner_m = widened(area_of(map.grid), -edge_effect_m(mobility) - 2 * map.grid.cell_m);
  std::vector<bool> reached(map.grid.size());
  for (std::vector<int> open{node}; !open.empty();) {
    const int here = open.back();
    open.pop_back();
    if (here == other || !inner_m.contains(map.place_of(here))) return false;
    for (const int next : {here - map.grid.columns, here + map.grid.columns, here - 1, here + 1}) {
      if (reached[next] || map.unit_cost[next] == kForbidden) continue;
      reached[next] = true;
      open.push_back(next);
    }
  }
  return true;
}

}  // namespace

std::string reason_for(Obstruction obstruction, const Mobility& mobility) {
  const std::string hazards = fmt::format("slopes over {:.0f} degrees, rocks over {:.2f} m high, or holes in the map",
                                          core::degrees(mobility.max_slope_rad), mobility.max_rock_m);
  switch (obstruction) {
    case Obstruction::kNone:
      return "";
    case Obstruction::kGoalOffMap:
      return "the goal is off the map, or at its very edge";
    case Obstruction::kGoalOnHazard:
      return "the goal lies on " + hazards;
    case Obstruction::kGoalWalledIn:
      return "the goal is walled in by " + hazards;
    case Obstruction::kStartOnHazard:
      return "the start lies on " + hazards;
    case Obstruction::kNoneInReach:
      return "every way that was searched crosses " + hazards + "; if there is one far round, give waypoints along it";
    case Obstruction::kNoRoomToTurn:
      return fmt::format("the rover, whose turning radius is {:.1f} m, has no room to turn between {}",
                         mobility.turning_radius_m, hazards);
    case Obstruction::kStartWalledIn:
      return "the rover is hemmed in by " + hazards;
    default:
      return "every way to the goal crosses " + hazards;
  }
}

RelaxedMargin::RelaxedMargin(CostMap& map, const Mobility& mobility, const Vec2& place_m) : map_(map) {
  const int centre = map.node_at(place_m);
  if (centre < 0) return;
  const double least_m = std::min(map.footing[centre].room_m - map.grid.cell_m / 2, mobility.half_width_m);
  visit_disc(map.grid, place_m, reach_m(mobility, map.grid.cell_m), [&](int node, double) {
    const Traversability& footing = map.footing[node];
    if (map.unit_cost[node] != kForbidden || footing.barred || footing.room_m < least_m) return;
    map.unit_cost[node] = static_cast<float>(kTightSpotCost * (2 - footing.room_m / mobility.berth_m));
    opened_.push_back(node);
  });
}

RelaxedMargin::~RelaxedMargin() {
  for (const int node : opened_) map_.unit_cost[node] = kForbidden;
}

CostToGo::CostToGo(CostMap& map, const Mobility& mobility, const Vec2& from_m, const Vec2& goal_m)
    : map_(map),
      goal_m_(goal_m),
      at_start_(map, mobility, from_m),
      at_goal_(map, mobility, goal_m),
      obstruction_(search(mobility, from_m)) {}

Obstruction CostToGo::search(const Mobility& mobility, const Vec2& from_m) {
  const int start = map_.node_at(from_m), goal = map_.node_at(goal_m_);
  if (goal < 0) return Obstruction::kGoalOffMap;
  if (start < 0) return Obstruction::kNoneOnThisMap;
  // A coarse node says too little about the goal itself.
  const bool fine = map_.grid.cell_m <= mobility.half_length_m + mobility.cell_m();
  if (map_.footing[goal].barred || (fine && map_.footing[goal].room_m <= 0)) return Obstruction::kGoalOnHazard;
  if (map_.footing[start].barred) return Obstruction::kStartOnHazard;
  if (is_walled_in(map_, mobility, goal, start)) return Obstruction::kGoalWalledIn;
  if (is_walled_in(map_, mobility, start, goal)) return Obstruction::kStartWalledIn;
  return search_.emplace(map_, goal, start).cost_at(start) == kForbidden ? Obstruction::kNoneOnThisMap
                                                                         : Obstruction::kNone;
}

float CostToGo::cost_from(const Vec2& place_m) {
  const int node = map_.node_at(place_m);
  return node < 0 ? kForbidden : search_->cost_at(node);
}

std::vector<Vec2> CostToGo::path_from(const Vec2& place_m, std::size_t most_nodes) {
  if (cost_from(place_m) == kForbidden) return {};
  const std::vector<int> nodes = search_->way_from(map_.node_at(place_m), most_nodes);
  std::vector<Vec2> path_m{place_m};
  for (std::size_t i = 1; i + 1 < nodes.size(); ++i) path_m.push_back(map_.place_of(nodes[i]));
  path_m.push_back(nodes.back() == map_.node_at(goal_m_) ? goal_m_ : map_.place_of(nodes.back()));
  return path_m;
}

double length_of(const std::vector<Vec2>& path_m) {
  double length_m = 0;
  for (std::size_t i = 1; i < path_m.size(); ++i) length_m += (path_m[i] - path_m[i - 1]).norm();
  return length_m;
}

}  // namespace hadley::autonomy
