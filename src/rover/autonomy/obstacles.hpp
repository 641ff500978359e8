#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "autonomy/survey.hpp"
#include "messages/navigation.hpp"

// Bao's obstacles, and his table of which to cross and which to go round.
namespace hadley::autonomy {

// His table calls them obstacle, dent and bulge.
enum class ObstacleType { kRock, kHole, kSlope };
enum class Verdict : std::uint8_t { kClear, kCross, kBypass };

// `size` is a rock's height or a hole's depth in metres, or a slope's gradient in radians.
Verdict verdict_on(ObstacleType type, double size);

struct Obstacle {
  ObstacleType type;
  Verdict verdict;
  Vec3 place_m;       // on the ground, where it is highest, deepest or steepest
  double altitude_m;  // negative for a hole; for a slope, from its foot to its top
  double diameter_m;  // at its widest
  double area_m2;
  double gradient_rad;  // the steepest
  bool hidden;          // part of a hole's floor has not been seen, so it is to be bypassed whatever its depth
};

struct ObstacleMap {
  Grid grid;
  std::vector<Verdict> verdicts;  // at each node
  std::vector<Obstacle> list;
};

// A hole is a hollow of up to 16 cells across, measured from its rim; a wider one is judged by its slopes.
ObstacleMap find_obstacles(const Survey& survey);

std::string to_xml(std::span<const Obstacle> obstacles);

// At twice the survey's cell, and without its margin, in which obstacles cannot be judged.
messages::HazardMap hazard_map_of(const Survey& survey, const Vec2& rover_m);

}  // namespace hadley::autonomy
