#pragma once

#include <vector>

#include "autonomy/way.hpp"

namespace hadley::autonomy {

// A route that ends this near its goal has reached it.
inline constexpr double kArrival_m = 0.5;

// Where a rover stands, seen from above.
struct FlatPose {
  Vec2 place_m = Vec2::Zero();
  double heading_rad = 0;

  // After one chord of an arc; `step_m` is negative in reverse.
  FlatPose after(double step_m, double curvature_per_m) const {
    const double turn_rad = step_m * curvature_per_m;
    return {place_m + step_m * core::direction_of(heading_rad + turn_rad / 2), heading_rad + turn_rad};
  }
};

// A* over short arcs that the rover can drive, forwards or now and then in reverse, until it arrives at the way's goal
// or is `horizon_m` from where it began. The way's costs are the estimate of what remains. Empty if it finds no way.
std::vector<Vec2> search_arcs(Way& way, const Mobility& mobility, const FlatPose& from, double horizon_m = HUGE_VAL);

}  // namespace hadley::autonomy
