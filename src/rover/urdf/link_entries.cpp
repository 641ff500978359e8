#include <algorithm>

#include <fmt/format.h>

#include "urdf/stages.hpp"

namespace hadley::urdf {
namespace {

ShapeUse use_of(const multibody::Shape& shape) {
  if (shape.is_caster) return ShapeUse::kCaster;
  if (!shape.collides) return ShapeUse::kVisual;
  return shape.visible ? ShapeUse::kBoth : ShapeUse::kCollision;
}

ShapeEntry entry_of(const multibody::Shape& shape) {
  using enum multibody::ShapeKind;
  ShapeEntry entry{shape.kind, use_of(shape), shape.pose.position_m, angles_deg(shape.pose.orientation)};
  const Vec3 half_m = shape.half_size_m.cwiseMax(1e-4);
  if (shape.kind == kBox) entry.size_m = 2 * half_m;
  if (shape.kind == kCylinder || shape.kind == kSphere) entry.radius_m = half_m.x();
  if (shape.kind == kCylinder) entry.length_m = 2 * half_m.z();
  for (const Vec3& vertex_m : shape.vertices_m) {
    // To 0.01 mm, which keeps the cockpit's scene short.
    const Vec3 rounded_m = (vertex_m * 1e5).array().round() / 1e5;
    entry.vertices_m.emplace_back(rounded_m.begin(), rounded_m.end());
  }
  for (const std::array<int, 3>& face : shape.faces) entry.faces.emplace_back(face.begin(), face.end());
  if (!shape.colour.empty()) entry.colour = shape.colour;
  return entry;
}

void describe_joint(const Part& part, LinkEntry& entry) {
  entry.joint = part.role;
  entry.joint_name = part.joint.name;
  entry.axis = part.joint.axis;
  entry.stiffness = part.stiffness;
  entry.damping = part.damping;
  if (const auto& range = part.joint.range) {
    if (part.is_hinge()) entry.range_deg = {core::degrees((*range)[0]), core::degrees((*range)[1])};
    if (!part.is_hinge()) entry.range_m = range;
  }
  if (const auto& coupling = part.joint.follows) {
    entry.follows = coupling->link;
    entry.follow_ratio = coupling->ratio;
    entry.follow_offset = coupling->offset;
  }
}

}  // namespace

std::vector<LinkEntry> link_entries(Robot& robot) {
  std::vector<LinkEntry> entries;
  for (Part& part : robot.parts) {
    const Mat3& inertia = part.inertia_kg_m2;
    LinkEntry entry{.name = part.name,
                    .parent = part.parent < 0 ? "" : robot.parts[part.parent].name,
                    .position_m = part.pose.position_m,
                    .roll_pitch_yaw_deg = angles_deg(part.pose.orientation),
                    .mass_kg = part.mass_kg,
                    .centre_of_mass_m = part.centre_of_mass_m,
                    .inertia_kg_m2 = inertia.diagonal(),
                    .inertia_products_kg_m2 = {inertia(0, 1), inertia(0, 2), inertia(1, 2)}};
    if (part.role != JointRole::kFixed) {
      describe_joint(part, entry);
    } else if (part.is_jointed() && !part.role_is_given) {
      robot.assume("joints held still", part.joint.name);
    }
    if (part.shapes.size() > kMaxShapes) {
      std::ranges::stable_partition(part.shapes, &multibody::Shape::collides);
      part.shapes.resize(kMaxShapes);
      robot.assume(fmt::format("only {} shapes of a link are kept", kMaxShapes), part.name);
    }
    for (const multibody::Shape& shape : part.shapes) entry.shapes.push_back(entry_of(shape));
    entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace hadley::urdf
