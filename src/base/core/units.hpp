#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace hadley::core {

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kEarthGravity_m_s2 = 9.80665;
inline constexpr double kMoonGravity_m_s2 = 1.62;
inline constexpr double kMoonRadius_m = 1'737'400;

constexpr double radians(double angle_deg) { return angle_deg * (kPi / 180); }
constexpr double degrees(double angle_rad) { return angle_rad * (180 / kPi); }
constexpr double square(double value) { return value * value; }
constexpr double clamp_size(double value, double limit) { return std::clamp(value, -limit, limit); }
constexpr double move_towards(double value, double target, double step) {
  return std::clamp(target, value - step, value + step);
}
// 0 below 0, 1 above 1, with no kink between.
constexpr double smoothstep(double share) {
  const double t = std::clamp(share, 0.0, 1.0);
  return t * t * (3 - 2 * t);
}
inline bool is_same_planet(double radius_m, double other_m) { return std::abs(radius_m / other_m - 1) < 0.01; }
inline double wrap_angle(double angle_rad) { return std::remainder(angle_rad, 2 * kPi); }

}  // namespace hadley::core
