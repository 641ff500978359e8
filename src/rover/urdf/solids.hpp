#pragma once

#include <vector>

#include "multibody/mechanism.hpp"

// The sizes and masses of shapes.
namespace hadley::urdf {

Eigen::AlignedBox3d box_of(const std::vector<Vec3>& points_m);

// How far a shape reaches along a unit vector of its link.
double reach_along(const multibody::Shape& shape, const Vec3& direction);
Eigen::AlignedBox3d bounds_of(const multibody::Shape& shape);

// The sides of the box that has a link's mass and inertia.
Vec3 box_of_inertia_m(const multibody::Link& link);
// The shape filled evenly, in its link's frame. A mesh has the inertia of a ball stretched to its bounds.
multibody::Link solid_of(const multibody::Shape& shape, double density_kg_m3);

// A rod, tyre or disc whose axis is `axis`.
multibody::Shape cylinder_along(const Vec3& axis, const Vec3& centre_m, double radius_m, double length_m);

}  // namespace hadley::urdf
