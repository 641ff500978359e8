#pragma once

#include <array>
#include <optional>

#include "core/geometry.hpp"

namespace hadley::sensors {

// OpenCV's camera. The optical frame (C) has x right, y down and z forward, and pixel centres are at whole numbers.
struct Intrinsics {
  int width = 0, height = 0;
  double focal_px = 0;
  std::array<double, 5> distortion{};  // k1, k2, p1, p2 and k3

  Vec2 centre_px() const { return Vec2(width - 1, height - 1) / 2; }
  Vec3 point_C_m(double column, double row, double depth_m) const {
    const Vec2 seen = (Vec2(column, row) - centre_px()) / focal_px;
    return depth_m * (distortion == std::array<double, 5>{} ? seen : undistorted(seen).value_or(seen)).homogeneous();
  }

  // Both are on the plane z = 1. There is none past where the distortion folds back on itself.
  Vec2 distorted(const Vec2& point) const;
  std::optional<Vec2> undistorted(const Vec2& seen) const;
};

// The unit direction of each pixel in the optical frame, row by row.
class PixelRays {
 public:
  explicit PixelRays(const Intrinsics& lens);

  const Eigen::ArrayX3f& centres() const { return centres_; }
  // Up to a pixel away from a centre.
  Eigen::Vector3f at(int column, int row, const Eigen::Vector2f& off_px) const;

 private:
  int width_, height_;
  Eigen::ArrayX3f centres_;
};

}  // namespace hadley::sensors
