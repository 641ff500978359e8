#include <algorithm>
#include <mutex>
#include <tuple>

#include <console_bridge/console.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <urdf_parser/urdf_parser.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "urdf/gazebo.hpp"
#include "urdf/part_builder.hpp"
#include "urdf/readers.hpp"
#include "urdf/urdf_text.hpp"

namespace hadley::urdf {
namespace {

// urdfdom logs its errors, and after some of them carries on with half a link.
class ErrorLog : public console_bridge::OutputHandler {
 public:
  ErrorLog() { console_bridge::useOutputHandler(this); }
  ErrorLog(const ErrorLog&) = delete;
  ErrorLog& operator=(const ErrorLog&) = delete;
  ~ErrorLog() override { console_bridge::noOutputHandler(); }

  void log(const std::string& text, console_bridge::LogLevel level, const char* /*file*/, int /*line*/) override {
    if (level < console_bridge::CONSOLE_BRIDGE_LOG_ERROR) return;
    const bool of_colour = text.starts_with("Material") || text.starts_with("Visual material");
    if (!of_colour && errors.size() < 2) errors.emplace_back(core::trimmed(text).substr(0, 300));
  }

  std::vector<std::string> errors;
};

// urdfdom logs parts of the file as printf formats. So while its log is heard, it gets a text with no percent sign.
void require_valid(const UrdfText& urdf, const std::string& origin) {
  constexpr std::string_view kStandIn = "\uE025";  // for private use
  const ErrorLog log;
  if (::urdf::parseURDF(core::replaced(urdf.text, "%", kStandIn)) && log.errors.empty()) return;
  const std::string cause = core::replaced(fmt::to_string(fmt::join(log.errors, "; ")), kStandIn, "%");
  std::string place = origin;
  for (const auto& [name, its_place] : urdf.places) {
    if (cause.find("[" + name + "]") != std::string::npos) place = its_place;
  }
  throw core::InputError("{}: this is not a valid URDF ({}); mend the file", place, cause);
}

::urdf::ModelInterfaceSharedPtr parse_model(const UrdfText& urdf, const std::string& origin) {
  static std::mutex parsing;  // urdfdom's log is global
  const std::scoped_lock lock(parsing);
  require_valid(urdf, origin);
  // With no handler, nothing is formatted.
  return ::urdf::parseURDF(urdf.text);
}

Vec3 vector_of(const ::urdf::Vector3& v) { return {v.x, v.y, v.z}; }

core::Pose pose_of(const ::urdf::Pose& pose) {
  const ::urdf::Rotation& q = pose.rotation;
  return {vector_of(pose.position), Quat(q.w, q.x, q.y, q.z).normalized()};
}

// `element` is a visual or a collision.
void add_urdf_shape(const auto& element, bool collides, std::string colour, PartBuilder& builder) {
  using enum multibody::ShapeKind;
  const ShapeSite site{pose_of(element.origin), collides, std::move(colour)};
  const ::urdf::Geometry* geometry = element.geometry.get();
  if (const auto* mesh = dynamic_cast<const ::urdf::Mesh*>(geometry)) {
    builder.add_mesh({mesh->filename, vector_of(mesh->scale)}, site);
  } else if (const auto* box = dynamic_cast<const ::urdf::Box*>(geometry)) {
    builder.add_primitive(kBox, vector_of(box->dim) / 2, site);
  } else if (const auto* ball = dynamic_cast<const ::urdf::Sphere*>(geometry)) {
    builder.add_primitive(kSphere, Vec3::Constant(ball->radius), site);
  } else if (const auto& rod = dynamic_cast<const ::urdf::Cylinder&>(*geometry); element.name == kCapsuleMark) {
    builder.add_capsule(rod.radius, rod.length, site);
  } else {
    builder.add_primitive(kCylinder, {rod.radius, rod.radius, rod.length / 2}, site);
  }
}

class UrdfReader {
 public:
  UrdfReader(XmlFile& file, const Resources& resources)
      : robot_{.origin = file.path().string()},
        urdf_(prepare_urdf(file, robot_)),
        model_(parse_model(urdf_, robot_.origin)),
        meshes_(resources) {}

