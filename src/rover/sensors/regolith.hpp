#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/geometry.hpp"

// The soil's grain: clods, pits and mottling that are too small for a wheel to feel. They only shade, and no ray meets
// them. It is one repeating pattern, which is laid on the ground at several scales.
namespace hadley::sensors {

// The pattern with the shadows of one azimuth, in levels of detail that are each half as fine as the last.
struct Regolith {
  static constexpr int kSideBits = 10, kSide = 1 << kSideBits, kCoarsestLevel = 8;
  // A texel's four bytes, from the lowest: the slopes along x and y and the albedo's departure, each about kZero; and
  // the tangent of the horizon towards the light.
  static constexpr int kZero = 128;
  static constexpr float kPerSlope = 96, kPerAlbedo = 200, kPerHorizon = 160;

  // Those who ask for about the same azimuth, anticlockwise from x, share one.
  static std::shared_ptr<const Regolith> lit_from(double azimuth_rad);

  // A level of n by n texels starts at n * n, and runs row by row.
  std::vector<std::uint32_t> texels;
};

// Noise of every size from `finest` to about 100, with a mean of 0 and a deviation of about 1.
float mottle_at(const Vec2& place, double finest);

}  // namespace hadley::sensors
