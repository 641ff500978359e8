#include <algorithm>
#include <numbers>

#include "mesh/mesh.hpp"
#include "urdf/mesh_file.hpp"
#include "urdf/solids.hpp"

namespace hadley::urdf {
namespace {

constexpr int kSpiralDirections = 42;
constexpr double kThinnest_m = 1e-3;

// The axes, and a Fibonacci spiral over the sphere.
std::vector<Vec3> spread_directions() {
  std::vector<Vec3> directions;
  for (int axis = 0; axis < 3; ++axis) directions.insert(directions.end(), {Vec3::Unit(axis), -Vec3::Unit(axis)});
  for (int i = 0; i < kSpiralDirections; ++i) {
    const double height = 1 - (2 * i + 1.0) / kSpiralDirections;
    const Vec2 around = std::sqrt(1 - height * height) * core::direction_of(i * 2 * core::kPi / std::numbers::phi);
    directions.emplace_back(around.x(), around.y(), height);
  }
  return directions;
}

// Along the points' length, then their breadth, then their thickness.
Mat3 own_axes(const std::vector<Vec3>& points_m) {
  const auto furthest = [&](const Mat3& projection) -> Vec3 {
    const auto offset = [&](const Vec3& point_m) -> Vec3 { return projection * (point_m - points_m.front()); };
    return offset(std::ranges::max(points_m, {}, [&](const Vec3& point_m) { return offset(point_m).norm(); }));
  };
  const Vec3 length_m = furthest(Mat3::Identity());
  const Vec3 along = length_m.isZero(1e-9) ? Vec3::UnitX() : length_m.normalized();
  const Vec3 breadth_m = furthest(Mat3::Identity() - along * along.transpose());
  const Vec3 across = breadth_m.isZero(1e-9) ? along.unitOrthogonal() : breadth_m.normalized();
  Mat3 axes;
  axes << along, across, along.cross(across);
  return axes;
}

}  // namespace

void reduce_to_hull(multibody::Shape& mesh) {
  // Stretched to the mesh's proportions, so that a long one keeps its sides.
  const Vec3 sizes_m = box_of(mesh.vertices_m).sizes().cwiseMax(kThinnest_m);
  std::vector<Vec3> hull_m;
  for (const Vec3& direction : spread_directions()) {
    const Vec3 stretched = direction.cwiseQuotient(sizes_m);
    const Vec3 corner_m = std::ranges::max(mesh.vertices_m, {}, [&](const Vec3& v) { return v.dot(stretched); });
    if (std::ranges::find(hull_m, corner_m) == hull_m.end()) hull_m.push_back(corner_m);
  }
  mesh.vertices_m = hull_m;
  mesh.faces.clear();

  const Mat3 axes = own_axes(hull_m);
  for (Vec3& corner_m : hull_m) corner_m = axes.transpose() * corner_m;
  const Eigen::AlignedBox3d box_m = box_of(hull_m);
  if (box_m.sizes().minCoeff() > kThinnest_m) return;
  mesh.kind = multibody::ShapeKind::kBox;
  mesh.pose = mesh.pose * core::Pose{axes * box_m.center(), Quat(axes)};
  mesh.half_size_m = box_m.sizes().cwiseMax(kThinnest_m) / 2;
  mesh.vertices_m.clear();
}

void reduce_faces(multibody::Shape& mesh, std::size_t most_faces) {
  mesh::Mesh drawn;
  drawn.add(mesh.vertices_m, mesh.faces);
  simplify(drawn, most_faces);
  mesh.vertices_m.clear();
  for (const Eigen::Vector3f& vertex_m : drawn.vertices_m) mesh.vertices_m.emplace_back(vertex_m.cast<double>());
  mesh.faces = std::move(drawn.faces);
}

}  // namespace hadley::urdf
