#include "sensors/tracks.hpp"

#include <algorithm>
#include <array>

#include "sensors/regolith.hpp"

namespace hadley::sensors {
namespace {

// Lengths are in cells, of which a wheel is 3.5 or more wide. All are chosen by eye.
constexpr double kCrumb = 0.12, kCrumbling = 0.16;
constexpr int kCourseSpacing = 6, kCourseReach = 5;
constexpr double kTreadPitch = 1.15, kChevron = 0.55, kTreadSlope = 0.3;
// A shallower rut shows less.
constexpr double kFullPrint_m = 0.004;

}  // namespace

Vec2 Tracks::crumbled(const Vec2& place_m) const {
  const Vec2 crumbs = place_m / (kCrumb * ruts_->cell_m());
  return place_m + kCrumbling * ruts_->cell_m() * Vec2(mottle_at(crumbs, 1), mottle_at(crumbs.reverse(), 1));
}

Tracks::Depth Tracks::depth_at(const Vec2& place_m) const {
  const double cell_m = ruts_->cell_m();
  const Vec2 cells = place_m / cell_m, corner = cells.array().floor(), share = cells - corner;
  const auto at = [&](int east, int north) { return ruts_->depth_m(cell_m * (corner + Vec2(east, north))); };
  const double first = at(0, 0), east = at(1, 0) - first, north = at(0, 1) - first;
  const double twist = at(1, 1) - first - east - north;
  const Vec2 eased(core::smoothstep(share.x()), core::smoothstep(share.y()));
  const Vec2 steepness = 6 * share.array() * (1 - share.array()) / cell_m;
  return {first + eased.x() * east + eased.y() * (north + eased.x() * twist),
          -steepness.cwiseProduct(Vec2(east + eased.y() * twist, north + eased.x() * twist))};
}

// The long axis of the cells that are pressed round the nearest node.
const Tracks::Course& Tracks::course_near(const Vec2& place_m) {
  const double cell_m = ruts_->cell_m();
  const Vec2 node = kCourseSpacing * (place_m / (kCourseSpacing * cell_m)).array().round();
  if (node == last_.node) return last_;
  Mat3 moments = 1e-9 * Mat3::Identity();
  for (int y = -kCourseReach; y <= kCourseReach; ++y) {
    for (int x = -kCourseReach; x <= kCourseReach; ++x) {
      const Vec3 cell(x, y, 1);
      const bool within = x * x + y * y <= kCourseReach * (kCourseReach + 1);
      if (within && ruts_->depth_m(cell_m * (node + cell.head<2>())) > 0) moments += cell * cell.transpose();
    }
  }
  const Vec2 middle = moments.col(2).head<2>() / moments(2, 2);
  const Eigen::Matrix2d spread = moments.topLeftCorner<2, 2>() / moments(2, 2) - middle * middle.transpose();
  return last_ = {node, cell_m * (node + middle),
                  core::direction_of(std::atan2(2 * spread(0, 1), spread(0, 0) - spread(1, 1)) / 2)};
}

Tracks::Print Tracks::find_print(const Vec2& place_m, float width_m) {
  const Vec2 moved_m = crumbled(place_m);
  const auto [depth_m, wall] = depth_at(moved_m);
  if (depth_m <= 0) return {};
  const double share = std::min(1.0, depth_m / kFullPrint_m), pitch_m = kTreadPitch * ruts_->cell_m();
  Vec2 slope = wall;
  if (const double seen = std::min(1.0, pitch_m / (3 * width_m) - 1); seen > 0) {
    const Course& course = course_near(moved_m);
    const Vec2 left = course.along.unitOrthogonal(), off_m = (3 * place_m + moved_m) / 4 - course.middle_m;
    const Vec2 across_bars = course.along + std::copysign(kChevron, off_m.dot(left)) * left;
    slope += seen * share * kTreadSlope * std::sin(2 * core::kPi * off_m.dot(across_bars) / pitch_m) * across_bars;
  }
  return {slope.cast<float>(), static_cast<float>(share)};
}

bool Tracks::find_shade(const Vec2& place_m, const Eigen::Vector3f& to_light) const {
  const Vec2 moved_m = crumbled(place_m);
  const double depth_m = depth_at(moved_m).depth_m;
  if (depth_m <= 0) return false;
  const Vec2 to_brim_m = depth_m / std::max(to_light.z(), 0.02F) * to_light.head<2>().cast<double>();
  return std::ranges::any_of(std::array{0.3, 0.8}, [&](double share) {
    return depth_at(moved_m + share * to_brim_m).depth_m < (1 - share) * depth_m;
  });
}

}  // namespace hadley::sensors
