#include "sensors/scene.hpp"

#include <algorithm>
#include <string>

#include "vehicle/shape_mesh.hpp"

namespace hadley::sensors {
namespace {

// The rover moves during a frame, and its sensors stand away from its centre.
constexpr double kDetailMargin_m = 2;
constexpr std::size_t kFewestTilesKept = 200;
constexpr float kStepOff_m = 1e-3F;
constexpr double kClearOfGround_m = 5e-3;
constexpr int kMostRutCells = 2000, kMostRutsCrossed = 8;

// The soil is a little red, and stone less so. A wheel presses the soil smooth, and turns up darker soil.
const Vec3f kSoilTint(1.08F, 0.99F, 0.88F), kStoneTint(1.03F, 1, 0.95F);
constexpr float kStoneRoughness = 1.4F, kRutSmoothing = 0.45F, kRutDarkening = 0.18F;

// Of an sRGB colour.
Vec3f linear_colour(const std::string& colour) {
  if (colour.size() != 7) return Vec3f::Constant(0.5F);
  const auto linear = [&](int at) { return std::pow(std::stoi(colour.substr(at, 2), nullptr, 16) / 255.0, 2.2); };
  return Vec3(linear(1), linear(3), linear(5)).cast<float>();
}

Vec3f normal_of(const Eigen::Vector2f& slope) { return Vec3f(-slope.x(), -slope.y(), 1).normalized(); }

}  // namespace

Scene::Scene(const Plan& plan, Threads threads, Viewer viewer)
    : plan_(plan),
      viewer_(viewer),
      albedo_(static_cast<float>(plan.settings.albedo)),
      device_(new_device(threads)),
      bend_per_m_(0.5 / plan.terrain->placement().radius_m) {
  for (const Carrier& vehicle : plan.vehicles) {
    std::vector<Body>& bodies = bodies_.emplace_back();
    for (const multibody::Link& link : vehicle.links) {
      Body& body = bodies.emplace_back(new_scene(device_.get()));
      for (const multibody::Shape& shape : link.shapes) {
        const mesh::Mesh mesh = shape.visible ? vehicle::mesh_of(shape) : mesh::Mesh{};
        if (mesh.faces.empty()) continue;
        attach(device_.get(), body.scene.get(), mesh);
        const Vec3f colour = linear_colour(shape.colour);
        const float albedo = colour.dot(Vec3f(0.21F, 0.72F, 0.07F));
        body.paints.push_back({albedo, colour / std::max(albedo, 1e-6F)});
      }
      rtcCommitScene(body.scene.get());
    }
  }
}

Scene::Transform Scene::transform_of(const core::Pose& pose) const {
  Transform transform;
  transform << pose.orientation.toRotationMatrix().cast<float>(), (pose.position_m - anchor_m_).cast<float>();
  return transform;
}

// A far tile curves away from its own origin. Tilted and lowered, it curves away from the anchor.
Scene::Transform Scene::transform_of(const GroundTile& tile) const {
  Transform transform = transform_of(core::Pose{tile.origin_m()});
  const Vec2 away_m = (tile.origin_m() - anchor_m_).head<2>();
  transform.block<1, 2>(2, 0) = (-2 * tile.bend_per_m() * away_m).cast<float>();
  transform(2, 3) -= static_cast<float>(tile.bend_per_m() * away_m.squaredNorm());
  return transform;
}

void Scene::place(RTCScene part, std::span<const Transform> steps, const Instance& instance) {
  RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE);
  rtcSetGeometryInstancedScene(geometry, part);
  rtcSetGeometryTimeStepCount(geometry, steps.size());
  for (unsigned step = 0; step < steps.size(); ++step) {
    rtcSetGeometryTransform(geometry, step, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, steps[step].data());
  }
  attach(scene_.get(), geometry);
  instances_.push_back(instance);
}

