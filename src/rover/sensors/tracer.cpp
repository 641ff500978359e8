#include "sensors/tracer.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace hadley::sensors {
namespace {

constexpr float kLensClearance_m = 0.02F, kLampClearance_m = 0.12F, kLampShadowsTo_m = 100;
// A lamp casts no shadow where it gives less than this share of what the Sun does.
constexpr float kUnseenShare = 0.01F;
// Of stone's brightness, the share that is Lambert's; the rest is the dust on it.
constexpr float kLambertShareOfStone = 0.55F;

// The penumbra has 2^3 steps.
constexpr int kHalvings = 3;

}  // namespace

void Tracer::trace(const Outlook& outlook) {
  outlook_ = &outlook;
  doubtful_.resize(samples.count);
  std::iota(doubtful_.begin(), doubtful_.end(), 0);
  find_all(doubtful_);
}

void Tracer::find_all(std::span<const std::uint16_t> chosen) {
  find_surfaces(chosen);
  for (int light = 0; light < std::ssize(outlook_->shader.lights); ++light) find_shares(light, chosen);
}

void Tracer::find_glare(Outlook& outlook) {
  outlook_ = &outlook;
  samples.distance_m[0] = 0;
  things[0] = kRover;
  for (int i = 0; i < std::ssize(outlook.shader.lights); ++i) {
    Light& light = outlook.shader.lights[i];
    const Vec3f towards = light.is_lamp ? (light.place_m - outlook.shader.eye_m).normalized() : light.direction;
    for (int axis = 0; axis < 3; ++axis) samples.normal[axis][0] = towards[axis];
    find_shares(i, std::array<std::uint16_t, 1>{0});
    light.share_at_eye = samples.shares[i][0];
  }
}

void Tracer::find_surfaces(std::span<const std::uint16_t> chosen) {
  const Scene& scene = *outlook_->scene;
  const Vec3f& eye_m = outlook_->shader.eye_m;
  const auto far_m = static_cast<float>(scene.reach_m());
  Tracks tracks = scene.tracks();
  Packet rays;
  for (std::size_t first = 0; first < chosen.size(); first += Packet::kLanes) {
    const auto lanes = static_cast<int>(std::min<std::size_t>(Packet::kLanes, chosen.size() - first));
    rays.active = {};
    for (int lane = 0; lane < lanes; ++lane) {
      rays.aim(lane, eye_m, samples.direction_of(chosen[first + lane]), kLensClearance_m, far_m, 1);
    }
    scene.cast(rays);
    for (int lane = 0; lane < lanes; ++lane) {
      const int i = chosen[first + lane];
      const Hit hit = scene.hit_of(rays, lane, far_m);
      const Vec3f direction = rays.direction(lane);
      const Look look = scene.look_of(hit, eye_m + hit.distance_m * direction, direction,
                                      hit.distance_m * outlook_->shader.spacing_rad, tracks);
      things[i] = look.thing;
      tints[i] = look.tint;
      plain_[i] = look.thing == kSky || (look.thing == kSoil && !look.tracked);
      for (int axis = 0; axis < 3; ++axis) samples.normal[axis][i] = look.normal[axis];
      samples.distance_m[i] = hit.distance_m;
      samples.albedo[i] = look.albedo;
      samples.roughness[i] = look.roughness;
      samples.lambert[i] = hit.label == Label::kVehicle ? 1 : kLambertShareOfStone * look.bare;
    }
  }
}

