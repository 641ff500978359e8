#pragma once

#include <array>
#include <vector>

#include "core/geometry.hpp"
#include "sensors/regolith.hpp"

// How bright each point looks. Light is in photometric units: lux, candelas, and candelas per square metre.
namespace hadley::sensors {

// The Sun, the Earth or a lamp. Places are relative to the scene's anchor.
struct Light {
  // A lamp's beam is wide and flat, so that it lights near and far ground about alike. With x along it and z up, it
  // has x / (1 + (z / kBeamHalfHeight)^2) of its strength in a unit direction.
  static constexpr float kBeamHalfHeight = 0.1F;

  bool is_lamp = false;
  float strength = 0;  // lux from the sky, or a lamp's candelas
  // To a disc's centre, or along a lamp's beam; then upwards, square to that.
  Eigen::Vector3f direction = Eigen::Vector3f::UnitZ(), up = Eigen::Vector3f::UnitX();
  Eigen::Vector3f place_m = Eigen::Vector3f::Zero();  // of a lamp
  float radius_rad = 0;
  float share_at_eye = 0;  // that is in view from there, and so makes glare
};

// What comes off the lit ground round the eye, in lux.
struct Scattered {
  Eigen::Vector3f from_hills = Eigen::Vector3f::Zero();  // on a surface that faces along it
  float from_all_round = 0;                              // on any upright one, from the rest of the hills
  float from_below = 0;                                  // on one that faces down
};

inline constexpr int kMostLights = 6;

// All that one camera's shading depends on.
struct Shader {
  Vec3 anchor_m = Vec3::Zero();
  Eigen::Vector3f eye_m = Eigen::Vector3f::Zero();
  float spacing_rad = 0;  // of the samples: finer grain is left out, since it would look different to each camera
  const Regolith* regolith = nullptr;  // with the first light's shadows
  std::vector<Light> lights;
  Scattered scattered;
  float fog_per_m = 0, fog_cd_m2 = 0;
};

// Rays from the eye and what they met, laid out for vector instructions.
struct Samples {
  static constexpr int kMost = 8192;
  using Column = std::array<float, kMost>;

  Eigen::Vector3f direction_of(int i) const { return {direction[0][i], direction[1][i], direction[2][i]}; }
  Eigen::Vector3f normal_of(int i) const { return {normal[0][i], normal[1][i], normal[2][i]}; }

  alignas(64) std::array<Column, 3> direction{}, normal{};
  Column distance_m{};  // 0 for the sky
  Column albedo{};
  Column roughness{};                        // of its grain: 1 for usual soil, and 0 for paint
  Column lambert{};                          // the share of it that is a Lambert surface, and not dust
  std::array<Column, kMostLights> shares{};  // of each light, that reaches it
  // The results: from the surface, and from fog and the lens's glare, which have no colour.
  Column surface_cd_m2{}, veil_cd_m2{};
  int count = 0;
};

void shade(const Shader& shader, Samples& samples);

}  // namespace hadley::sensors
