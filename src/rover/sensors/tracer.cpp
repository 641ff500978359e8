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

// In a block, every 4th sample of a row is traced, staggered from row to row. The run between two is traced only if
// they differ, or those above and below it do. So nothing of more than 3 pixels is missed.
constexpr int kStride = 4;
// A wider run could hide a small rock.
constexpr float kWidestRun_m = 0.16F;
// How far from straight the ground along a run may be, as a share of its distance.
constexpr float kMostBend = 2e-3F;
constexpr float kLikeShares = 0.1F;
// The penumbra has 2^3 steps.
constexpr int kHalvings = 3;

// The second eye of a pair looks for what is nearer than the first saw, but no further than this.
constexpr float kNearerShare = 0.7F, kFurthestLookout_m = 6;
// Neighbours whose disparities differ by more are not on one surface.
constexpr float kMostDisparityStep_px = 0.6F;

}  // namespace

void Tracer::trace(const Outlook& outlook) {
  outlook_ = &outlook;
  doubtful_.resize(samples.count);
  std::iota(doubtful_.begin(), doubtful_.end(), 0);
  find_all(doubtful_);
}

void Tracer::trace_rows(const Outlook& outlook, int width) {
  outlook_ = &outlook;
  lay_out(width);
  find_surfaces(anchors_);
  fill_surfaces();
  for (int light = 0; light < std::ssize(outlook.shader.lights); ++light) {
    find_shares(light, anchors_);
    fill_shares(light);
  }
}

void Tracer::trace_beside(const Outlook& outlook, const Tracer& left, float parallax_px_m, const float* forwards) {
  outlook_ = &outlook;
  const int width = left.layout_.first, lights = static_cast<int>(outlook.shader.lights.size());
  lay_out(width);
  // Zero for the sky.
  std::array<float, Samples::kMost>& left_disparities_px = limb_;
  for (int i = 0; i < samples.count; ++i) {
    const float depth_m = left.samples.distance_m[i] * forwards[i];
    left_disparities_px[i] = depth_m > 0 ? parallax_px_m / depth_m : 0;
  }
  // What lies outside the left eye's view can only be in a margin on the right, unless it is very near.
  const float widest_px = *std::max_element(left_disparities_px.begin(), left_disparities_px.begin() + samples.count);
  const float margin_px = std::max(widest_px / kNearerShare, parallax_px_m / kFurthestLookout_m);
  if (2 * margin_px > static_cast<float>(width) || meets_anything_within(parallax_px_m / margin_px, forwards)) {
    return trace_rows(outlook, width);
  }

  std::array<float, Samples::kMost>& disparities_px = reach_m_;
  std::fill_n(disparities_px.begin(), samples.count, -1);
  for (int first = 0; first < samples.count; first += width) {
    const float last_px = static_cast<float>(width - 1) - margin_px;
    for (int column = 0, from = first; column + 1 < width; ++column, ++from) {
      const float disparity_px = left_disparities_px[from], step_px = left_disparities_px[from + 1] - disparity_px;
      const bool joined = left.things[from] == left.things[from + 1] && std::abs(step_px) < kMostDisparityStep_px;
      const float start_px = static_cast<float>(column) - disparity_px, end_px = start_px + (joined ? 1 - step_px : 1);
      for (int at = terrain::ceil_to_int(std::max(start_px, 0.0F)); static_cast<float>(at) < std::min(end_px, last_px);
           ++at) {
        const int i = first + at;
        const float share = (static_cast<float>(at) - start_px) / (1 - step_px);
        // At an edge, only a ray can tell.
        disparities_px[i] = joined ? disparity_px + share * step_px : -1;
        if (joined) blend(left, {from, from + 1}, i, share, lights);
      }
    }
  }
  doubtful_.clear();
  for (int i = 0; i < samples.count; ++i) {
    samples.distance_m[i] = disparities_px[i] > 0 ? parallax_px_m / (disparities_px[i] * forwards[i]) : 0;
    if (disparities_px[i] < 0) doubtful_.push_back(i);
  }
  std::ranges::sort(doubtful_, {}, [&](int sample) { return place_in_order(sample); });
  find_all(doubtful_);
}

bool Tracer::meets_anything_within(float depth_m, const float* forwards) const {
  const Scene& scene = *outlook_->scene;
  Packet rays;
  for (std::size_t first = 0; first < anchors_.size(); first += Packet::kLanes) {
    for (int lane = 0; lane < Packet::kLanes; ++lane) {
      const int i = anchors_[std::min(first + lane, anchors_.size() - 1)];
      rays.aim(lane, outlook_->shader.eye_m, samples.direction_of(i), 0, depth_m / forwards[i], 1);
    }
    if (std::ranges::count(scene.reach_light(rays), false) > 0) return true;
  }
  return false;
}

