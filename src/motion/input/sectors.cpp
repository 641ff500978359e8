#include "input/sectors.hpp"

#include <algorithm>
#include <cmath>

#include "messages/navigation.hpp"

namespace hadley::input {
namespace {

using messages::kImpassableSlope_rad;
using messages::kSafeSlope_rad;

constexpr double kPointSpacing_m = 0.5;
constexpr double kResurveyAfter_m = 4;
constexpr double kUnderRover_m = 1;
// A point counts by the angle that it fills, but no more than it would at this range.
constexpr double kNearestWeighed_m = 3;
// The depth of impassable ground, close by and right across a sector, that makes its threat 1 - 1/e.
constexpr double kThreateningDepth_m = 0.8;

int level_of(double slope_rad) { return static_cast<int>(messages::slope_class_of(slope_rad)); }

// Continuous, so that the force does not chatter as points cross from one class to the next.
double severity_of(double slope_rad) {
  return core::square(std::clamp((slope_rad - kSafeSlope_rad) / (kImpassableSlope_rad - kSafeSlope_rad), 0.0, 1.0));
}

}  // namespace

void SectorSurvey::survey_round(const Vec2& centre_m) {
  centre_m_ = (centre_m / kPointSpacing_m).array().round() * kPointSpacing_m;
  const int half = static_cast<int>((kSectorReach_m + kResurveyAfter_m) / kPointSpacing_m) + 1;
  const double reach_m = half * kPointSpacing_m;
  const terrain::Grid grid{centre_m_ - Vec2::Constant(reach_m), kPointSpacing_m, 2 * half + 1, 2 * half + 1};
  const terrain::HeightGrid ground = terrain_.heights(grid);
  const auto height_m = [&](int column, int row) { return ground.heights_m[grid.index(column, row)]; };

  points_.clear();
  for (int row = 1; row + 1 < grid.rows; ++row) {
    for (int column = 1; column + 1 < grid.columns; ++column) {
      const Vec2 rise_m(height_m(column + 1, row) - height_m(column - 1, row),
                        height_m(column, row + 1) - height_m(column, row - 1));
      const bool no_go = ground.validity[grid.index(column, row)] == terrain::Validity::kNoGo;
      points_.push_back({grid.node_m(column, row), rise_m / (2 * kPointSpacing_m), no_go ? -2 : 0});
    }
  }
  for (const terrain::Rock& rock : terrain_.rocks_in_plan(core::box_around(centre_m_, reach_m), max_rock_m_)) {
    if (rock.height_m <= max_rock_m_) continue;
    const double covered_m2 = core::square(rock.radius_m() + kPointSpacing_m);
    for (Point& point : points_) {
      if ((point.place_m - rock.centre_m.head<2>()).squaredNorm() < covered_m2) point.obstacle_level = 2;
    }
  }
}

Sectors SectorSurvey::look(const Vec2& place_m, double heading_rad, bool backwards) {
  if (points_.empty() || (place_m - centre_m_).norm() > kResurveyAfter_m) survey_round(place_m);
  const Vec2 travel = core::direction_of(heading_rad) * (backwards ? -1 : 1);
  const Vec2 left = core::direction_of(heading_rad + core::kPi / 2);

  Sectors sectors{.backwards = backwards};
  std::array<double, kSectors> counts{}, depths_m{};
  for (const Point& point : points_) {
    const Vec2 offset_m = point.place_m - place_m;
    const double range_m = offset_m.norm();
    if (range_m < kUnderRover_m || range_m > kSectorReach_m || offset_m.dot(travel) <= 0) continue;
    const long sector =
        kSectors / 2 + std::lround(std::atan2(offset_m.dot(left), offset_m.dot(travel)) / kSectorWidth_rad);
    if (sector < 0 || sector >= kSectors) continue;

    const bool obstacle = point.obstacle_level != 0;
    counts[sector] += 1;
    sectors.level[sector] +=
        obstacle ? point.obstacle_level : level_of(std::atan(point.gradient.dot(offset_m) / range_m));
    // By the steepest slope, since a wall that runs alongside does not rise away from the rover.
    const double severity = obstacle ? 1 : severity_of(std::atan(point.gradient.norm()));
    const double depth_m = core::square(kPointSpacing_m) / (kSectorWidth_rad * std::max(range_m, kNearestWeighed_m));
    depths_m[sector] += severity * depth_m * (1 - range_m / kSectorReach_m);
  }
  for (int sector = 0; sector < kSectors; ++sector) {
    sectors.level[sector] /= std::max(counts[sector], 1.0);
    sectors.threat[sector] = -std::expm1(-depths_m[sector] / kThreateningDepth_m);
  }
  return sectors;
}

}  // namespace hadley::input
