#pragma once

#include <algorithm>
#include <cmath>

#include "soil/soil.hpp"
#include "vehicle/rover.hpp"

namespace hadley::autonomy {

// What a rover can cross, which is all that planning knows of it.
struct Mobility {
  double half_length_m = 1.15;  // of the wheelbase
  double half_body_m = 1.56;    // from base_link to the nose or the tail
  double half_width_m = 1.03;
  double berth_m = 1.34;  // the least distance from its centre to a hazard
  double turning_radius_m = 3.1;
  double max_slope_rad = core::radians(19);
  double max_rock_m = 0.2;
  double clearance_m = 0.36;
  double wheel_radius_m = 0.41;
  double cruise_m_s = 2;
  double gravity_m_s2 = core::kMoonGravity_m_s2;
  double pivot_m = 0;  // how far ahead of base_link lies the point that never moves sideways, such as a car's rear axle
  double base_height_m = 0.41;  // of base_link, over the ground
  bool turns_on_spot = false;   // about that pivot
  bool strict = false;          // whether the limits hold even round the start and the goal

  // The spacing at which its routes are planned, and that of its map of what the sensors saw.
  double cell_m() const { return half_width_m > 0.6 ? 0.5 : 0.25; }
  double sensed_cell_m() const { return cell_m() / 2; }
  // Routes are chains of chords this long, and no more curved than this: the rest of the lock is the follower's.
  double step_m() const { return 2 * cell_m(); }
  double most_curvature_per_m() const { return std::min(0.8 / turning_radius_m, 0.5 / step_m()); }
  // Whether a route's corner between these two directions is a turn on the spot: too sharp for an arc, and no cusp.
  bool turns_between(const Vec2& from, const Vec2& to) const {
    return turns_on_spot && std::abs(from.normalized().dot(to.normalized())) < std::cos(core::radians(40));
  }
  // The speed at the limit of slope or hump. The rover then stays on the ground, and can stop in a length or two.
  double rough_speed_m_s() const { return std::sqrt(gravity_m_s2 * half_length_m); }
  // Gravity sets the grip.
  double braking_m_s2() const { return 0.2 * gravity_m_s2; }

  // With the margins used up, for when nothing else leads to the goal.
  Mobility relaxed() const;
};

Mobility mobility_of(const vehicle::Rover& rover, const soil::Soil& soil, double gravity_m_s2, double cruise_m_s);

}  // namespace hadley::autonomy