void Scene::build(const Vec3& focus_m, double reach_m, std::span<const Motion> motions, const RutCopy* ruts,
                  realtime::ThreadPool* pool) {
  ++builds_;
  anchor_m_ = focus_m.array().round();
  ruts_ = ruts;
  reach_m_ = reach_m;
  scene_ = new_scene(device_.get());
  instances_.clear();
  fine_tiles_.clear();
  const std::vector<TileKey> keys =
      tiles_round(focus_m.head<2>(), plan_.settings.lidar.detail_m + kDetailMargin_m, reach_m, pebbles_to_m_);
  make_tiles(keys, pool);
  for (const TileKey key : keys) {
    auto& [tile, used] = tiles_.at(key);
    used = builds_;
    if (key.fine) fine_tiles_[{key.column, key.row}] = &tile;
    place(tile.scene(), std::array{transform_of(tile)}, {.tile = &tile});
  }
  for (std::size_t vehicle = 0; vehicle < motions.size(); ++vehicle) {
    for (std::size_t link = 0; link < bodies_[vehicle].size() && !motions[vehicle].empty(); ++link) {
      const Body& body = bodies_[vehicle][link];
      if (body.paints.empty()) continue;
      std::vector<Transform> steps;
      for (const std::vector<core::Pose>& poses : motions[vehicle]) steps.push_back(transform_of(poses[link]));
      place(body.scene.get(), steps, {nullptr, &body, steps.back().leftCols<3>()});
    }
  }
  rtcCommitScene(scene_.get());
  require_no_error(device_.get());

  // Enough are kept for every vehicle, and for one that goes to and fro.
  const std::size_t most = keys.size() * (2 * plan_.vehicles.size() + 1) / 2;
  while (tiles_.size() > std::max(most, kFewestTilesKept)) {
    const auto oldest = std::ranges::min_element(tiles_, {}, [](const auto& entry) { return entry.second.used; });
    tiles_.erase(oldest);
  }
}

void Scene::make_tiles(std::vector<TileKey> keys, realtime::ThreadPool* pool) {
  std::erase_if(keys, [&](const TileKey& key) { return tiles_.contains(key); });
  std::vector<std::optional<GroundTile>> made(keys.size());
  const auto make = [&](int i) { made[i].emplace(device_.get(), plan_, keys[i], bend_per_m_, viewer_); };
  if (pool != nullptr) pool->for_each(static_cast<int>(keys.size()), make);
  for (int i = 0; i < std::ssize(keys); ++i) {
    if (pool == nullptr) make(i);
    tiles_.emplace(keys[i], std::move(*made[i]));
  }
}

const GroundTile* Scene::fine_tile_at(const Vec2& place_m) const {
  const Eigen::Vector2i tile = (place_m / terrain::kTileSize_m).array().floor().cast<int>();
  const auto found = fine_tiles_.find({tile.x(), tile.y()});
  return found != fine_tiles_.end() ? found->second : nullptr;
}

// Ruts only lower the ground, so Embree holds it untouched and its tiles never change. A ray that lands on a rut goes
// on from there, and may still meet a wheel or a rock that stands in it.
Hit Scene::follow_ruts(const Packet& packet, int lane, Hit hit, float far_m) const {
  const Vec3f from_m = packet.from_m(lane), direction = packet.direction(lane);
  for (int crossed = 0; crossed < kMostRutsCrossed; ++crossed) {
    if (!in_rut(hit, from_m + hit.distance_m * direction)) break;
    const RutExit exit = cross_rut(from_m, direction, hit.distance_m);
    const bool stopped = exit.hit.label != Label::kNothing;
    Packet onward;
    const auto cast_between = [&](float start_m, float end_m) {
      onward.aim(0, from_m, direction, start_m, std::min(end_m, far_m), packet.rays.ray.time[lane]);
      cast(onward);
      return onward.rays.hit.geomID[0] == RTC_INVALID_GEOMETRY_ID ? Hit{} : surface_of(onward, 0);
    };
    Hit within = cast_between(hit.distance_m + kStepOff_m, exit.distance_m);
    if (within.label == Label::kRock || within.label == Label::kVehicle) return within;
    if (stopped) return exit.distance_m <= far_m ? exit.hit : Hit{};
    hit = cast_between(exit.distance_m, far_m);
  }
  return hit;
}

