#pragma once

#include <cmath>

#include <Eigen/Core>
#include <Eigen/Geometry>

#include "core/units.hpp"

// World (W): x and y along the map's grid, which is east and north on most maps, and z up.
// Body (B): x forward, y left, z up.
namespace hadley {
using Vec2 = Eigen::Vector2d;
using Vec3 = Eigen::Vector3d;
using Mat3 = Eigen::Matrix3d;
using Quat = Eigen::Quaterniond;
using Box2 = Eigen::AlignedBox2d;
}  // namespace hadley

namespace hadley::core {

struct Pose {
  Vec3 position_m = Vec3::Zero();
  Quat orientation = Quat::Identity();

  Vec3 operator*(const Vec3& point_m) const { return position_m + orientation * point_m; }
  Pose operator*(const Pose& child) const { return {*this * child.position_m, orientation * child.orientation}; }
};

// R = Rz(yaw) Ry(pitch) Rx(roll); positive pitch is nose down.
inline Mat3 rotation_of(const Vec3& roll_pitch_yaw_rad) {
  const Vec3& angle = roll_pitch_yaw_rad;
  const double sr = std::sin(angle.x()), cr = std::cos(angle.x());
  const double sp = std::sin(angle.y()), cp = std::cos(angle.y());
  const double sy = std::sin(angle.z()), cy = std::cos(angle.z());
  Mat3 rotation;
  rotation.row(0) << cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr;
  rotation.row(1) << sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr;
  rotation.row(2) << -sp, cp * sr, cp * cr;
  return rotation;
}

inline Vec3 roll_pitch_yaw(const Quat& orientation) {
  const Mat3 r = orientation.toRotationMatrix();
  return {std::atan2(r(2, 1), r(2, 2)), -std::asin(clamp_size(r(2, 0), 1)), std::atan2(r(1, 0), r(0, 0))};
}

inline Vec2 direction_of(double heading_rad) { return {std::cos(heading_rad), std::sin(heading_rad)}; }

inline Box2 box_around(const Vec2& centre_m, double reach_m) {
  return {centre_m - Vec2::Constant(reach_m), centre_m + Vec2::Constant(reach_m)};
}

}  // namespace hadley::core