  Robot read() && {
    robot_.name = model_->getName();
    // The world is not part of the robot, and nor is the robot's place in it.
    ::urdf::LinkConstSharedPtr root = model_->getRoot();
    while ((root->name == "world" || root->name == "map" || root->name == "odom") && !root->inertial &&
           root->child_links.size() == 1) {
      robot_.note("ignored", "link " + root->name);
      root = root->child_links.front();
    }
    add_part(*root, -1);
    for (const pugi::xml_node& extension : urdf_.extensions) read_extension(extension, robot_);
    return std::move(robot_);
  }

 private:
  void add_part(const ::urdf::Link& link, int parent) {
    Part part{{.name = link.name, .parent = parent}};
    if (parent >= 0) {
      part.joint.name = link.parent_joint->name;
      part.pose = pose_of(link.parent_joint->parent_to_joint_origin_transform);
    }
    PartBuilder builder(robot_, meshes_, part, urdf_.places[link.name], urdf_.places[part.joint.name]);
    if (parent >= 0) read_joint(*link.parent_joint, builder);
    if (const auto& mass = link.inertial) {
      const Mat3 tensor{
          {mass->ixx, mass->ixy, mass->ixz}, {mass->ixy, mass->iyy, mass->iyz}, {mass->ixz, mass->iyz, mass->izz}};
      builder.set_mass(mass->mass, tensor, pose_of(mass->origin));
    }
    for (const auto& collision : link.collision_array) add_urdf_shape(*collision, true, "", builder);
    for (const auto& visual : link.visual_array) add_urdf_shape(*visual, false, colour_of(*visual), builder);
    for (const auto& [kind, collides] : urdf_.unknown_shapes[link.name]) builder.leave_out_shape(kind, collides);
    const int index = builder.finish();
    for (const std::string& name : urdf_.joints) {
      const ::urdf::Joint& joint = *model_->getJoint(name);
      if (joint.parent_link_name == link.name) add_part(*model_->getLink(joint.child_link_name), index);
    }
  }

  // A material that is undefined or only a texture comes as black.
  std::string colour_of(const ::urdf::Visual& visual) const {
    const auto& material = visual.material;
    if (!material || !model_->getMaterial(visual.material_name) || !material->texture_filename.empty()) return {};
    return colour_text(material->color.r, material->color.g, material->color.b);
  }

  void read_joint(const ::urdf::Joint& joint, PartBuilder& builder) {
    using ::urdf::Joint;
    using enum multibody::JointKind;
    if (joint.type == Joint::FLOATING || joint.type == Joint::PLANAR) robot_.assume("joints held still", joint.name);
    if (joint.type != Joint::REVOLUTE && joint.type != Joint::CONTINUOUS && joint.type != Joint::PRISMATIC) return;

    Part& part = builder.part();
    builder.set_joint(joint.type == Joint::PRISMATIC ? kSlide : kHinge, vector_of(joint.axis));
    if (const auto& limits = joint.limits) {
      part.effort = limits->effort;
      part.velocity = limits->velocity;
      std::tie(part.acceleration, part.deceleration) = urdf_.accelerations[joint.name];
      if (joint.type != Joint::CONTINUOUS) builder.set_range(limits->lower, limits->upper);
    }
    if (joint.dynamics) builder.set_dynamics(joint.dynamics->damping, joint.dynamics->friction);
    if (joint.safety) robot_.note("ignored", "<safety_controller>");
    if (const auto& mimic = joint.mimic) {
      const auto leader = model_->getJoint(mimic->joint_name);
      builder.require_of_joint(leader && leader->name != joint.name,
                               fmt::format("mimics {}, which is not another joint; mend the name", mimic->joint_name));
      part.joint.follows = {leader->child_link_name, mimic->multiplier, mimic->offset};
    }
  }

  Robot robot_;
  UrdfText urdf_;
  ::urdf::ModelInterfaceSharedPtr model_;
  MeshFiles meshes_;
};

}  // namespace

Robot read_urdf(XmlFile& file, const Resources& resources) { return UrdfReader(file, resources).read(); }

}  // namespace hadley::urdf
