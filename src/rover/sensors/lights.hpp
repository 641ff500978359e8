#pragma once

#include <span>

#include "light/far_shadow.hpp"
#include "sensors/scene.hpp"
#include "sensors/shading.hpp"

// The lights of one frame.
namespace hadley::sensors {

// Of sunlight, in which the cameras count all light.
inline constexpr double kLumensPerWatt = 98;
// The Earth's is the geometric albedo, which is two thirds of a Lambert sphere's own.
inline constexpr double kEarthAlbedo = 0.37;

// The Sun or the Earth. The scene casts its near shadows, and the relief its far ones. Any thread may ask.
class SkyLight {
 public:
  SkyLight(const Plan& plan, const sky::Disc& disc, double lux, const Vec2& eye_m);

  const Light& light() const { return light_; }
  // How far to follow a ray to it through the scene, from a point that is `distance_m` from the eye.
  float near_reach_m(const Vec2& place_m, float distance_m) const;
  // Of the disc, past the ground that is further off.
  float far_share(const Vec3& point_m, float distance_m) const;

 private:
  const light::Relief& relief_;
  sky::Disc disc_;
  Box2 known_m_;
  Light light_;
  Vec2 rise_;                 // of a low ray to it, for each metre along x and y
  std::uint64_t serial_ = 0;  // no other has it
};

double earthshine_lux(const sky::Disc& sun, const sky::Disc& earth);

// The nearest to the scene's anchor of those that are on, at most `most`.
std::vector<Light> lamps_of(const Plan& plan, const Scene& scene, std::span<const Posture> postures, std::size_t most);

}  // namespace hadley::sensors
