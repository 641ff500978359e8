#include <algorithm>
#include <functional>
#include <utility>

#include "urdf/solids.hpp"
#include "urdf/stages.hpp"

namespace hadley::urdf {
namespace {

// Least over greatest radius: 0.71 for a square, 0.87 for a hexagon.
constexpr double kRoundEnough = 0.8;
constexpr int kSpokes = 48;
// Moment of inertia over m r^2: between a solid disc's 0.5 and a hoop's 1.
constexpr double kWheelInertiaShare = 0.55;

// The shapes that turn with the joint, in a frame whose z is its axis.
std::vector<multibody::Shape> turning_shapes(const Robot& robot, int part, bool colliding) {
  const std::vector<core::Pose> poses = robot.poses();
  const core::Pose axle = poses[part] * cylinder_along(robot.parts[part].joint.axis, Vec3::Zero(), 0, 0).pose;
  std::vector<multibody::Shape> shapes;
  for (int below = part, end = robot.subtree_end(part); below < end; ++below) {
    for (const multibody::Shape& shape : robot.parts[below].shapes) {
      if (shape.collides != colliding) continue;
      shapes.push_back(shape);
      shapes.back().pose = inverse(axle) * poses[below] * shape.pose;
    }
  }
  return shapes;
}

// The stretch of the axis that the outer part of the wheel covers, which leaves out hubs and stub axles.
Eigen::AlignedBox1d tread_of(const std::vector<multibody::Shape>& shapes, double radius_m) {
  Eigen::AlignedBox3d tread_m;
  for (const multibody::Shape& shape : shapes) {
    for (const Vec3& vertex_m : shape.vertices_m) {
      const Vec3 point_m = shape.pose * vertex_m;
      if (point_m.head<2>().norm() > kRoundEnough * radius_m) tread_m.extend(point_m);
    }
    if (shape.kind == multibody::ShapeKind::kMesh) continue;
    Eigen::AlignedBox3d box_m = bounds_of(shape);
    // A ball sinks as a wheel half as wide.
    const Vec3 trim_m(0, 0, shape.kind == multibody::ShapeKind::kSphere ? shape.half_size_m.x() / 2 : 0);
    box_m = {box_m.min() + trim_m, box_m.max() - trim_m};
    if ((-box_m.min()).cwiseMax(box_m.max()).head<2>().maxCoeff() > kRoundEnough * radius_m) tread_m.extend(box_m);
  }
  return {tread_m.min().tail<1>(), tread_m.max().tail<1>()};
}

std::optional<Tyre> measure_tyre(const std::vector<multibody::Shape>& shapes) {
  double least_m = 1e9, most_m = 0;
  for (int spoke = 0; spoke < kSpokes; ++spoke) {
    const Vec2 outwards = core::direction_of(2 * core::kPi * spoke / kSpokes);
    double reach_m = 0;
    for (const auto& shape : shapes) reach_m = std::max(reach_m, reach_along(shape, {outwards.x(), outwards.y(), 0}));
    least_m = std::min(least_m, reach_m);
    most_m = std::max(most_m, reach_m);
  }
  if (least_m <= kRoundEnough * most_m) return std::nullopt;
  // A cylinder turned by 1.57 instead of a right angle still has the size that its author meant.
  for (const multibody::Shape& shape : shapes) {
    const bool is_tyre = shape.kind == multibody::ShapeKind::kCylinder && shapes.size() == 1 &&
                         std::abs((shape.pose.orientation * Vec3::UnitZ()).z()) > 0.99;
    if (is_tyre) return Tyre{shape.half_size_m.x(), 2 * shape.half_size_m.z(), shape.pose.position_m.z()};
  }
  const Eigen::AlignedBox1d tread_m = tread_of(shapes, most_m);
  if (tread_m.isEmpty()) return std::nullopt;
  return Tyre{most_m, tread_m.sizes()[0], tread_m.center()[0]};
}

// The largest radius at or beyond which a mesh's faces cover half of the tread. None unless it reaches the tyre's.
std::optional<double> closed_radius_m(const std::vector<multibody::Shape>& shapes, const Tyre& tyre) {
  std::vector<std::pair<double, double>> bands;  // a face's radius, and its share of the tread there
  for (const multibody::Shape& shape : shapes) {
    for (const auto& [a, b, c] : shape.faces) {
      const Vec3 first_m = shape.pose * shape.vertices_m[a], second_m = shape.pose * shape.vertices_m[b],
                 third_m = shape.pose * shape.vertices_m[c];
      const Vec2 outwards = (first_m + second_m + third_m).head<2>().normalized();
      const double area_m2 = std::abs((second_m - first_m).cross(third_m - first_m).head<2>().dot(outwards)) / 2;
      const double radius_m = std::max({first_m.head<2>().norm(), second_m.head<2>().norm(), third_m.head<2>().norm()});
      if (radius_m > tyre.radius_m / 2)
        bands.emplace_back(radius_m, area_m2 / (2 * core::kPi * radius_m * tyre.width_m));
    }
  }
  std::ranges::sort(bands, std::greater());
  if (bands.empty() || bands.front().first < 0.95 * tyre.radius_m) return std::nullopt;
  double covered = 0;
  for (const auto& [radius_m, share] : bands) {
    covered += share;
    if (covered > 0.5) return radius_m;
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> rim_inside_grousers_m(const Robot& robot, int part, const Tyre& tyre) {
  // A collision mesh may be only the hull of the tips, but a cylinder is the size that its author meant.
  for (const bool colliding : {true, false}) {
    const std::vector<multibody::Shape> shapes = turning_shapes(robot, part, colliding);
    const std::optional<double> rim_m = closed_radius_m(shapes, tyre);
    if (rim_m && *rim_m < 0.98 * tyre.radius_m) return rim_m;
    if (!rim_m && measure_tyre(shapes)) break;
  }
  return std::nullopt;
}

bool is_round(std::span<const multibody::Shape> shapes, const core::Pose& pose, const Vec3& axis) {
  const core::Pose to_axle = inverse(cylinder_along(axis, Vec3::Zero(), 0, 0).pose) * pose;
  std::vector<multibody::Shape> placed(shapes.begin(), shapes.end());
  for (multibody::Shape& shape : placed) shape.pose = to_axle * shape.pose;
  return measure_tyre(placed).has_value();
}

Tyre guess_tyre(const Robot& robot, int part) {
  const multibody::Link wheel = robot.mass_below(part);
  const Vec3& axis = robot.parts[part].joint.axis;
  const double spin_kg_m2 = axis.dot(wheel.inertia_kg_m2 * axis);
  if (spin_kg_m2 <= 0) return {.is_guess = true};
  // For any solid of revolution, the two other moments exceed the axial one by m w^2 / 6.
  const double excess_kg_m2 = std::max(0.0, wheel.inertia_kg_m2.trace() - 2 * spin_kg_m2);
  return {std::sqrt(spin_kg_m2 / (kWheelInertiaShare * wheel.mass_kg)), std::sqrt(6 * excess_kg_m2 / wheel.mass_kg),
          axis.dot(wheel.centre_of_mass_m), true};
}

std::optional<Tyre> fit_tyre(const Robot& robot, int part) {
  bool has_shapes = false;
  for (const bool colliding : {true, false}) {
    const std::vector<multibody::Shape> shapes = turning_shapes(robot, part, colliding);
    if (const std::optional<Tyre> tyre = measure_tyre(shapes)) return tyre;
    has_shapes = has_shapes || !shapes.empty();
  }
  const Part& own = robot.parts[part];
  if (has_shapes && !own.lacks_collision && !own.lacks_visual) return std::nullopt;
  const Tyre guess = guess_tyre(robot, part);
  const double off_axis_m = own.joint.axis.cross(robot.mass_below(part).centre_of_mass_m).norm();
  return off_axis_m <= 0.25 * guess.radius_m + 1e-3 ? std::optional(guess) : std::nullopt;
}

}  // namespace hadley::urdf
