#include "traverse/sight.hpp"

#include <algorithm>
#include <cmath>

namespace hadley::traverse {
namespace {

constexpr double kDippedFanReach_m = 5;  // where it meets level ground
constexpr double kRayStride_m = 0.25;

// A lobe is convex, so the ray is inside it from the last face that it enters by to the first that it leaves by.
double range_to_lobe_m(const terrain::RockLobe& lobe, const Vec3& from, const Vec3& per_m, double within_m) {
  double enters_m = 0, leaves_m = within_m;
  for (const auto& [a, b, c] : lobe.faces) {
    const Vec3& corner = lobe.vertices[a];
    const Vec3 outwards = (lobe.vertices[b] - corner).cross(lobe.vertices[c] - corner);
    const double above = outwards.dot(from - corner), rising = outwards.dot(per_m);
    if (rising < 0) enters_m = std::max(enters_m, -above / rising);
    if (rising > 0) leaves_m = std::min(leaves_m, -above / rising);
    if (enters_m > leaves_m || (rising == 0 && above > 0)) return within_m;
  }
  return enters_m;
}

double range_to_rock_m(const terrain::Rock& rock, const Vec3& from_m, const Vec3& direction, double within_m) {
  const Vec3 to_centre_m = rock.centre_m - from_m;
  const Vec3 miss_m = to_centre_m - std::clamp(to_centre_m.dot(direction), 0.0, within_m) * direction;
  if (miss_m.squaredNorm() > rock.half_size_m.squaredNorm()) return within_m;
  const Mat3 to_shape = rock.to_world().inverse();
  for (const terrain::RockLobe& lobe : terrain::rock_shapes()[rock.shape].lobes) {
    within_m = range_to_lobe_m(lobe, to_shape * -to_centre_m, to_shape * direction, within_m);
  }
  return within_m;
}

}  // namespace

int Sight::size_of(Observation observation) {
  if (observation == Observation::kRelief) return 2 * kGridNodes;
  return observation == Observation::kLidar ? 2 * kFanRays : 0;
}

void Sight::look(const Variant& variant, const core::Pose& pose) {
  variant_ = &variant;
  pose_ = pose;
  const Vec2 place_m = pose.position_m.head<2>(), heading = (pose.orientation * Vec3::UnitX()).head<2>().normalized();
  to_rover_ << heading.x(), heading.y(), -heading.y(), heading.x();
  rocks_.clear();
  if (!ground_.move_to(place_m)) return;
  ground_.visit_rocks([&](const terrain::Rock& rock) {
    if ((rock.centre_m.head<2>() - place_m).squaredNorm() < core::square(Pool::kSight_m)) rocks_.push_back(&rock);
  });
}

double Sight::hazard_gap_m() const {
  const Eigen::AlignedBox3d& bounds_m = variant_->model().bounds_m;
  const Box2 outline_m(bounds_m.min().head<2>(), bounds_m.max().head<2>());
  double gap_m = Pool::kSight_m;
  for (const terrain::Rock* rock : rocks_) {
    if (!variant_->is_hazard(*rock)) continue;
    gap_m = std::min(gap_m, outline_m.exteriorDistance(ahead_and_left_m(rock->centre_m.head<2>())) - rock->radius_m());
  }
  return gap_m;
}

void Sight::relief(std::span<float> values) const {
  const Vec2 rover_m = pose_.position_m.head<2>();
  const double under_rover_m = ground_.height_m(rover_m);
  const std::span<float> hazards = values.subspan(kGridNodes);
  std::ranges::fill(hazards, 0);
  // Its x is to the left, and its y ahead.
  const terrain::Grid grid{{-kGridCell_m * (kGridSide - 1) / 2, 0}, kGridCell_m, kGridSide, kGridSide};
  terrain::for_nodes_in(grid, area_of(grid), [&](const Vec2& node_m, std::size_t node) {
    values[node] =
        static_cast<float>(ground_.height_m(rover_m + to_rover_.transpose() * node_m.reverse()) - under_rover_m);
  });
  for (const terrain::Rock* rock : rocks_) {
    if (!variant_->is_hazard(*rock)) continue;
    const Vec2 centre_m = ahead_and_left_m(rock->centre_m.head<2>()).reverse();
    const Box2 near_m = core::box_around(centre_m, rock->radius_m() + kGridCell_m);
    terrain::for_nodes_in(grid, near_m, [&](const Vec2& node_m, std::size_t node) {
      const double cells = ((node_m - centre_m).norm() - rock->radius_m()) / kGridCell_m;
      hazards[node] = std::max(hazards[node], static_cast<float>(std::min(1 - cells, 1.0)));
    });
  }
}

double Sight::range_m(const Vec3& from_m, const Vec3& direction) const {
  double nearest_m = kRange_m;
  for (const terrain::Rock* rock : rocks_) nearest_m = range_to_rock_m(*rock, from_m, direction, nearest_m);
  const auto above_ground_m = [&](double along_m) {
    const Vec3 point_m = from_m + along_m * direction;
    return point_m.z() - ground_.height_m(point_m.head<2>());
  };
  double before_m = above_ground_m(0);
  if (before_m <= 0) return 0;
  for (int stride = 0; stride * kRayStride_m < nearest_m; ++stride) {
    const double after_m = above_ground_m((stride + 1) * kRayStride_m);
    if (after_m <= 0) return std::min(nearest_m, kRayStride_m * (stride + before_m / (before_m - after_m)));
    before_m = after_m;
  }
  return nearest_m;
}

void Sight::lidar(std::span<float> values) const {
  const vehicle::Rover& rover = variant_->model();
  const double floor_m = rover.bounds_m.min().z(), level_m = 1.5 * variant_->mobility.max_rock_m;
  const double eye_m = std::max(rover.eye_m.z() - floor_m, level_m);
  const Vec3 level_from_m = pose_ * Vec3(0, 0, floor_m + level_m), dipped_from_m = pose_ * Vec3(0, 0, floor_m + eye_m);
  for (int ray = 0; ray < kFanRays; ++ray) {
    const Vec2 bearing = core::direction_of(core::kPi * (ray / (kFanRays - 1.0) - 0.5));
    const Vec3 level(bearing.x(), bearing.y(), 0),
        dipped = (kDippedFanReach_m * level - eye_m * Vec3::UnitZ()).normalized();
    values[ray] = static_cast<float>(range_m(level_from_m, pose_.orientation * level));
    values[kFanRays + ray] = static_cast<float>(range_m(dipped_from_m, pose_.orientation * dipped));
  }
}

}  // namespace hadley::traverse
