#include "urdf/robot.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hadley::urdf {
namespace {

std::string note_line(const std::string& what, const std::vector<std::string>& subjects) {
  constexpr std::size_t kMostNamed = 8;
  std::set<std::string_view> different;
  std::vector<std::string_view> named;
  for (const std::string& subject : subjects) {
    if (different.insert(subject).second && named.size() < kMostNamed) named.emplace_back(subject);
  }
  std::string line = fmt::format("{}: {}", what, fmt::join(named, ", "));
  if (named.size() < different.size()) line += fmt::format(" and {} more", different.size() - named.size());
  return line;
}

}  // namespace

void Robot::assume(const std::string& what, const std::string& subject) {
  note(what, subject);
  guesses.insert(what);
}

std::vector<std::string> Robot::warnings() const {
  std::vector<std::string> lines;
  lines.reserve(notes.size());
  for (const auto& [what, subjects] : notes) {
    lines.push_back(origin + ": " + note_line(what, subjects));
    if (tried.contains(what)) lines.back() += note_line(". Tried", tried.at(what));
  }
  return lines;
}

std::vector<std::string> Robot::assumed() const {
  std::vector<std::string> lines = defaults;
  for (const std::string& what : guesses) lines.push_back(note_line(what, notes.at(what)));
  return lines;
}

std::vector<core::Pose> Robot::poses() const {
  std::vector<core::Pose> all;
  all.reserve(parts.size());
  for (const Part& part : parts) all.push_back(part.parent < 0 ? core::Pose{} : all[part.parent] * part.pose);
  return all;
}

multibody::Link Robot::mass_below(int part) const {
  const std::vector<core::Pose> all = poses();
  multibody::Link whole;
  for (int below = part, end = subtree_end(part); below < end; ++below) {
    multibody::add_mass(whole, parts[below], inverse(all[part]) * all[below]);
  }
  return whole;
}

int Robot::subtree_end(int part) const {
  int end = part + 1;
  while (end < size() && parts[end].parent >= part) ++end;
  return end;
}

std::vector<int> Robot::wheels_on(int part) const {
  std::vector<int> wheels;
  for (int below = part, end = subtree_end(part); below < end; ++below) {
    if (parts[below].role == JointRole::kWheel) wheels.push_back(below);
  }
  return wheels;
}

bool Robot::has_drive_plugin() const { return std::ranges::count(parts, Control::kWheel, &Part::control) > 0; }

int Robot::find_joint(const std::string& joint_name) const {
  const auto found = std::ranges::find(parts, joint_name, [](const Part& part) { return part.joint.name; });
  return found == parts.end() ? -1 : static_cast<int>(found - parts.begin());
}

int Robot::find_link(const std::string& link_name) const {
  const auto found = std::ranges::find(parts, link_name, &Part::name);
  return found == parts.end() ? -1 : static_cast<int>(found - parts.begin());
}

Vec3 angles_of(const Quat& orientation) {
  const Mat3 whole = orientation.toRotationMatrix();
  const double yaw_rad = std::atan2(whole(1, 0), whole(0, 0));
  const Mat3 rest = core::rotation_of({0, 0, -yaw_rad}) * whole;
  return {std::atan2(-rest(1, 2), rest(1, 1)), std::atan2(-rest(2, 0), rest(0, 0)), yaw_rad};
}

core::Pose inverse(const core::Pose& pose) {
  const Quat back = pose.orientation.conjugate();
  return {back * -pose.position_m, back};
}

void shift_zero(Part& part, double position) {
  const Vec3& axis = part.joint.axis;
  part.pose = part.pose * (part.is_hinge() ? core::Pose{Vec3::Zero(), Quat(Eigen::AngleAxisd(position, axis))}
                                           : core::Pose{position * axis});
  if (auto& range = part.joint.range) range = {(*range)[0] - position, (*range)[1] - position};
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
    box_m.setEmpty();
    for (const Vec3& corner_m : corners_m) box_m.extend(corner_m);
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
