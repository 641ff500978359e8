#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "core/ranges.hpp"
#include "core/text.hpp"
#include "urdf/gazebo.hpp"
#include "urdf/joint_tree.hpp"
#include "urdf/part_builder.hpp"
#include "urdf/readers.hpp"
#include "urdf/sdf_frames.hpp"
#include "urdf/sdf_model.hpp"
#include "urdf/solids.hpp"
#include "urdf/stages.hpp"
#include "vehicle/shape_mesh.hpp"

namespace hadley::urdf {
namespace {

constexpr double kSdfDensity_kg_m3 = 1000;
constexpr double kSdfNoLimit = 1e16;

struct SdfJointType {
  int freedoms;  // a loop is opened at its freest joint
  int axes;      // those that Hadley lets move
};
const std::map<std::string, SdfJointType> kSdfJointTypes{
    {"fixed", {0, 0}},     {"revolute", {1, 1}},  {"continuous", {1, 1}}, {"prismatic", {1, 1}}, {"screw", {1, 0}},
    {"universal", {2, 2}}, {"revolute2", {2, 2}}, {"ball", {3, 0}},       {"gearbox", {5, 0}}};

// The numbers have been checked. `otherwise` is SDF's default.
double number_below(pugi::xml_node element, const char* path, double otherwise) {
  return core::to_number(element.first_element_by_path(path).child_value()).value_or(otherwise);
}

Vec3 vector_below(pugi::xml_node element, const char* name, const Vec3& otherwise) {
  const std::optional<std::vector<double>> numbers = numbers_in(element.child_value(name));
  return numbers && numbers->size() == 3 ? Vec3(numbers->data()) : otherwise;
}

std::string colour_of(pugi::xml_node diffuse) {
  std::vector<double> shares = numbers_in(diffuse.child_value()).value_or(std::vector<double>());
  shares.resize(3, 0.7);
  const auto share = [&](int channel) { return static_cast<float>(std::clamp(shares[channel], 0.0, 1.0)); };
  return colour_text(share(0), share(1), share(2));
}

Mat3 tensor_of(pugi::xml_node inertia) {
  const auto term = [&](const char* name, double otherwise) { return number_below(inertia, name, otherwise); };
  return Mat3{{term("ixx", 1), term("ixy", 0), term("ixz", 0)},
              {term("ixy", 0), term("iyy", 1), term("iyz", 0)},
              {term("ixz", 0), term("iyz", 0), term("izz", 1)}};
}

// A ball or a cylinder as a mesh, which can be stretched or pointed.
multibody::Shape rounded_mesh(multibody::ShapeKind kind, const Vec3& half_m, bool is_pointed) {
  const mesh::Mesh surface = mesh_of({.kind = kind, .half_size_m = half_m});
  multibody::Shape shape{.kind = multibody::ShapeKind::kMesh, .half_size_m = half_m, .faces = surface.faces};
  for (const Eigen::Vector3f& vertex_m : surface.vertices_m) {
    shape.vertices_m.push_back(is_pointed && vertex_m.z() > 0 ? Vec3(0, 0, half_m.z()) : vertex_m.cast<double>());
  }
  return shape;
}

void add_sdf_shape(pugi::xml_node geometry, const ShapeSite& site, PartBuilder& builder) {
  using enum multibody::ShapeKind;
  const pugi::xml_node shape =
      geometry.find_child([](pugi::xml_node child) { return child.type() == pugi::node_element; });
  const std::string_view kind = shape.name();
  const double radius_m = number_below(shape, "radius", kind == "capsule" || kind == "cone" ? 0.5 : 1);
  const double length_m = number_below(shape, "length", 1);
  if (kind == "box") {
    builder.add_primitive(kBox, vector_below(shape, "size", Vec3::Ones()) / 2, site);
  } else if (kind == "sphere") {
    builder.add_primitive(kSphere, Vec3::Constant(radius_m), site);
  } else if (kind == "cylinder") {
    builder.add_primitive(kCylinder, {radius_m, radius_m, length_m / 2}, site);
  } else if (kind == "capsule") {
    builder.add_capsule(radius_m, length_m, site);
  } else if (kind == "ellipsoid") {
    builder.add_shape(rounded_mesh(kSphere, vector_below(shape, "radii", Vec3::Ones()), false), site);
  } else if (kind == "cone") {
    builder.add_shape(rounded_mesh(kCylinder, {radius_m, radius_m, length_m / 2}, true), site);
  } else if (kind == "mesh") {
    const pugi::xml_node submesh = shape.child("submesh");
    builder.add_mesh({shape.child_value("uri"), vector_below(shape, "scale", Vec3::Ones()), submesh.child_value("name"),
                      submesh.child("center").text().as_bool()},
                     site);
  } else if (kind == "unknown") {
    builder.leave_out_shape(shape.child_value(), site.collides);
  }
}

// Links and joints go by their numbers in SdfFrames.
class SdfReader {
 public:
  SdfReader(XmlFile& file, Resources& resources, const std::string& model)
      : robot_{.origin = file.path().string(), .is_sdf = true},
        frames_(prepare_sdf_model(file, resources, model, robot_), robot_.origin),
        meshes_(resources),
        links_(frames_.all("link")),
        joints_(frames_.all("joint")) {}

