#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "realtime/thread_pool.hpp"
#include "sensors/frames.hpp"
#include "sensors/ground_tile.hpp"
#include "sensors/plan.hpp"
#include "sensors/tracks.hpp"

namespace hadley::sensors {

// A vehicle's links in the world, at even steps of time through a frame: [step][link].
using Motion = std::vector<std::vector<core::Pose>>;

struct Hit {
  Label label = Label::kNothing;
  float distance_m = 0;
  Vec3f normal = Vec3f::UnitZ();  // of the face, to either side, and of any length
  float albedo = 0;
  const GroundTile* tile = nullptr;  // unless a vehicle was met
  bool rutted = false;
  int part = -1;  // one of the tile's Stones, and where on it; or a number for a vehicle's shape
  float u = 0, v = 0;
  const Vec3f* tint = nullptr;  // of a vehicle's paint
};

// What a camera's ray met: a rock's tag, which is odd, or else one of these. A fillet counts as a pebble. The shapes
// of rovers have the even numbers from kRover on.
using Thing = std::uint32_t;
inline constexpr Thing kSky = 0, kEarth = 2, kSoil = 4, kPebble = 6, kRover = 8;

inline Label label_of(Thing thing) {
  if (thing % 2 == 1) return Label::kRock;
  return thing < kSoil ? Label::kNothing : thing < kRover ? Label::kGround : Label::kVehicle;
}

// A point as a camera sees it.
struct Look {
  Thing thing = kSky;
  const Vec3f* tint = nullptr;    // red, green and blue, as multiples of the luminance
  Vec3f normal = Vec3f::UnitZ();  // smooth, of unit length, and out of the surface
  float albedo = 0, roughness = 0;
  float bare = 0;        // 1 for stone, and 0 for soil
  bool tracked = false;  // by a wheel
};

// All that rays can meet: ground, ruts, rocks and vehicles. Rays start from places relative to `anchor_m`, have unit
// directions, and have times from 0 to 1 through the motions.
class Scene {
 public:
  Scene(const Plan& plan, Threads threads, Viewer viewer = Viewer::kLidar);

  // What rays then meet depends on these arguments alone; earlier calls only leave tiles to reuse. A `pool` shares the
  // making of new ones.
  void build(const Vec3& focus_m, double reach_m, std::span<const Motion> motions, const RutCopy* ruts = nullptr,
             realtime::ThreadPool* pool = nullptr);
  // For the builds that follow, in a camera's scene.
  void show_pebbles_to(double reach_m) { pebbles_to_m_ = reach_m; }
  const Vec3& anchor_m() const { return anchor_m_; }
  double reach_m() const { return reach_m_; }
  // Where a ray's point lies on the map, whose ground does not curve away.
  Vec3 on_map_m(const Vec3f& point_m) const {
    return anchor_m_ + point_m.cast<double>() + bend_per_m_ * point_m.head<2>().squaredNorm() * Vec3::UnitZ();
  }

  // Embree alone.
  void cast(Packet& packet) const { intersect(scene_.get(), packet); }
  // What a ray of a cast packet met. `far_m` is as it was aimed.
  Hit hit_of(const Packet& packet, int lane, float far_m) const {
    if (packet.rays.hit.geomID[lane] == RTC_INVALID_GEOMETRY_ID) return {};
    const Hit hit = surface_of(packet, lane);
    const bool rutted = in_rut(hit, packet.from_m(lane) + hit.distance_m * packet.direction(lane));
    return rutted ? follow_ruts(packet, lane, hit, far_m) : hit;
  }

  // In a camera's scene, for a sample that is `width_m` wide there.
  Look look_of(const Hit& hit, const Vec3f& point_m, const Vec3f& direction, float width_m, Tracks& tracks) const;
  Tracks tracks() const { return Tracks(ruts_); }
  // Embree's ground has no ruts, so a ray to a light must start above it.
  Vec3f out_of_rut(const Vec3f& point_m) const;
  // For each ray, whether it meets nothing.
  std::array<bool, Packet::kLanes> reach_light(Packet& packet) const;

