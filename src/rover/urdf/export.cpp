#include "urdf/export.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "mesh/mesh.hpp"
#include "urdf/solids.hpp"

namespace hadley::urdf {
namespace {

constexpr double kEndlessSlide_m = 20;
constexpr double kPassiveSpeed = 100;  // a URDF must give every limited joint one

std::string spaced(const Vec3& v) {
  return fmt::format("{:.12g} {:.12g} {:.12g}", v.x() + 0.0, v.y() + 0.0, v.z() + 0.0);
}

void set_numbers(pugi::xml_node node, std::initializer_list<std::pair<const char*, double>> numbers) {
  for (const auto& [name, value] : numbers) node.append_attribute(name) = fmt::format("{:.12g}", value + 0.0).c_str();
}

void add_origin(pugi::xml_node parent, const core::Pose& pose) {
  const Mat3 rotation = pose.orientation.toRotationMatrix();
  Vec3 angles_rad = core::roll_pitch_yaw(pose.orientation);
  // Pitched by a quarter turn, roll and yaw are one angle.
  if (std::abs(rotation(2, 0)) > 1 - 1e-12) {
    angles_rad = {0, std::copysign(core::kPi / 2, angles_rad.y()), std::atan2(-rotation(0, 1), rotation(1, 1))};
  }
  pugi::xml_node origin = parent.append_child("origin");
  origin.append_attribute("xyz") = spaced(pose.position_m).c_str();
  origin.append_attribute("rpy") = spaced(angles_rad).c_str();
}

std::string stl_of(const multibody::Shape& shape) {
  mesh::Mesh solid;
  solid.add(shape.vertices_m, shape.faces);
  std::ostringstream bytes;
  mesh::write_stl({&solid, 1}, "Hadley rover: metres", bytes);
  return bytes.str();
}

// The box round a mesh, or the cylinder if it is round about one of its axes, as a wheel is.
multibody::Shape stand_in_for(const multibody::Shape& mesh) {
  constexpr double kRoundWithin = 1.1;
  const Eigen::AlignedBox3d box_m = box_of(mesh.vertices_m);
  const Vec3 half_m = box_m.sizes() / 2;
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 along = Vec3::Unit(axis);
    double radius_m = 0;
    for (const Vec3& vertex_m : mesh.vertices_m)
      radius_m = std::max(radius_m, (vertex_m - box_m.center()).cross(along).norm());
    if (radius_m > kRoundWithin * std::min(half_m[(axis + 1) % 3], half_m[(axis + 2) % 3])) continue;
    return {.kind = multibody::ShapeKind::kCylinder,
            .pose = mesh.pose * core::Pose{box_m.center(), Quat::FromTwoVectors(Vec3::UnitZ(), along)},
            .half_size_m = {radius_m, radius_m, half_m[axis]}};
  }
  return {.pose = mesh.pose * core::Pose{box_m.center()}, .half_size_m = half_m};
}

class UrdfWriter {
 public:
  UrdfWriter(const RoverFile& file, LinkTree tree, std::filesystem::path out)
      : file_(file), tree_(std::move(tree)), out_(std::move(out)), robot_(document_.append_child("robot")) {}

  std::string text(const std::string& name) {
    robot_.append_attribute("name") = name.c_str();
    for (std::size_t i = 0; i < tree_.mechanism.size(); ++i) {
      add_link(tree_.mechanism[i]);
      if (i > 0) add_joint(tree_.mechanism[i], *tree_.entries[i]);
    }
    std::ostringstream text;
    document_.save(text, "  ");
    return text.str();
  }
  const std::map<std::filesystem::path, std::string>& meshes() const { return meshes_; }
  const std::set<std::string>& losses() const { return losses_; }

 private:
  void add_geometry(pugi::xml_node parent, multibody::Shape shape) {
    using enum multibody::ShapeKind;
    if (shape.kind == kMesh && (shape.faces.empty() || out_.empty())) {
      losses_.insert("a mesh without faces is written as the box or the cylinder round it");
      shape = stand_in_for(shape);
    }
    add_origin(parent, shape.pose);
    pugi::xml_node geometry = parent.append_child("geometry");
    const Vec3& half_m = shape.half_size_m;
    if (shape.kind == kBox) geometry.append_child("box").append_attribute("size") = spaced(2 * half_m).c_str();
    if (shape.kind == kSphere) set_numbers(geometry.append_child("sphere"), {{"radius", half_m.x()}});
    if (shape.kind == kCylinder) {
      set_numbers(geometry.append_child("cylinder"), {{"radius", half_m.x()}, {"length", 2 * half_m.z()}});
    }
    if (shape.kind != kMesh) return;
    const std::string name = fmt::format("{}-meshes/{}.stl", out_.stem().string(), meshes_.size() + 1);
    meshes_[out_.parent_path() / name] = stl_of(shape);
    geometry.append_child("mesh").append_attribute("filename") = name.c_str();
  }

