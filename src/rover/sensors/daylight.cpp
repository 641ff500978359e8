#include "sensors/daylight.hpp"

#include <algorithm>
#include <numbers>

namespace hadley::sensors {
namespace {

// Most rays go just over the horizon, where a crater's lit rim may be a thin line.
constexpr int kRaysAbove = 768, kRaysBelow = 128;
constexpr double kProbeSpacing_rad = 0.1;
// Earthshine is left out beside this many times as much scattered sunlight.
constexpr float kOutshoneBy = 500;

// The Earth's albedo from ocean to cloud, as multiples of its mean.
constexpr float kOcean = 0.3F, kCloud = 1.7F;
constexpr double kMottlesAcrossEarth = 260;
const Vec3f kOceanTint(0.5F, 0.95F, 2.6F), kCloudTint(0.95F, 1, 1.1F);

}  // namespace

Daylight::Daylight(const Plan& plan, const Scene& scene, const Posture& now, const Vec3& eye_m, Tracer& tracer)
    : scene_(scene),
      sun_disc_(plan.lighting->sky().sun(messages::time_at(now.tick), now.conditions)),
      earth_disc_(plan.lighting->sky().earth(messages::time_at(now.tick))),
      sun_(plan, sun_disc_, kLumensPerWatt * sky::irradiance_w_m2(sun_disc_), eye_m.head<2>()),
      earth_(plan, earth_disc_, earthshine_lux(sun_disc_, earth_disc_), eye_m.head<2>()),
      regolith_(Regolith::lit_from(sun_disc_.heading_rad())) {
  scattered_ = look_round(eye_m, tracer);
  by_earthshine_ = scattered_.from_below < kOutshoneBy * earth_.light().strength;
}

Outlook Daylight::outlook(const Vec3& eye_m, double spacing_rad, std::span<const Light> lamps) const {
  Outlook outlook{&scene_,
                  {.anchor_m = scene_.anchor_m(),
                   .eye_m = (eye_m - scene_.anchor_m()).cast<float>(),
                   .spacing_rad = static_cast<float>(spacing_rad),
                   .regolith = regolith_.get(),
                   .scattered = scattered_},
                  {&sun_}};
  if (by_earthshine_) outlook.sky.push_back(&earth_);
  for (const SkyLight* source : outlook.sky) outlook.shader.lights.push_back(source->light());
  std::ranges::copy(lamps, std::back_inserter(outlook.shader.lights));
  return outlook;
}

// One bounce, measured at the eye alone. Vehicles are left out, since they would count for too much from so near.
Scattered Daylight::look_round(const Vec3& eye_m, Tracer& tracer) const {
  Samples& samples = tracer.samples;
  samples.count = kRaysAbove + kRaysBelow;
  std::array<float, kRaysAbove + kRaysBelow> weights_sr{};
  for (int i = 0; i < samples.count; ++i) {
    const bool above = i < kRaysAbove;
    const int rays = above ? kRaysAbove : kRaysBelow;
    const double share = std::fmod(0.5 + i * std::numbers::phi, 1), z = above ? share * share : -share;
    const Vec2 level = std::sqrt(1 - z * z) * core::direction_of(2 * core::kPi * i / rays);
    for (int axis = 0; axis < 3; ++axis) samples.direction[axis][i] = static_cast<float>(axis < 2 ? level[axis] : z);
    weights_sr[i] = static_cast<float>(2 * core::kPi / rays * (above ? 2 * share : 1));
  }
  const Outlook by_sunlight = outlook(eye_m, kProbeSpacing_rad, {});
  tracer.trace(by_sunlight);
  shade(by_sunlight.shader, samples);

  Scattered scattered;
  float hills_lux = 0, below_lux = 0, seen_below = 1e-6F;
  for (int i = 0; i < samples.count; ++i) {
    if (label_of(tracer.things[i]) == Label::kVehicle) continue;
    const float lux = samples.surface_cd_m2[i] * weights_sr[i];
    if (i < kRaysAbove) {
      hills_lux += lux;
      scattered.from_hills += lux * samples.direction_of(i);
    } else {
      below_lux -= lux * samples.direction[2][i];
      seen_below -= weights_sr[i] * samples.direction[2][i];
    }
  }
  constexpr float kPi = core::kPi;
  scattered.from_all_round = (hills_lux - scattered.from_hills.norm()) / kPi;
  scattered.from_below = kPi * below_lux / seen_below;
  return scattered;
}

void Daylight::draw_earth(Tracer& tracer) const {
  Samples& samples = tracer.samples;
  const Light &earth = earth_.light(), &sun = sun_.light();
  const Vec3f left = earth.up.cross(earth.direction);
  const float least_cosine = std::cos(earth.radius_rad);
  for (int i = 0; i < samples.count; ++i) {
    if (samples.distance_m[i] > 0 || samples.direction_of(i).dot(earth.direction) < least_cosine) continue;
    const Vec3f off = (samples.direction_of(i) - earth.direction) / earth.radius_rad;
    const Vec3f normal = off - std::sqrt(std::max(0.0F, 1 - off.squaredNorm())) * earth.direction;
    const Vec2 place =
        kMottlesAcrossEarth * Vec2(0.6 * normal.dot(left), normal.dot(earth.up)) / (1 - normal.dot(earth.direction));
    const float cloud = std::clamp(0.5F + 0.6F * mottle_at(place, 1), 0.0F, 1.0F);
    const auto albedo = static_cast<float>(1.5 * kEarthAlbedo / core::kPi) * std::lerp(kOcean, kCloud, cloud);
    samples.surface_cd_m2[i] = sun.strength * albedo * std::max(0.0F, normal.dot(sun.direction));
    tracer.things[i] = kEarth;
    tracer.tints[i] = cloud < 0.3F ? &kOceanTint : &kCloudTint;
  }
}

}  // namespace hadley::sensors
