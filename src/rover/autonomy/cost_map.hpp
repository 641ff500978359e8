#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "autonomy/mobility.hpp"
#include "autonomy/survey.hpp"

namespace hadley::autonomy {

inline constexpr float kForbidden = std::numeric_limits<float>::infinity();
// Xie's alpha: a metre up or down counts as this many along.
inline constexpr float kClimbWeight = 2;

// How a rover would stand with its centre on a node.
struct Traversability {
  float room_m = kForbidden;  // to the nearest hazard; 0 or less on one
  float slope = 0;            // the tangent, over the wheelbase
  float speed_m_s = kForbidden;
  float blindness = 0;   // for a rover that sees only ahead: 1 if it has never looked here
  bool by_rock = false;  // a rock that is a hazard is within the rover's berth
  bool barred = false;   // even in a tight spot, as where the map has no ground
};

// Where the centre of a rover may go, and at what cost.
struct CostMap {
  Grid grid;
  std::vector<float> heights_m;  // above `datum_m`
  std::vector<float> unit_cost;  // each metre here counts as this many: 1 or more, or kForbidden
  std::vector<Traversability> footing;
  double datum_m = 0;
  bool sees_only_ahead = false;

  int node_at(const Vec2& place_m) const { return autonomy::node_at(grid, place_m); }
  Vec2 place_of(int node) const { return autonomy::place_of(grid, node); }

  // Xie's Eq. 19: distance plus alpha times the change of height, up or down.
  float cost(int from, int to, float distance_m) const {
    return distance_m * unit_cost[to] + kClimbWeight * std::abs(heights_m[to] - heights_m[from]);
  }

  // Between nodes too; 0 off the map.
  double room_m(const Vec2& place_m) const;
  // From the whole body of a rover, nose and tail included, to the nearest hazard; negative if they may touch.
  double body_room_m(const Mobility& mobility, const Vec2& place_m, const Vec2& heading, bool rocks_only = false) const;

  // Takes the nodes in `area_m` from a map of the same cell.
  void paste(const CostMap& patch, const Box2& area_m);
};

// The number of steps, each under half a cell, in which to walk a leg.
inline int steps_along(const Vec2& leg_m, double cell_m) { return 1 + static_cast<int>(2 * leg_m.norm() / cell_m); }

// The survey's edge counts as a hazard, whose effect reaches this far in.
double edge_effect_m(const Mobility& mobility);

// For other maps to be pasted on.
CostMap forbidden_map(const Grid& grid);

CostMap make_cost_map(const Survey& survey, const Mobility& mobility);

}  // namespace hadley::autonomy