  Robot read() && {
    robot_.name = frames_[0].name;
    add_parts();
    for (const int model : frames_.all("model")) {
      for (const pugi::xml_node& element : elements_in(frames_[model].element)) {
        const std::string_view tag = element.name();
        if (tag == "plugin") read_plugin(element, frames_.scope_in(model), robot_);
        if (tag == "ros2_control") read_ros2_control(element, robot_);
      }
    }
    return std::move(robot_);
  }

 private:
  std::string type_of(int joint) const {
    std::string type = core::lower_case(frames_[joint].element.attribute("type").value());
    if (kSdfJointTypes.contains(type)) return type;
    throw core::InputError(R"({}: joint {} has type="{:.100}", which SDF lacks; give one such as revolute or fixed)",
                           robot_.origin, frames_[joint].name, type);
  }

  // None for a joint to the world.
  std::optional<JointEnds> ends_of(int joint) const {
    const pugi::xml_node element = frames_[joint].element;
    const std::string parent = element.child_value("parent"), child = element.child_value("child");
    if (parent == "world" || child == "world") return std::nullopt;
    const auto index_of = [&](const std::string& name) {
      return static_cast<int>(std::ranges::find(links_, frames_.link_of(frames_.find(joint, name))) - links_.begin());
    };
    const JointEnds ends{index_of(parent), index_of(child), kSdfJointTypes.at(type_of(joint)).freedoms};
    if (ends.parent != ends.child) return ends;
    throw core::InputError("{}: joint {} has one link at both ends; mend it", robot_.origin, frames_[joint].name);
  }

  void add_parts() {
    if (links_.empty() || links_.size() > kMaxDescriptionLinks) {
      throw core::InputError("{}: there are {} links; the limit is {}, and a rover needs some", robot_.origin,
                             links_.size(), kMaxDescriptionLinks);
    }
    std::vector<JointEnds> ends;
    std::erase_if(joints_, [&](int joint) {
      const std::optional<JointEnds> found = ends_of(joint);
      found ? ends.push_back(*found) : robot_.note("ignored", "joint " + frames_[joint].name);
      return !found;
    });
    const auto mass_of = [&](int link) { return number_below(frames_[link].element, "inertial/mass", 1); };
    const JointTree tree = span_tree(core::transformed(links_, mass_of), ends);
    for (const int joint : tree.cut_joints)
      robot_.assume("closed loops are opened at these joints", frames_[joints_[joint]].name);
    for (const int link : tree.loose_links)
      robot_.assume("links that no joint holds are left out", frames_[links_[link]].name);
    std::vector<int> part_of(links_.size());
    for (const Branch& branch : tree.branches) {
      part_of[branch.link] = add_part(branch, branch.parent < 0 ? -1 : part_of[branch.parent]);
    }
    for (auto& [part, leader] : mimics_) {
      const int found = robot_.find_joint(leader);
      if (found <= 0 || found == part) {
        throw core::InputError("{}: {} mimics {}, which is not another joint; mend the name", robot_.origin,
                               robot_.parts[part].joint.name, leader);
      }
      robot_.parts[part].joint.follows->link = robot_.parts[found].name;
    }
  }

  PartBuilder start_part(const std::string& name, const std::string& joint, int parent, const core::Pose& frame) {
    part_poses_.push_back(frame);
    Part part{{.name = name, .parent = parent, .joint = {.name = joint}}};
    if (parent >= 0) part.pose = inverse(part_poses_[parent]) * frame;
    return {robot_, meshes_, std::move(part), robot_.origin, robot_.origin};
  }

  // A part's origin is on its joint's axis, which an SDF link's need not be. The root has the model's axes.
  int add_part(const Branch& branch, int parent) {
    const int link = links_[branch.link], joint = parent < 0 ? -1 : joints_[branch.joint];
    const std::string &name = frames_[link].name, joint_name = joint < 0 ? "" : frames_[joint].name;
    const auto [freedoms, axes] = kSdfJointTypes.at(joint < 0 ? "fixed" : type_of(joint));
    const core::Pose frame{frames_.pose(axes > 0 ? joint : link).position_m,
                           parent < 0 ? Quat::Identity() : frames_.pose(link).orientation};
    if (axes < freedoms) robot_.assume("joints held still", joint_name);
    if (axes == 2) {
      PartBuilder swivel = start_part(name + kSwivelSuffix, joint_name + kSwivelSuffix, parent, frame);
      read_axis(joint, branch.is_reversed ? "axis2" : "axis", branch.is_reversed, swivel);
      parent = swivel.finish();
    }
    PartBuilder builder = start_part(name, joint_name, parent, frame);
    if (axes > 0) read_axis(joint, axes == 2 && !branch.is_reversed ? "axis2" : "axis", branch.is_reversed, builder);
    read_link(link, builder);
    const int index = builder.finish();
    for (const pugi::xml_node& sensor : frames_[link].element.children("sensor")) {
      read_sensor(sensor, name, pose_in_part(sensor, link), robot_);
    }
    return index;
  }