// Walks the ruts' cells, each of which is the ground lowered by one depth.
Scene::RutExit Scene::cross_rut(const Vec3f& from_m, const Vec3f& direction, float start_m) const {
  const Vec3 origin_m = anchor_m_ + from_m.cast<double>(), along = direction.cast<double>();
  const double cell_m = ruts_->cell_m();
  const GroundTile* tile = nullptr;
  const auto above_ground_m = [&](double distance_m) {
    const Vec3 point_m = origin_m + distance_m * along;
    tile = fine_tile_at(point_m.head<2>());
    return tile == nullptr ? 0 : point_m.z() - tile->height_m(point_m.head<2>());
  };
  const auto stop = [&](double distance_m, const Vec3f& normal) {
    const auto at_m = static_cast<float>(distance_m);
    return RutExit{{Label::kGround, at_m, normal, albedo_, tile, true}, at_m};
  };
  const Vec2 sign(along.x() < 0 ? -1 : 1, along.y() < 0 ? -1 : 1);
  const Vec2 across_cell_m = cell_m * along.head<2>().cwiseAbs().cwiseMax(1e-9).cwiseInverse();
  const Vec2 start_cells = (origin_m + start_m * along).head<2>() / cell_m;
  Vec2 cell = start_cells.array().round();
  Vec2 borders_m = start_m + (0.5 + sign.array() * (cell - start_cells).array()) * across_cell_m.array();

  double enter_m = start_m, above_m = above_ground_m(enter_m);
  Vec3f wall = Vec3f::UnitZ();
  for (int step = 0; step < kMostRutCells && tile != nullptr; ++step) {
    const double depth_m = ruts_->depth_m(cell_m * cell);
    if (above_m + depth_m <= 0) return stop(enter_m, wall);
    const int axis = borders_m.x() < borders_m.y() ? 0 : 1;
    const double leave_m = std::min(borders_m[axis], enter_m + 2), last_above_m = above_ground_m(leave_m);
    if (tile != nullptr && last_above_m + depth_m <= 0) {
      const double distance_m = std::lerp(enter_m, leave_m, (above_m + depth_m) / (above_m - last_above_m));
      return stop(distance_m, Vec3f::UnitZ());
    }
    if (last_above_m > kClearOfGround_m) return {{}, static_cast<float>(leave_m)};
    enter_m = leave_m;
    above_m = last_above_m;
    cell[axis] += sign[axis];
    borders_m[axis] += across_cell_m[axis];
    wall = Vec3f::Unit(axis);
  }
  return stop(enter_m, wall);
}

Look Scene::look_of(const Hit& hit, const Vec3f& point_m, const Vec3f& direction, float width_m, Tracks& tracks) const {
  if (hit.label == Label::kNothing) return {kSky, &kSoilTint};
  if (hit.tile == nullptr) {
    const Vec3f normal = hit.normal.normalized() * (hit.normal.dot(direction) > 0 ? -1 : 1);
    return hit.label == Label::kVehicle ? Look{kRover + 2 * hit.part, hit.tint, normal, hit.albedo}
                                        : Look{kSoil, &kSoilTint, normal, hit.albedo};
  }
  const Vec2 place_m = anchor_m_.head<2>() + point_m.head<2>().cast<double>();
  const GroundTile::Soil soil = hit.tile->soil_at(place_m);
  const float albedo = hit.albedo * soil.albedo;
  if (hit.part < 0) {
    const Tracks::Print print = hit.tile->fine() ? tracks.print_at(place_m, width_m) : Tracks::Print{};
    return {kSoil,
            &kSoilTint,
            normal_of(soil.slope + print.slope),
            albedo * (1 - kRutDarkening * print.share),
            soil.roughness * (1 - kRutSmoothing * print.share),
            0,
            hit.rutted || print.share > 0};
  }
  const Stones& stones = *hit.tile->stones();
  const auto [normal, bare] = stones.at(hit.part, hit.u, hit.v);
  const std::uint32_t rock = stones.rock_at(hit.part, hit.v);
  return {rock != 0 ? rock : kPebble,
          bare > 0.5F ? &kStoneTint : &kSoilTint,
          normal,
          albedo * (1 + bare * (stones.albedo(hit.part) - 1)),
          soil.roughness + bare * (kStoneRoughness - soil.roughness),
          bare};
}

Vec3f Scene::out_of_rut(const Vec3f& point_m) const {
  const Vec3 at_m = anchor_m_ + point_m.cast<double>();
  const GroundTile* tile = ruts_ != nullptr && ruts_->may_hold(at_m.head<2>()) ? fine_tile_at(at_m.head<2>()) : nullptr;
  if (tile == nullptr) return point_m;
  return point_m + static_cast<float>(std::max(0.0, tile->height_m(at_m.head<2>()) - at_m.z())) * Vec3f::UnitZ();
}

std::array<bool, Packet::kLanes> Scene::reach_light(Packet& packet) const {
  const auto reaches_m = std::to_array(packet.rays.ray.tfar);
  occlude(scene_.get(), packet);
  std::array<bool, Packet::kLanes> lit{};
  for (int lane = 0; lane < Packet::kLanes; ++lane) {
    if (packet.active[lane] == 0) continue;
    lit[lane] = packet.rays.ray.tfar[lane] > 0;
    if (lit[lane] || !in_rut(packet.from_m(lane))) continue;
    // Embree still holds the pebbles that a wheel has pressed in.
    Packet again;
    again.aim(0, packet.from_m(lane), packet.direction(lane), 0, reaches_m[lane], 1);
    cast(again);
    lit[lane] = hit_of(again, 0, reaches_m[lane]).label == Label::kNothing;
  }
  return lit;
}

}  // namespace hadley::sensors
