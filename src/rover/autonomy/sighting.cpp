#include "autonomy/sighting.hpp"

#include <algorithm>

#include "autonomy/stereo_matcher.hpp"

namespace hadley::autonomy {
namespace {

constexpr double kLidarSigma_m = 0.005;
// Stereo reaches to where a usual match has the first share of doubt in its depth. A match with the second is no use.
constexpr double kUsualDepthError = 0.02, kMostDepthError = 0.03;
// Shallower rays say little about the ground, and further ones are too far apart.
constexpr double kLeastDescent = 0.12;
constexpr double kClearShareOfReach = 0.6;
constexpr int kClearRaysPerTurn = 360;
constexpr int kPixelsPerClearRay = 6;
// Neighbouring pixels share most of their matching window, and near ones crowd into few cells.
constexpr double kNearShareOfDepth = 0.5;
constexpr double kSureShareOfDepth = 0.75;

void add_clear_ray(Sighting& sighting, const Vec3& from_m, const Vec3& direction, double range_m, double reach_m) {
  if (direction.z() > -kLeastDescent) return;
  sighting.clear_rays.push_back({from_m, from_m + std::min(0.95 * range_m, kClearShareOfReach * reach_m) * direction});
}

}  // namespace

bool Sighting::Outlook::covers(const Vec3& point_m) const {
  const Vec3 point_C_m = camera.orientation.conjugate() * (point_m - camera.position_m);
  const Vec2 off_centre_px = (lens.focal_px * point_C_m.hnormalized()).cwiseAbs();
  return point_C_m.z() > 0 && point_C_m.z() < depth_m && (off_centre_px.array() < lens.centre_px().array()).all();
}

Sighting sighting_of(const sensors::Scan& scan, double reach_m) {
  Sighting sighting;
  const int firings_per_clear_ray = std::max(1, scan.firings() / kClearRaysPerTurn);
  for (int firing = 0; firing < scan.firings(); ++firing) {
    for (int beam = 0; beam < scan.beams; ++beam) {
      const sensors::Ray& ray = scan.ray(firing, beam);
      if (ray.label == sensors::Label::kVehicle) continue;
      if (ray.returned() && ray.range_m <= reach_m) {
        sighting.points.push_back({scan.point_W_m(firing, beam), kLidarSigma_m});
      }
      // With no return it may have met something too near or too dark, unless it met nothing.
      if (firing % firings_per_clear_ray != 0 || (!ray.returned() && ray.label != sensors::Label::kNothing)) continue;
      add_clear_ray(sighting, scan.poses[firing].position_m, ray.direction_W.cast<double>(),
                    ray.returned() ? ray.range_m : scan.max_range_m, reach_m);
    }
  }
  return sighting;
}

Sighting sighting_of(const sensors::StereoFrame& frame, double reach_m, sensors::Threads threads) {
  const sensors::Intrinsics& lens = frame.intrinsics;
  const auto [depths_m, sigmas_px] = match_stereo(frame, threads);
  const Mat3 to_world = frame.pose.orientation.toRotationMatrix();
  const double depth_at_one_px_m = lens.focal_px * frame.baseline_m;
  const double deepest_m = std::min(reach_m, kUsualDepthError * depth_at_one_px_m / kUsualSigma_px);
  Sighting sighting{.outlook = {{frame.vehicle_pose, frame.pose, lens, kSureShareOfDepth * deepest_m}}};
  for (int row = 0; row < lens.height; ++row) {
    for (int column = 0; column < lens.width; ++column) {
      const std::size_t pixel = static_cast<std::size_t>(row) * lens.width + column;
      const double depth_m = depths_m[pixel];
      if (depth_m == 0 || depth_m > deepest_m || frame.labels[pixel] == sensors::Label::kVehicle) continue;
      const double depth_error = sigmas_px[pixel] * depth_m / depth_at_one_px_m;
      if (depth_error > kMostDepthError) continue;
      if (depth_m < kNearShareOfDepth * deepest_m && (row % 2 == 1 || column % 2 == 1)) continue;
      const Vec3 ray_m = to_world * lens.point_C_m(column, row, depth_m);
      const double range_m = ray_m.norm();
      if (range_m > reach_m) continue;
      sighting.points.push_back(
          {frame.pose.position_m + ray_m, depth_error * std::max(std::abs(ray_m.z()), 0.2 * range_m)});
      if (row % kPixelsPerClearRay == 0 && column % kPixelsPerClearRay == 0) {
        add_clear_ray(sighting, frame.pose.position_m, ray_m / range_m, range_m, reach_m);
      }
    }
  }
  return sighting;
}

}  // namespace hadley::autonomy