  core::Pose pose_in_part(pugi::xml_node element, int link) const {
    return inverse(part_poses_.back()) * frames_.pose(element, link);
  }

  void read_axis(int joint, const char* tag, bool is_reversed, PartBuilder& builder) {
    using enum multibody::JointKind;
    const std::string type = type_of(joint);
    const pugi::xml_node axis = frames_[joint].element.child(tag);
    builder.require_of_joint(!axis.empty(), "lacks an <axis>; give one");
    const Vec3 given = vector_below(axis, "xyz", Vec3::UnitZ());
    builder.require_of_joint(!given.isZero(0), "is not valid SDF, since its axis is zero; give one, as in 0 1 0");
    const int base = frames_.find(joint, axis.child("xyz").attribute("expressed_in").value(), joint);
    const Vec3 in_part = part_poses_.back().orientation.conjugate() * frames_.pose(base).orientation * given;
    builder.set_joint(type == "prismatic" ? kSlide : kHinge, is_reversed ? -in_part : in_part);
    builder.set_dynamics(number_below(axis, "dynamics/damping", 0), number_below(axis, "dynamics/friction", 0));
    Part& part = builder.part();
    const double effort = number_below(axis, "limit/effort", -1);
    if (type != "continuous") {
      const double lower = number_below(axis, "limit/lower", -kSdfNoLimit);
      const double upper = number_below(axis, "limit/upper", kSdfNoLimit);
      builder.set_range(lower, upper);
      // Stops at one place lock a joint, as SDF did before it had fixed ones. But with no effort, they were never set.
      if (lower == upper && effort != 0) part.joint.kind = kFixed;
    }
    part.effort = std::max(0.0, effort);
    part.velocity = std::max(0.0, number_below(axis, "limit/velocity", 0));
    part.stiffness = std::max(0.0, number_below(axis, "dynamics/spring_stiffness", 0));
    if (part.stiffness > 0 && number_below(axis, "dynamics/spring_reference", 0) != 0) {
      robot_.assume("springs rest where the model stands, not at their spring_reference", part.joint.name);
    }
    if (const pugi::xml_node mimic = axis.child("mimic"); !mimic.attribute("joint").empty()) {
      const double ratio = number_below(mimic, "multiplier", 1);
      part.joint.follows = {"", ratio, number_below(mimic, "offset", 0) - ratio * number_below(mimic, "reference", 0)};
      mimics_.emplace_back(robot_.size(), frames_[joint].scope + mimic.attribute("joint").value());
    }
  }

  void read_link(int link, PartBuilder& builder) {
    const pugi::xml_node element = frames_[link].element, inertial = element.child("inertial");
    const std::vector<multibody::Shape>& shapes = builder.part().shapes;
    multibody::Link filled;
    for (const pugi::xml_node& collision : element.children("collision")) {
      const pugi::xml_node geometry = collision.child("geometry");
      const std::size_t first = shapes.size();
      add_sdf_shape(geometry, {pose_in_part(collision, link), true}, builder);
      if (!inertial.attribute("auto").as_bool()) continue;
      const double density = number_below(collision, "density", number_below(inertial, "density", kSdfDensity_kg_m3));
      for (std::size_t shape = first; shape < shapes.size(); ++shape) {
        // Half of each ball of a capsule is inside its cylinder.
        const bool is_cap = !geometry.child("capsule").empty() && shape > first;
        multibody::add_mass(filled, solid_of(shapes[shape], is_cap ? density / 2 : density), {});
      }
    }
    for (const pugi::xml_node& visual : element.children("visual")) {
      const pugi::xml_node diffuse = visual.child("material").child("diffuse");
      add_sdf_shape(visual.child("geometry"),
                    {pose_in_part(visual, link), false, diffuse.empty() ? "" : colour_of(diffuse)}, builder);
    }

    if (filled.mass_kg > 0) {
      const double scale = number_below(inertial, "mass", filled.mass_kg) / filled.mass_kg;
      return builder.set_mass(scale * filled.mass_kg, scale * filled.inertia_kg_m2, {filled.centre_of_mass_m});
    }
    if (inertial.child("mass").empty())
      robot_.assume("links with no <mass> have SDF's default of 1 kg", builder.part().name);
    // Without <inertia>, SDF has 1 kg m2 about each axis, whatever the link's size.
    const Mat3 tensor = inertial.child("inertia").empty() ? Mat3::Zero() : tensor_of(inertial.child("inertia"));
    builder.set_mass(number_below(inertial, "mass", 1), tensor, pose_in_part(inertial, link));
  }

  Robot robot_;
  SdfFrames frames_;
  MeshFiles meshes_;
  std::vector<int> links_, joints_;
  std::vector<core::Pose> part_poses_;               // in the outermost model
  std::vector<std::pair<int, std::string>> mimics_;  // a part, and the joint that it follows
};

}  // namespace

Robot read_sdf(XmlFile& file, Resources& resources, const std::string& model) {
  return SdfReader(file, resources, model).read();
}

}  // namespace hadley::urdf
