#include "urdf/part_builder.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "urdf/solids.hpp"

namespace hadley::urdf {
namespace {

constexpr double kMaxOffset_m = 20;

// False if one then lies too far out.
bool scale_pieces(std::vector<multibody::Shape>& pieces, const MeshReference& mesh) {
  Eigen::AlignedBox3d box_m;
  for (const multibody::Shape& piece : pieces) {
    if (mesh.centred) box_m.extend(bounds_of(piece));
  }
  const Vec3 centre_m = mesh.centred ? Vec3(box_m.center()) : Vec3::Zero();
  for (multibody::Shape& piece : pieces) {
    for (Vec3& vertex_m : piece.vertices_m) {
      vertex_m = (vertex_m - centre_m).cwiseProduct(mesh.scale);
      if (!(vertex_m.norm() < kMaxOffset_m)) return false;
    }
    if (mesh.scale.prod() < 0) std::ranges::for_each(piece.faces, std::ranges::reverse);
  }
  return true;
}

}  // namespace

PartBuilder::PartBuilder(Robot& robot, MeshFiles& meshes, Part part, std::string link_place, std::string joint_place)
    : robot_(robot),
      meshes_(meshes),
      part_(std::move(part)),
      link_place_(std::move(link_place)),
      joint_place_(std::move(joint_place)) {
  require_of_joint(part_.pose.position_m.norm() < kMaxOffset_m && part_.pose.orientation.coeffs().allFinite(),
                   "is over 20 m long; give sizes in metres");
}

void PartBuilder::require_of_link(bool holds, std::string_view cause_and_cure) const {
  if (!holds) throw core::InputError("{}: {} {}", link_place_, part_.name, cause_and_cure);
}

void PartBuilder::require_of_joint(bool holds, std::string_view cause_and_cure) const {
  if (!holds) throw core::InputError("{}: {} {}", joint_place_, part_.joint.name, cause_and_cure);
}

void PartBuilder::set_mass(double mass_kg, const Mat3& inertia_kg_m2, const core::Pose& pose) {
  require_of_link(mass_kg >= 0 && mass_kg <= 1e6, "has a mass that is not from 0 to 1e6 kg; mend it");
  require_of_link(mass_kg == 0 || pose.position_m.norm() < kMaxOffset_m,
                  "has its mass over 20 m away; give sizes in metres");
  multibody::add_mass(part_, {.mass_kg = mass_kg, .inertia_kg_m2 = inertia_kg_m2}, pose);
}

void PartBuilder::set_joint(multibody::JointKind kind, const Vec3& axis) {
  require_of_joint(std::isfinite(axis.norm()) && axis.norm() > 1e-9,
                   R"(has an axis of no length; give one, as in "0 1 0")");
  part_.joint.kind = kind;
  part_.joint.axis = axis.normalized();
}

void PartBuilder::set_range(double lower, double upper) {
  require_of_joint(lower <= upper, "has its lower limit above its upper; swap them");
  // CAD exporters write zeros for limits that were never set; others write a huge range for none.
  const double span = upper - lower;
  if (span > 0 && span < (part_.is_hinge() ? kEndlessRange_rad : kMaxOffset_m)) part_.joint.range = {lower, upper};
}

void PartBuilder::set_dynamics(double damping, double friction) {
  part_.damping = std::max(0.0, damping);
  if (friction > 0) robot_.assume("ignored, so joints turn freely", "joint friction");
}

void PartBuilder::add_primitive(multibody::ShapeKind kind, const Vec3& half_size_m, const ShapeSite& site) {
  add_shape({.kind = kind, .half_size_m = half_size_m}, site);
}

void PartBuilder::add_capsule(double radius_m, double length_m, const ShapeSite& site) {
  add_primitive(multibody::ShapeKind::kCylinder, {radius_m, radius_m, length_m / 2}, site);
  for (const double end_m : {length_m / 2, -length_m / 2}) {
    add_shape({multibody::ShapeKind::kSphere, {Vec3(0, 0, end_m)}, Vec3::Constant(radius_m)}, site);
  }
}

void PartBuilder::add_shape(multibody::Shape shape, const ShapeSite& site) {
  shape.pose = site.pose * shape.pose;
  require_of_link(shape.half_size_m.minCoeff() >= 0, "has a shape of negative size; mend it");
  require_of_link(shape.pose.position_m.norm() + 2 * shape.half_size_m.maxCoeff() < kMaxOffset_m,
                  "has a shape that reaches over 20 m; give sizes in metres");
  shape.collides = site.collides;
  shape.visible = !site.collides;
  if (shape.colour.empty()) shape.colour = site.colour;
  part_.shapes.push_back(std::move(shape));
}

void PartBuilder::add_mesh(const MeshReference& mesh, const ShapeSite& site) {
  LoadedMesh loaded = meshes_.load(mesh.address, mesh.submesh);
  if (!scale_pieces(loaded.pieces, mesh)) loaded = {.problem = "meshes over 20 m are left out; scale them to metres"};
  if (loaded.pieces.empty()) {
    (site.collides ? part_.lacks_collision : part_.lacks_visual) = true;
    const std::string problem(loaded.problem);
    robot_.assume(problem, mesh.address.substr(mesh.address.rfind('/') + 1));
    if (!loaded.tried.empty()) robot_.tried[problem].push_back(list_places(loaded.tried));
    return;
  }
  if (loaded.up != MeshUp::kUnstated && mesh.scale.prod() != 0) {
    part_.y_up_meshes.push_back({mesh.address, loaded.up, part_.shapes.size(), loaded.pieces.size(), mesh.scale});
  }
  for (multibody::Shape& piece : loaded.pieces) add_shape(std::move(piece), site);
}

void PartBuilder::leave_out_shape(const std::string& kind, bool collides) {
  robot_.note("ignored", "<" + kind + ">");
  if (collides) robot_.assume("links lose collision shapes of an unknown kind", part_.name);
}

int PartBuilder::finish() {
  robot_.parts.push_back(std::move(part_));
  return robot_.size() - 1;
}

}  // namespace hadley::urdf