// All but the distance, and the shares of the first `lights`.
void Tracer::blend(const Tracer& source, const Run& run, int sample, float share, int lights) {
  const Samples& from = source.samples;
  const auto between = [&](const Samples::Column& column) {
    return column[run.left] + share * (column[run.right] - column[run.left]);
  };
  things[sample] = source.things[run.left];
  tints[sample] = source.tints[run.left];
  samples.albedo[sample] = between(from.albedo);
  samples.roughness[sample] = between(from.roughness);
  samples.lambert[sample] = from.lambert[run.left];
  for (int axis = 0; axis < 3; ++axis) samples.normal[axis][sample] = between(from.normal[axis]);
  for (int light = 0; light < lights; ++light) samples.shares[light][sample] = between(from.shares[light]);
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

void Tracer::lay_out(int width) {
  if (std::exchange(layout_, {width, samples.count}) == std::pair(width, samples.count)) return;
  runs_.clear();
  anchors_.clear();
  const int rows = samples.count / width;
  for (int row = 0; row < rows; ++row) {
    anchors_.push_back(row * width);
    for (int column = 0, next = 0; column < width - 1; column = next) {
      next = std::min(width - 1, column == 0 && row % 2 == 1 ? kStride / 2 : column + kStride);
      anchors_.push_back(row * width + next);
      runs_.push_back({row * width + column, row * width + next});
    }
  }
  std::ranges::sort(anchors_, {}, [&](int sample) { return place_in_order(sample); });
  std::ranges::sort(runs_, {}, [&](const Run& run) { return place_in_order(run.left); });
}

// Rays that are cast together should lie close together: column by column, in strips of 4 rows.
int Tracer::place_in_order(int sample) const {
  const int width = layout_.first, row = sample / width;
  return (row / 4 * width + sample % width) * 4 + row % 4;
}

// `is_calm(run, above, below)` gets the traced samples over and under the run's middle, or an end if there is none.
void Tracer::fill_or_trace(const auto& is_calm, const auto& fill, const auto& trace) {
  const int width = layout_.first;
  doubtful_.clear();
  for (const Run& run : runs_) {
    const int middle = run.left + kStride / 2;
    const bool whole = run.right - run.left == kStride;
    const int above = whole && middle >= width ? middle - width : run.left;
    const int below = whole && middle + width < samples.count ? middle + width : run.left;
    if (is_calm(run, above, below)) {
      const float step = 1 / static_cast<float>(run.right - run.left);
      for (int sample = run.left + 1; sample < run.right; ++sample) {
        fill(run, sample, step * static_cast<float>(sample - run.left));
      }
    } else {
      for (int sample = run.left + 1; sample < run.right; ++sample) doubtful_.push_back(sample);
    }
  }
  trace(doubtful_);
}

void Tracer::find_surfaces(std::span<const std::uint16_t> chosen) {
  const Scene& scene = *outlook_->scene;
  const Vec3f& eye_m = outlook_->shader.eye_m;
  const auto far_m = static_cast<float>(scene.reach_m());
  const float plain_to_m = kWidestRun_m / (kStride * outlook_->shader.spacing_rad);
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
      plain_[i] = look.thing == kSky || (look.thing == kSoil && !look.tracked && hit.distance_m < plain_to_m);
      for (int axis = 0; axis < 3; ++axis) samples.normal[axis][i] = look.normal[axis];
      samples.distance_m[i] = hit.distance_m;
      samples.albedo[i] = look.albedo;
      samples.roughness[i] = look.roughness;
      samples.lambert[i] = hit.label == Label::kVehicle ? 1 : kLambertShareOfStone * look.bare;
    }
  }
}

void Tracer::fill_surfaces() {
  const int width = layout_.first;
  const Samples::Column& distance_m = samples.distance_m;
  // On a plane, one over the distance changes evenly along a row.
  const auto slope = [&](const Run& run) {
    return (1 / distance_m[run.right] - 1 / distance_m[run.left]) / static_cast<float>(run.right - run.left);
  };
  const auto is_calm = [&](const Run& run, int above, int below) {
    const auto alike = [&](int other) { return plain_[other] && things[other] == things[run.left]; };
    if (!alike(run.left) || !alike(run.right) || !alike(above) || !alike(below)) return false;
    if (things[run.left] == kSky) return true;
    const int column = run.left % width;
    const Run beside = column >= kStride ? Run{run.left - kStride, run.left} : Run{run.right, run.right + kStride};
    return kStride * std::abs(slope(beside) - slope(run)) * distance_m[run.left] < kMostBend;
  };
  const auto fill = [&](const Run& run, int sample, float share) {
    const float left_m = distance_m[run.left], right_m = distance_m[run.right];
    samples.distance_m[sample] = left_m > 0 ? left_m * right_m / (right_m + share * (left_m - right_m)) : 0;
    blend(*this, run, sample, share, 0);
  };
  fill_or_trace(is_calm, fill, [&](const Indices& chosen) { find_surfaces(chosen); });
}

void Tracer::fill_shares(int light) {
  Samples::Column& shares = samples.shares[light];
  const auto is_calm = [&](const Run& run, int above, int below) {
    for (int sample = run.left + 1; sample <= run.right; ++sample) {
      if (things[sample] != things[run.left]) return false;
    }
    const auto alike = [&](int other) {
      return things[other] != things[run.left] ? things[other] == kSky
                                               : std::abs(shares[other] - shares[run.left]) < kLikeShares;
    };
    return things[run.left] == kSky || (alike(run.right) && alike(above) && alike(below));
  };
  const auto fill = [&](const Run& run, int sample, float share) {
    shares[sample] = shares[run.left] + share * (shares[run.right] - shares[run.left]);
  };
  fill_or_trace(is_calm, fill, [&](const Indices& chosen) { find_shares(light, chosen); });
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
  SkyLight::Square last;
  open_.clear();
  for (const int i : chosen) {
    shares[i] = 0;
    if (things[i] == kSky || samples.normal_of(i).dot(disc.direction) <= 0) continue;
    const Vec3 on_map_m = outlook_->scene->on_map_m(point_m(i));
    shares[i] = source.far_share(on_map_m, samples.distance_m[i], last);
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