 private:
  // Assumed: to a lidar, stone is this much brighter than the soil.
  static constexpr float kRockAlbedo = 1.55F;

  struct Paint {
    float albedo;
    Vec3f tint;
  };
  struct Body {
    SceneHandle scene;
    std::vector<Paint> paints;  // of each shape
  };
  struct Instance {
    const GroundTile* tile = nullptr;
    const Body* body = nullptr;
    Eigen::Matrix3f rotation;  // of a body, at the end of its motion
  };
  struct CachedTile {
    GroundTile tile;
    std::int64_t used = 0;
  };
  // How a ray leaves the hollow of a rut: by meeting it, or else by rising above the untouched ground.
  struct RutExit {
    Hit hit;
    float distance_m = 0;
  };

  using Transform = Eigen::Matrix<float, 3, 4>;

  void make_tiles(std::vector<TileKey> keys, realtime::ThreadPool* pool);
  Transform transform_of(const core::Pose& pose) const;
  Transform transform_of(const GroundTile& tile) const;
  void place(RTCScene part, std::span<const Transform> steps, const Instance& instance);
  Hit surface_of(const Packet& packet, int lane) const {
    const RTCHit16& met = packet.rays.hit;
    const Instance& instance = instances_[met.instID[0][lane]];
    const float distance_m = packet.rays.ray.tfar[lane];
    const Vec3f normal(met.Ng_x[lane], met.Ng_y[lane], met.Ng_z[lane]);
    if (instance.body != nullptr) {
      const Paint& paint = instance.body->paints[met.geomID[lane]];
      Hit hit{Label::kVehicle, distance_m, instance.rotation * normal, paint.albedo};
      hit.tint = &paint.tint;
      hit.part = static_cast<int>(met.instID[0][lane] << 10U ^ met.geomID[lane]);
      return hit;
    }
    const GroundTile* tile = instance.tile;
    if (met.geomID[lane] == GroundTile::kGroundGeometry) return {Label::kGround, distance_m, normal, albedo_, tile};
    if (!tile->stones()) return {Label::kRock, distance_m, normal, kRockAlbedo * albedo_, tile};
    const Label label = tile->stones()->rock_at(met.primID[lane], met.v[lane]) != 0 ? Label::kRock : Label::kGround;
    return {label,       distance_m, normal, albedo_, tile, false, static_cast<int>(met.primID[lane]),
            met.u[lane], met.v[lane]};
  }
  Hit follow_ruts(const Packet& packet, int lane, Hit hit, float far_m) const;
  RutExit cross_rut(const Vec3f& from_m, const Vec3f& direction, float start_m) const;
  const GroundTile* fine_tile_at(const Vec2& place_m) const;
  bool in_rut(const Vec3f& point_m) const {
    const Vec2 place_m = anchor_m_.head<2>() + point_m.head<2>().cast<double>();
    return ruts_ != nullptr && ruts_->may_hold(place_m) && ruts_->depth_m(place_m) > 0;
  }
  bool in_rut(const Hit& hit, const Vec3f& point_m) const {
    return hit.label == Label::kGround && hit.tile != nullptr && hit.tile->fine() && in_rut(point_m);
  }

  const Plan& plan_;
  Viewer viewer_;
  float albedo_;  // of the ground
  DeviceHandle device_;
  std::vector<std::vector<Body>> bodies_;  // [vehicle][link]
  std::map<TileKey, CachedTile> tiles_;
  std::map<std::pair<int, int>, const GroundTile*> fine_tiles_;  // of this build
  std::int64_t builds_ = 0;
  const RutCopy* ruts_ = nullptr;

  double bend_per_m_;  // the planet falls away by this times the square of the distance
  Vec3 anchor_m_ = Vec3::Zero();
  double reach_m_ = 0, pebbles_to_m_ = 0;
  std::vector<Instance> instances_;
  SceneHandle scene_;
};

}  // namespace hadley::sensors
