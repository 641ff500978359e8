#include "ros/laser_scanner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "terrain/ground.hpp"
#include "terrain/rocks.hpp"

namespace hadley::ros {
namespace {

using sensors::Label;

// REP 117: nothing within range; too close to measure; no reading.
constexpr float kClear = std::numeric_limits<float>::infinity(), kTooClose = -kClear;
constexpr float kUnseen = std::numeric_limits<float>::quiet_NaN();

// Further out, the rings lie too far apart to show a rock or a slope.
constexpr double kNearestObstacle_m = 0.05, kFurthestObstacle_m = 30;
constexpr int kMostBearings = 720;
constexpr double kSearchMargin_m = 8;

// slam_toolbox drops any scan whose angles do not give its number of ranges.
msg::LaserScan blank_scan(const char* frame, double first_rad, double step_rad, int count, double duration_s) {
  return {.header = {.frame_id = frame},
          .angle_min = static_cast<float>(first_rad),
          .angle_max = static_cast<float>(first_rad + (count - 1) * step_rad),
          .angle_increment = static_cast<float>(step_rad),
          .scan_time = static_cast<float>(duration_s),
          .ranges = std::vector(count, kUnseen)};
}

}  // namespace

msg::LaserScan LaserScanner::scan_of(const sensors::Scan& turn) {
  const auto& beams = plan_.lidar.beams;
  const bool planar = beams.size() == 1 && std::abs(beams.front().elevation_rad) < core::radians(0.01);
  return planar ? own_ranges(turn) : obstacles(turn);
}

msg::LaserScan LaserScanner::own_ranges(const sensors::Scan& turn) const {
  const sensors::LidarModel& model = plan_.lidar;
  const int firings = turn.firings();
  const double step_rad = 2 * core::kPi / firings;
  // In steps anticlockwise from ahead, which is against the way that it turns.
  const auto first = static_cast<int>(std::ceil(model.from_rad / step_rad - 1e-6));
  const int count = std::clamp(static_cast<int>(std::floor(model.to_rad / step_rad + 1e-6)) - first + 1, 1, firings);
  const double offset_rad = model.beams.front().azimuth_offset_rad;
  msg::LaserScan scan = blank_scan("lidar", first * step_rad - offset_rad, step_rad, count, turn.duration_s);
  scan.range_min = static_cast<float>(model.min_range_m);
  scan.range_max = static_cast<float>(model.max_range_m);
  for (int i = 0; i < count; ++i) {
    const sensors::Ray& ray = turn.ray((firings - (first + i) % firings) % firings, 0);
    scan.ranges[i] = ray.returned()                 ? std::clamp(ray.range_m, scan.range_min, scan.range_max)
                     : ray.label == Label::kNothing ? kClear
                                                    : kTooClose;
    scan.intensities.push_back(ray.intensity);
  }
  return scan;
}

// Every return is placed as seen at the turn's end, so the rover's motion does not distort the scan.
msg::LaserScan LaserScanner::obstacles(const sensors::Scan& turn) {
  // Two firings or more for each bearing, so that none is left out.
  const int count = std::min(kMostBearings, turn.firings() / 2);
  const double step_rad = 2 * core::kPi / count;
  msg::LaserScan scan = blank_scan("scan", -core::kPi, step_rad, count, turn.duration_s);
  scan.range_min = kNearestObstacle_m;
  scan.range_max = static_cast<float>(std::min(kFurthestObstacle_m, plan_.lidar.max_range_m));
  const core::Pose frame = turn.vehicle_pose * rules_.frame;
  const Mat3 to_frame = frame.orientation.conjugate().toRotationMatrix();
  find_high_rocks(frame.position_m.head<2>());
  bearings_.resize(count);
  for (std::vector<Return>& returns : bearings_) returns.clear();

  for (int firing = 0; firing < turn.firings(); ++firing) {
    for (int beam = 0; beam < turn.beams; ++beam) {
      const sensors::Ray& ray = turn.ray(firing, beam);
      const Vec3 point_m = turn.point_W_m(firing, beam);
      const bool own =
          ray.label == Label::kVehicle && (point_m - turn.vehicle_pose.position_m).norm() < rules_.own_reach_m;
      if (ray.returned() ? own : ray.label != Label::kNothing) continue;
      const Vec3 way = to_frame * (ray.returned() ? Vec3(point_m - frame.position_m) : ray.direction_W.cast<double>());
      const auto bearing = std::lround((std::atan2(way.y(), way.x()) + core::kPi) / step_rad) % count;
      float& nearest_m = scan.ranges[bearing];
      if (std::isnan(nearest_m)) nearest_m = kClear;
      const auto range_m = static_cast<float>(way.head<2>().norm());
      if (!ray.returned() || range_m < scan.range_min || range_m >= std::min(nearest_m, scan.range_max)) continue;
      if (ray.label == Label::kVehicle || (ray.label == Label::kRock && on_high_rock(point_m.head<2>()))) {
        nearest_m = range_m;
      } else {
        bearings_[bearing].push_back({range_m, static_cast<float>(point_m.z() - frame.position_m.z())});
      }
    }
  }
  for (int bearing = 0; bearing < count; ++bearing) {
    const float steep_m = range_of_steep_ground(bearings_[bearing]);
    if (steep_m < scan.ranges[bearing]) scan.ranges[bearing] = steep_m;
  }
  return scan;
}

void LaserScanner::find_high_rocks(const Vec2& centre_m) {
  const double reach_m = kFurthestObstacle_m + terrain::kRockOverhang_m;
  if (searched_m_.contains(core::box_around(centre_m, reach_m))) return;
  searched_m_ = core::box_around(centre_m, reach_m + kSearchMargin_m);
  high_rocks_m_.clear();
  for (const terrain::Rock& rock : plan_.terrain->rocks_in_plan(searched_m_, rules_.step_m / 2)) {
    if (rock.height_m <= rules_.step_m) continue;
    high_rocks_m_.push_back(core::box_around(rock.centre_m.head<2>(), rock.half_size_m.head<2>().norm()));
  }
}

bool LaserScanner::on_high_rock(const Vec2& place_m) const {
  return std::ranges::any_of(high_rocks_m_, [&](const Box2& rock_m) { return rock_m.contains(place_m); });
}

// Of the first return on ground that rises too steeply, and by more than a step.
float LaserScanner::range_of_steep_ground(std::vector<Return>& returns) const {
  std::ranges::sort(returns, {}, &Return::range_m);
  const double most_grade = std::tan(rules_.slope_rad);
  for (std::size_t foot = 0, i = 1; i < returns.size(); ++i) {
    const double rise_m = returns[i].height_m - returns[foot].height_m;
    if (rise_m <= most_grade * (returns[i].range_m - returns[foot].range_m)) {
      foot = i;
    } else if (rise_m > rules_.step_m) {
      return returns[foot + 1].range_m;
    }
  }
  return kClear;
}

}  // namespace hadley::ros
