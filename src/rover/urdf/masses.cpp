#include <algorithm>

#include <Eigen/Cholesky>
#include <fmt/format.h>

#include "urdf/solids.hpp"
#include "urdf/stages.hpp"

namespace hadley::urdf {
namespace {

// Of the box round the wheels: Clearpath's Husky has 300.
constexpr double kGuessedDensity_kg_m3 = 300;
constexpr double kLightestWheelsShare = 0.002;
constexpr double kGuessedWheelsShare = 0.1;

Mat3 box_inertia(double mass_kg, const Vec3& sizes_m) {
  return (mass_kg / 12 * (sizes_m.squaredNorm() - sizes_m.array().square())).matrix().asDiagonal();
}

// Whether the link's radii of gyration are within the range. Placeholders, such as all zeros or all ones, are not.
bool is_possible(const Part& part, core::Range gyration_m) {
  const Mat3 spare = part.inertia_kg_m2 - part.mass_kg * core::square(gyration_m.low) * Mat3::Identity();
  return spare.llt().info() == Eigen::Success &&
         part.inertia_kg_m2.maxCoeff() < part.mass_kg * core::square(gyration_m.high);
}

// Of every shape and link.
Eigen::AlignedBox3d outline_of(const Robot& robot, const Undercarriage& found) {
  const std::vector<core::Pose> poses = robot.poses();
  Eigen::AlignedBox3d outline_m = bounds_of(found);
  for (int part = 0; part < robot.size(); ++part) {
    outline_m.extend(poses[part].position_m);
    for (const multibody::Shape& shape : robot.parts[part].shapes) {
      outline_m.extend(
          bounds_of(shape).transformed(Eigen::Translation3d(poses[part].position_m) * poses[part].orientation));
    }
  }
  return outline_m;
}

// No link's mass lies further out than the robot reaches. One with no shape may be larger than it seems.
double most_gyration_m(const Robot& robot, int part, const Eigen::AlignedBox3d& outline_m) {
  const double margin = robot.parts[part].shapes.empty() ? 2 : 1.25;
  const Vec3 centre_m = robot.poses()[part] * robot.parts[part].centre_of_mass_m;
  return margin * (outline_m.max() - centre_m).cwiseMax(centre_m - outline_m.min()).norm();
}

// A wheel whose weight lay outside it would leap at every turn.
void centre_mass(Robot& robot, const Roller& wheel) {
  Part& part = robot.parts[wheel.part];
  const Vec3 hub_m = wheel.tyre.offset_m * part.joint.axis;
  const Vec3 off_m = part.centre_of_mass_m - hub_m;
  if (part.mass_kg > 0 && part.joint.axis.cross(off_m).norm() < wheel.radius_m()) return;
  part.centre_of_mass_m = hub_m;
  if (part.mass_kg > 0) robot.assume("wheels whose centre of mass lies outside them get it at their hub", part.name);
}

void repair_inertia(Robot& robot, int index, const Undercarriage& found, bool is_body, double most_m) {
  Part& part = robot.parts[index];
  const auto wheel = std::ranges::find(found.wheels, index, &Roller::part);
  const bool is_wheel = wheel != found.wheels.end();
  const double size_m = is_wheel ? wheel->tyre.radius_m : bounds_of(found).diagonal().norm();
  if (part.mass_kg == 0 || is_possible(part, {is_body ? 0.02 * size_m : 0, std::min(most_m, 2 * size_m)})) return;
  Eigen::AlignedBox3d box_m;
  // Square to the robot, so that the link's own axes do not matter.
  const Quat turn = robot.poses()[index].orientation;
  for (multibody::Shape shape : part.shapes) {
    shape.pose = core::Pose{Vec3::Zero(), turn} * shape.pose;
    box_m.extend(bounds_of(shape));
  }
  const Vec3 otherwise_m = Vec3::Constant((is_wheel ? 1.7 : is_body ? 0.5 : 0.05) * size_m);
  const Mat3 level = box_inertia(part.mass_kg, box_m.isEmpty() ? otherwise_m : box_m.sizes().cwiseMax(1e-3));
  part.inertia_kg_m2 = turn.conjugate() * level * turn;
  robot.assume("inertias that are missing, or that no such body can have, are replaced by a box's", part.name);
}

}  // namespace

int main_body(const Robot& robot, const Undercarriage& found) {
  // With no masses to go by, the last link that carries all the wheels.
  const auto carried = [&](int part) {
    return std::ranges::count_if(found.wheels, [&](const Roller& wheel) { return robot.carries(part, wheel.part); });
  };
  int trunk = 0;
  for (int part = 0; part < robot.size(); ++part) {
    if (carried(part) == std::ssize(found.wheels)) trunk = part;
  }
  int body = trunk;
  for (int part = 0; part < robot.size(); ++part) {
    int above = part;
    while (above > trunk && (!robot.parts[above].is_jointed() || carried(above) == 0))
      above = robot.parts[above].parent;
    if (above <= trunk && robot.parts[part].mass_kg > robot.parts[body].mass_kg) body = part;
  }
  return body;
}

Eigen::AlignedBox3d bounds_of(const Undercarriage& found) {
  Eigen::AlignedBox3d bounds_m;
  for (const Roller& wheel : found.wheels) {
    const Vec3 half_m(wheel.tyre.radius_m, wheel.tyre.width_m / 2, wheel.tyre.radius_m);
    bounds_m.extend(wheel.hub_m - half_m).extend(wheel.hub_m + half_m);
  }
  return bounds_m;
}

void repair_masses(Robot& robot, const Undercarriage& found) {
  const Eigen::AlignedBox3d stance_m = bounds_of(found);
  const int trunk = main_body(robot, found);
  Part& body = robot.parts[trunk];
  if (body.mass_kg == 0) {
    body.mass_kg = kGuessedDensity_kg_m3 * stance_m.volume();
    const core::Pose pose = robot.poses()[trunk];
    Eigen::AlignedBox3d bulk_m;
    for (const multibody::Shape& shape : body.shapes) bulk_m.extend(pose * bounds_of(shape).center());
    Vec3 centre_m = stance_m.center();
    if (!bulk_m.isEmpty()) centre_m.z() = std::max(centre_m.z(), bulk_m.min().z());
    body.centre_of_mass_m = inverse(pose) * centre_m;
    robot.assume(kGuessedMass, fmt::format("{:.4g} kg", body.mass_kg));
  }
  for (const Roller& wheel : found.wheels) centre_mass(robot, wheel);
  const Eigen::AlignedBox3d outline_m = outline_of(robot, found);
  for (int part = 0; part < robot.size(); ++part) {
    repair_inertia(robot, part, found, part == trunk, most_gyration_m(robot, part, outline_m));
  }
  const double carried_kg = robot.mass_below(0).mass_kg / std::ssize(found.wheels);
  for (const Roller& wheel : found.wheels) {
    if (robot.mass_below(wheel.part).mass_kg >= kLightestWheelsShare * carried_kg) continue;
    Part& part = robot.parts[wheel.part];
    const double moved_kg = std::min(kGuessedWheelsShare * carried_kg, 0.05 * body.mass_kg);
    body.mass_kg -= moved_kg;
    part.mass_kg += moved_kg;
    part.inertia_kg_m2 += box_inertia(moved_kg, Vec3::Constant(1.5 * wheel.tyre.radius_m));
    robot.assume("wheels with next to no mass are given some of the body's", part.name);
  }
}

}  // namespace hadley::urdf