  void add_link(const multibody::Link& link) {
    pugi::xml_node node = robot_.append_child("link");
    node.append_attribute("name") = link.name.c_str();
    if (link.mass_kg > 0) {
      pugi::xml_node inertial = node.append_child("inertial");
      add_origin(inertial, {link.centre_of_mass_m});
      set_numbers(inertial.append_child("mass"), {{"value", link.mass_kg}});
      const Mat3& i = link.inertia_kg_m2;
      set_numbers(
          inertial.append_child("inertia"),
          {{"ixx", i(0, 0)}, {"ixy", i(0, 1)}, {"ixz", i(0, 2)}, {"iyy", i(1, 1)}, {"iyz", i(1, 2)}, {"izz", i(2, 2)}});
    }
    for (const multibody::Shape& shape : link.shapes) {
      if (shape.collides) add_geometry(node.append_child("collision"), shape);
      if (!shape.visible) continue;
      pugi::xml_node visual = node.append_child("visual");
      add_geometry(visual, shape);
      const auto channel = [&](std::size_t at) { return std::stoi(shape.colour.substr(at, 2), nullptr, 16) / 255.0; };
      pugi::xml_node material = visual.append_child("material");
      material.append_attribute("name") = ("colour_" + shape.colour.substr(1)).c_str();
      material.append_child("color").append_attribute("rgba") =
          fmt::format("{:.4f} {:.4f} {:.4f} 1", channel(1), channel(3), channel(5)).c_str();
    }
  }

  // Its peak effort and speed.
  std::pair<double, double> drive_of(const multibody::Link& link, JointRole role) const {
    if (role == JointRole::kSteering) return {file_.steering.torque_n_m, file_.steering.rate_rad_s};
    if (role == JointRole::kStroke) return {file_.articulation.stroke_force_n, file_.articulation.stroke_speed_m_s};
    if (role != JointRole::kWheel) return {0, kPassiveSpeed};
    const auto tyre = std::ranges::find_if(link.shapes, [](const multibody::Shape& shape) {
      return shape.collides && shape.kind == multibody::ShapeKind::kCylinder;
    });
    return {file_.motors.torque_n_m,
            tyre == link.shapes.end() ? kPassiveSpeed : file_.motors.top_speed_m_s / tyre->half_size_m.x()};
  }

  // For the fixed joint of a link, and unlike that of any joint that moves.
  std::string mount_name(const multibody::Link& link) const {
    std::string name = link.name + "_mount";
    while (std::ranges::any_of(tree_.mechanism, [&](const auto& other) { return other.joint.name == name; }))
      name += '_';
    return name;
  }

  void add_joint(const multibody::Link& link, const LinkEntry& entry) {
    const multibody::Joint& joint = link.joint;
    const bool fixed = joint.kind == multibody::JointKind::kFixed, sliding = slides(entry.joint);
    pugi::xml_node node = robot_.append_child("joint");
    node.append_attribute("name") = (fixed ? mount_name(link) : joint.name).c_str();
    node.append_attribute("type") = fixed ? "fixed" : sliding ? "prismatic" : joint.range ? "revolute" : "continuous";
    node.append_child("parent").append_attribute("link") = tree_.mechanism[link.parent].name.c_str();
    node.append_child("child").append_attribute("link") = link.name.c_str();
    add_origin(node, link.pose);
    if (fixed) return;

    node.append_child("axis").append_attribute("xyz") = spaced(joint.axis).c_str();
    const pugi::xml_node limit = node.append_child("limit");
    const auto [lower, upper] = joint.range.value_or(std::array{-kEndlessSlide_m, kEndlessSlide_m});
    if (sliding || joint.range) set_numbers(limit, {{"lower", lower}, {"upper", upper}});
    const auto [effort, speed] = drive_of(link, entry.joint);
    set_numbers(limit, {{"effort", effort}, {"velocity", speed}});
    if (entry.damping > 0) set_numbers(node.append_child("dynamics"), {{"damping", entry.damping}});
    if (entry.stiffness > 0) losses_.insert("a URDF has no springs, so their stiffness is left out");
    if (!joint.follows) return;
    pugi::xml_node mimic = node.append_child("mimic");
    mimic.append_attribute("joint") =
        tree_.mechanism[multibody::find_link(tree_.mechanism, joint.follows->link)].joint.name.c_str();
    set_numbers(mimic, {{"multiplier", joint.follows->ratio}, {"offset", joint.follows->offset}});
  }

  const RoverFile& file_;
  LinkTree tree_;
  std::filesystem::path out_;  // empty if no file may be written
  pugi::xml_document document_;
  pugi::xml_node robot_;
  std::set<std::string> losses_;
  std::map<std::filesystem::path, std::string> meshes_;
};

}  // namespace

void export_urdf(const RoverFile& file, const std::string& origin, const std::filesystem::path& out) {
  UrdfWriter writer(file, build_link_tree(file, origin), out);
  const std::string text = writer.text(out.stem());
  std::vector outputs{out};
  for (const auto& [path, stl] : writer.meshes()) outputs.push_back(path);
  core::will_write(outputs);
  for (const auto& [path, stl] : writer.meshes()) core::write_text(path, stl);
  core::write_text(out, text);
  for (const std::string& loss : writer.losses()) core::warn(fmt::format("{}: {}", out.string(), loss));
}

std::string robot_description(const RoverFile& file, const LinkTree& tree, const std::string& name) {
  return UrdfWriter(file, tree, {}).text(name);
}

}  // namespace hadley::urdf
