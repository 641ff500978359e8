#include "urdf/solids.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hadley::urdf {

Eigen::AlignedBox3d box_of(const std::vector<Vec3>& points_m) {
  Eigen::AlignedBox3d box_m;
  for (const Vec3& point_m : points_m) box_m.extend(point_m);
  return box_m;
}

double reach_along(const multibody::Shape& shape, const Vec3& direction) {
  using enum multibody::ShapeKind;
  const Vec3 own = shape.pose.orientation.conjugate() * direction;
  const Vec3& half_m = shape.half_size_m;
  double reach_m = -std::numeric_limits<double>::infinity();
  if (shape.kind == kBox) reach_m = half_m.dot(own.cwiseAbs());
  if (shape.kind == kCylinder) reach_m = half_m.x() * own.head<2>().norm() + half_m.z() * std::abs(own.z());
  if (shape.kind == kSphere) reach_m = half_m.x();
  for (const Vec3& vertex_m : shape.vertices_m) reach_m = std::max(reach_m, vertex_m.dot(own));
  return reach_m + shape.pose.position_m.dot(direction);
}

Eigen::AlignedBox3d bounds_of(const multibody::Shape& shape) {
  Eigen::AlignedBox3d bounds_m;
  for (int axis = 0; axis < 3; ++axis) {
    bounds_m.min()[axis] = -reach_along(shape, -Vec3::Unit(axis));
    bounds_m.max()[axis] = reach_along(shape, Vec3::Unit(axis));
  }
  return bounds_m;
}

Vec3 box_of_inertia_m(const multibody::Link& link) {
  const Vec3 moments_m2 = link.inertia_kg_m2.diagonal() / link.mass_kg;
  return (6 * (moments_m2.sum() - 2 * moments_m2.array())).max(0).sqrt();
}

multibody::Link solid_of(const multibody::Shape& shape, double density_kg_m3) {
  using enum multibody::ShapeKind;
  Eigen::AlignedBox3d box_m(-shape.half_size_m, shape.half_size_m);
  double volume_m3 = box_m.volume() * (shape.kind == kBox        ? 1
                                       : shape.kind == kCylinder ? core::kPi / 4
                                                                 : core::kPi / 6);
  if (shape.kind == kMesh) {
    const std::vector<Vec3>& corners_m = shape.vertices_m;
    box_m = box_of(corners_m);
    volume_m3 = 0;
    for (const auto& [a, b, c] : shape.faces) volume_m3 += corners_m[a].dot(corners_m[b].cross(corners_m[c])) / 6;
  }
  // The mean square distance from the centre along each axis.
  const Vec3 divisors = shape.kind == kBox        ? Vec3(12, 12, 12)
                        : shape.kind == kCylinder ? Vec3(16, 16, 12)
                                                  : Vec3(20, 20, 20);
  const Vec3 spreads_m2 = box_m.sizes().cwiseAbs2().cwiseQuotient(divisors);
  const double mass_kg = density_kg_m3 * std::abs(volume_m3);
  const Mat3 inertia_kg_m2 = (mass_kg * (spreads_m2.sum() - spreads_m2.array())).matrix().asDiagonal();
  multibody::Link solid;
  multibody::add_mass(solid, {.mass_kg = mass_kg, .centre_of_mass_m = box_m.center(), .inertia_kg_m2 = inertia_kg_m2},
                      shape.pose);
  return solid;
}

multibody::Shape cylinder_along(const Vec3& axis, const Vec3& centre_m, double radius_m, double length_m) {
  // Any frame round the axis would do, but another changes the last bits of an imported rover.
  const Vec3 across = axis.unitOrthogonal();
  Mat3 axes;
  axes << across, axis.cross(across), axis;
  return {.kind = multibody::ShapeKind::kCylinder,
          .pose = {centre_m, Quat(axes)},
          .half_size_m = {radius_m, radius_m, length_m / 2}};
}

}  // namespace hadley::urdf