// `aim(sample, point_m)` gives a direction and a reach, and `found(sample, clear)` gets the result.
void Tracer::cast_shadows(std::span<const std::uint16_t> chosen, const auto& aim, const auto& found) const {
  const Scene& scene = *outlook_->scene;
  const Tracks tracks = scene.tracks();
  Packet rays;
  for (std::size_t first = 0; first < chosen.size(); first += Packet::kLanes) {
    const auto lanes = static_cast<int>(std::min<std::size_t>(Packet::kLanes, chosen.size() - first));
    rays.active = {};
    for (int lane = 0; lane < lanes; ++lane) {
      const int i = chosen[first + lane];
      // Off the surface by more than its flat faces depart from its smooth normals.
      const Vec3f from_m =
          scene.out_of_rut(point_m(i)) + (1.5e-3F + 1e-4F * samples.distance_m[i]) * samples.normal_of(i);
      const auto [direction, reach_m] = aim(i, from_m);
      const Vec2 place_m = scene.anchor_m().head<2>() + from_m.head<2>().cast<double>();
      if (things[i] != kSoil || !tracks.shades(place_m, direction)) rays.aim(lane, from_m, direction, 0, reach_m, 1);
    }
    const std::array<bool, Packet::kLanes> clear = scene.reach_light(rays);
    for (int lane = 0; lane < lanes; ++lane) found(chosen[first + lane], clear[lane]);
  }
}

void Tracer::find_shares(int light, std::span<const std::uint16_t> chosen) {
  const Light& lamp = outlook_->shader.lights[light];
  if (!lamp.is_lamp) return find_sky_shares(light, chosen);
  Samples::Column& shares = samples.shares[light];
  open_.clear();
  for (const int i : chosen) {
    const Vec3f way_m = lamp.place_m - point_m(i);
    const bool lit = things[i] != kSky && way_m.dot(lamp.direction) < 0 && way_m.dot(samples.normal_of(i)) > 0;
    shares[i] = lit ? 1 : 0;
    const float sunlight_lux = samples.shares[0][i] * outlook_->shader.lights[0].strength;
    const bool outshone = lamp.strength < kUnseenShare * sunlight_lux * way_m.squaredNorm();
    if (lit && !outshone && way_m.norm() < kLampShadowsTo_m) open_.push_back(i);
  }
  const auto aim = [&](int /*sample*/, const Vec3f& from_m) {
    const Vec3f way_m = lamp.place_m - from_m;
    return std::pair(way_m.normalized(), std::max(0.0F, way_m.norm() - kLampClearance_m));
  };
  cast_shadows(open_, aim, [&](int i, bool clear) { shares[i] = clear ? 1 : 0; });
}

// What hides a disc nearly always stands up from below. So the disc is all in view if its foot is, and not at all if
// its top is not. In between, the edge is found by halving.
void Tracer::find_sky_shares(int light, std::span<const std::uint16_t> chosen) {
  const SkyLight& source = *outlook_->sky[light];
  const Light& disc = source.light();
  Samples::Column& shares = samples.shares[light];
  open_.clear();
  for (const int i : chosen) {
    shares[i] = 0;
    if (things[i] == kSky || samples.normal_of(i).dot(disc.direction) <= 0) continue;
    const Vec3 on_map_m = outlook_->scene->on_map_m(point_m(i));
    shares[i] = source.far_share(on_map_m, samples.distance_m[i]);
    if (shares[i] == 0) continue;
    reach_m_[i] = source.near_reach_m(on_map_m.head<2>(), samples.distance_m[i]);
    limb_[i] = -1;
    open_.push_back(i);
  }

  const Vec3f centre = disc.direction + outlook_->aside * disc.radius_rad * disc.up.cross(disc.direction);
  const auto cast = [&](const auto& stays_open) {
    still_open_.clear();
    const auto aim = [&](int i, const Vec3f& /*from_m*/) {
      return std::pair(Vec3f(centre + limb_[i] * disc.radius_rad * disc.up), reach_m_[i]);
    };
    cast_shadows(open_, aim, [&](int i, bool clear) {
      if (stays_open(i, clear)) still_open_.push_back(i);
    });
    open_.swap(still_open_);
  };
  cast([&](int i, bool clear) {
    limb_[i] = 1;
    return !clear;
  });
  cast([&](int i, bool clear) {
    limb_[i] = 0;
    if (!clear) shares[i] = 0;
    return clear;
  });
  for (int halving = 1; halving <= kHalvings; ++halving) {
    cast([&](int i, bool clear) {
      limb_[i] += std::ldexp(clear ? -1.0F : 1.0F, -halving);
      return true;
    });
  }
  for (const int i : open_) shares[i] = std::min(shares[i], static_cast<float>(sky::share_above(-limb_[i])));
}

}  // namespace hadley::sensors
