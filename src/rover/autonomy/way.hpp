#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "autonomy/cost_map.hpp"
#include "autonomy/grid_search.hpp"

namespace hadley::autonomy {

// How far to either side of the direct line a way is looked for: at first, and if there is none.
inline constexpr double kDetour_m = 45, kWideDetour_m = 250;

enum class Obstruction {
  kNone,
  kGoalOffMap,
  kGoalOnHazard,
  kGoalWalledIn,
  kStartOnHazard,
  kStartWalledIn,
  kNoneOnThisMap,
  kNoneInReach,  // the search gave up before it had covered the terrain
  kNoRoomToTurn,
};

// For people: why there is no route.
std::string reason_for(Obstruction obstruction, const Mobility& mobility);

// For as long as it lasts, a rover may squeeze out of a tight spot on the map, or into one, at a high cost. It never
// gets much closer to a hazard than the spot itself is.
class RelaxedMargin {
 public:
  RelaxedMargin(CostMap& map, const Mobility& mobility, const Vec2& place_m);
  RelaxedMargin(const RelaxedMargin&) = delete;
  RelaxedMargin& operator=(const RelaxedMargin&) = delete;
  ~RelaxedMargin();

  static double reach_m(const Mobility& mobility, double cell_m) { return 2 * mobility.half_length_m + cell_m; }

 private:
  CostMap& map_;
  std::vector<int> opened_;
};

// The cheapest way over a map's grid between two places, by A* from the goal.
class CostToGo {
 public:
  CostToGo(CostMap& map, const Mobility& mobility, const Vec2& from_m, const Vec2& goal_m);

  Obstruction obstruction() const { return obstruction_; }
  const CostMap& map() const { return map_; }
  const Vec2& goal_m() const { return goal_m_; }

  // These need there to be no obstruction. They answer for any place; kForbidden or empty if it has no way.
  float cost_from(const Vec2& place_m);
  // The nodes from there on, with the two ends moved to the very places.
  std::vector<Vec2> path_from(const Vec2& place_m, std::size_t most_nodes = SIZE_MAX);

 private:
  Obstruction search(const Mobility& mobility, const Vec2& from_m);

  const CostMap& map_;
  const Vec2 goal_m_;
  const RelaxedMargin at_start_, at_goal_;
  std::optional<GridSearch> search_;
  const Obstruction obstruction_;
};

double length_of(const std::vector<Vec2>& path_m);

}  // namespace hadley::autonomy
