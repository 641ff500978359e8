#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "core/geometry.hpp"

// Navigation's outputs for a driver. They are made outside the tick, so they may allocate.
namespace hadley::messages {

// Xie's five classes of slope along the line of sight from the rover. The values are his levels of force feedback.
enum class SlopeClass : std::int8_t { kSteepDown = -2, kDown, kLevel, kUp, kSteepUp, kUnknown = -128 };
// His Table 1.
inline constexpr double kSafeSlope_rad = core::radians(10), kImpassableSlope_rad = core::radians(25);
// The angle is positive where the ground rises away from the rover.
inline SlopeClass slope_class_of(double angle_rad) {
  const int level = std::abs(angle_rad) > kImpassableSlope_rad ? 2 : std::abs(angle_rad) > kSafeSlope_rad ? 1 : 0;
  return static_cast<SlopeClass>(angle_rad < 0 ? -level : level);
}

// Bao's classes of obstacle: none, one to drive over, and one to drive round.
enum class Hazard : std::uint8_t { kClear, kCross, kBypass, kUnknown = 255 };

// The ground round a rover, as its sensors have seen it. Cells run along x, row by row from the least y.
struct HazardMap {
  Vec2 origin_m = Vec2::Zero();  // the middle of the first cell
  double cell_m = 1;
  int columns = 0, rows = 0;
  double datum_m = 0;
  std::vector<float> heights_m;  // of the ground above the datum; NaN where it is unknown
  std::vector<SlopeClass> slope_classes;
  std::vector<Hazard> hazards;
};

// The way back to where a rover started.
struct SafeReturn {
  std::vector<Vec2> points_m;  // if empty, `reason` says why, and the figures are for a straight line
  double length_m = 0;
  double energy_wh = 0;   // that it is expected to take
  double battery_wh = 0;  // left
  bool warning = false;   // the battery has only its reserve to spare
  std::string reason;
};

}  // namespace hadley::messages
