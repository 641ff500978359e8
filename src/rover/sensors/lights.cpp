#include "sensors/lights.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

namespace hadley::sensors {
namespace {

// A boulder's shadow is this long under a polar Sun.
constexpr double kNearShadowsTo_m = 256;
// One sample of the far shadow serves a square of 2^level metres, which is at most a 16th as wide as it is far away.
constexpr int kFinestSquareLevel = 2, kSquareLevelsBelowDistance = 4;
constexpr double kFarShadowsFromSquares = 4;
constexpr unsigned kSquaresKept = 4096;
constexpr float kLampRadius_m = 0.05F;

struct Square {
  std::uint64_t light = 0;
  Vec2 centre_m = Vec2::Zero();  // which also tells its level
  light::FarShadow shadow;
};

}  // namespace

SkyLight::SkyLight(const Plan& plan, const sky::Disc& disc, double lux, const Vec2& eye_m)
    : relief_(plan.lighting->relief()), disc_(disc), known_m_(light::known_area_m(*plan.terrain)) {
  static std::atomic<std::uint64_t> made = 0;
  serial_ = ++made;
  const sky::Disc seen = relief_.seen_from(disc, eye_m);
  const Vec2 towards = core::direction_of(seen.heading_rad()), tilt = core::direction_of(seen.elevation_rad());
  light_ = {.strength = static_cast<float>(lux),
            .direction = seen.direction.cast<float>(),
            .up = Vec3(-tilt.y() * towards.x(), -tilt.y() * towards.y(), tilt.x()).cast<float>(),
            .radius_rad = static_cast<float>(seen.radius_rad)};
  rise_ = seen.elevation_rad() * towards;
}

// Invented ground casts no shadow on the known.
float SkyLight::near_reach_m(const Vec2& place_m, float distance_m) const {
  double reach_m = std::max(kNearShadowsTo_m, 0.5 * distance_m);
  for (int axis = 0; axis < 2 && known_m_.contains(place_m); ++axis) {
    const double along = light_.direction[axis];
    const double room_m = along > 0 ? known_m_.max()[axis] - place_m[axis] : place_m[axis] - known_m_.min()[axis];
    if (room_m < reach_m * std::abs(along)) reach_m = room_m / std::abs(along);
  }
  return static_cast<float>(reach_m);
}

float SkyLight::far_share(const Vec3& point_m, float distance_m) const {
  const auto levels = static_cast<int>(std::bit_width(static_cast<unsigned>(distance_m)));
  const int level = std::max(kFinestSquareLevel, levels - 1 - kSquareLevelsBelowDistance);
  const double side_m = 1 << level;
  const int column = terrain::floor_to_int(point_m.x() / side_m), row = terrain::floor_to_int(point_m.y() / side_m);
  const Vec2 centre_m = side_m * Vec2(column + 0.5, row + 0.5);
  // Each thread keeps its own, since a lock would cost more than finding some of them twice.
  static thread_local std::vector<Square> squares(kSquaresKept);
  Square& square = squares[static_cast<unsigned>(column + 67 * row + 1021 * level + 2039 * serial_) % kSquaresKept];
  if (square.light != serial_ || square.centre_m != centre_m) {
    const double from_m = std::max(light::kFarShadowsFrom_m, kFarShadowsFromSquares * side_m);
    const Vec3 ground_m(centre_m.x(), centre_m.y(), relief_.ground_m(centre_m));
    square = {serial_, centre_m, far_shadow(relief_, disc_, ground_m, from_m)};
  }
  // Along the light, from the point to abreast of the sample.
  return static_cast<float>(square.shadow.share_at(point_m.z() + rise_.dot(centre_m - point_m.head<2>())));
}

// The phase law is a Lambert sphere's.
double earthshine_lux(const sky::Disc& sun, const sky::Disc& earth) {
  const double phase_rad = std::acos(core::clamp_size(-sun.direction.dot(earth.direction), 1));
  const double lit = (std::sin(phase_rad) + (core::kPi - phase_rad) * std::cos(phase_rad)) / core::kPi;
  return kLumensPerWatt * sky::irradiance_w_m2(sun) * kEarthAlbedo * core::square(earth.radius_rad) * lit;
}

std::vector<Light> lamps_of(const Plan& plan, const Scene& scene, std::span<const Posture> postures, std::size_t most) {
  // The integral of the beam's shape.
  constexpr double kHalf = Light::kBeamHalfHeight;
  const double beam_sr = 2 * core::kPi * kHalf * (std::hypot(1, kHalf) - kHalf);
  std::vector<Light> lamps;
  for (const Posture& posture : postures) {
    if (!posture.headlights) continue;
    const Carrier& vehicle = plan.vehicles[posture.vehicle];
    const std::vector<core::Pose> links = posture.link_poses(vehicle.links);
    for (const Mount& mount : vehicle.lamps) {
      const core::Pose pose = links[mount.link] * mount.pose;
      const Vec3f place_m = (pose.position_m - scene.anchor_m()).cast<float>();
      lamps.push_back({.is_lamp = true,
                       .strength = static_cast<float>(plan.settings.lamps.lumens / std::ssize(vehicle.lamps) / beam_sr),
                       .direction = (pose.orientation * Vec3::UnitX()).cast<float>(),
                       .up = (pose.orientation * Vec3::UnitZ()).cast<float>(),
                       .place_m = place_m,
                       .radius_rad = kLampRadius_m / std::max(1.0F, place_m.norm())});
    }
  }
  std::ranges::stable_sort(lamps, {}, [](const Light& lamp) { return lamp.place_m.norm(); });
  lamps.resize(std::min(lamps.size(), most));
  return lamps;
}

}  // namespace hadley::sensors
