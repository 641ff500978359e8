#pragma once

#include <optional>
#include <span>
#include <vector>

#include "autonomy/obstacles.hpp"
#include "autonomy/way.hpp"

namespace hadley::autonomy {

// A route that ends this near its goal has reached it.
inline constexpr double kArrival_m = 0.5;

// Where a rover stands, seen from above.
struct FlatPose {
  Vec2 place_m = Vec2::Zero();
  double heading_rad = 0;

  FlatPose ahead(double distance_m) const {
    return distance_m == 0 ? *this : FlatPose{place_m + distance_m * core::direction_of(heading_rad), heading_rad};
  }
  // After the rover's pivot has gone along one chord of an arc; `gear` is -1 in reverse.
  FlatPose after(const Mobility& mobility, int gear, double curvature_per_m) const {
    const double step_m = gear * mobility.step_m(), turn_rad = step_m * curvature_per_m;
    const Vec2 pivot_m = ahead(mobility.pivot_m).place_m + step_m * core::direction_of(heading_rad + turn_rad / 2);
    return FlatPose{pivot_m, heading_rad + turn_rad}.ahead(-mobility.pivot_m);
  }
  // After a turn on the spot.
  FlatPose turned(const Mobility& mobility, double turn_rad) const {
    return FlatPose{ahead(mobility.pivot_m).place_m, heading_rad + turn_rad}.ahead(-mobility.pivot_m);
  }
};

// A* over short arcs that the rover can drive, forwards or now and then in reverse, until it arrives at the way's goal
// or is `horizon_m` from where it began. The way's costs are the estimate of what remains. Turning on the spot digs
// into soil, so it is tried only if arcs alone find no way. Empty if that finds none either.
std::vector<FlatPose> search_arcs(CostToGo& way, const Mobility& mobility, const FlatPose& from,
                                  double horizon_m = HUGE_VAL);

// Bao's three instructions.
enum class Instruction { kKeepDirection, kChangeDirection, kTurnBack };

struct Arc {
  Instruction instruction;
  double curvature_per_m;
  std::vector<FlatPose> poses;
};

// How far ahead the fan looks.
double fan_reach_m(const Mobility& mobility);

// Bao's planner: the best of a fan of arcs, each cut short before anything that his table says to bypass or that the
// rover cannot take, and marked down for what it crosses. The way's costs say which of them lead to the goal.
// `dead_ends` are where the rover has had to turn back before. None if it cannot move at all.
std::optional<Arc> choose_arc(CostToGo& way, const ObstacleMap& obstacles, const Mobility& mobility,
                              const FlatPose& from, double present_curvature_per_m,
                              std::span<const FlatPose> dead_ends);

}  // namespace hadley::autonomy
