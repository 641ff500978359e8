#include "urdf/urdf_text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace hadley::urdf {
namespace {

constexpr double kNewestUrdf = 1.2;
constexpr double kNoLimit = 1e16;

class UrdfPreparer {
 public:
  UrdfPreparer(XmlFile& file, Robot& robot) : file_(file), robot_(robot), root_(file.root()) {}

  UrdfText prepare() && {
    version_ = core::to_number(root_.attribute("version").value()).value_or(1);
    if (version_ > kNewestUrdf) {
      file_.refuse(root_,
                   fmt::format("this is URDF {}, and Hadley reads up to {}; export it as that", version_, kNewestUrdf));
    }
    root_.remove_attribute("version");
    if (!root_.attribute("name")) root_.append_attribute("name") = "robot";
    for (const pugi::xml_node& element : elements_in(root_)) {
      const std::string tag = element.name();
      if (tag == "link" || tag == "joint") urdf_.places[element.attribute("name").value()] = file_.place_of(element);
      if (tag == "link") {
        prepare_link(element);
      } else if (tag == "joint") {
        prepare_joint(element);
      } else if (tag == "gazebo" || tag == "ros2_control") {
        urdf_.extensions.push_back(element);
      } else if (tag != "material") {
        robot_.note("ignored", "<" + tag + ">");
      }
    }
    check_tree();
    urdf_.text = file_.text();
    return std::move(urdf_);
  }

 private:
  void replace_quaternion(pugi::xml_node origin) const {
    const pugi::xml_attribute given = origin.attribute("quat_xyzw");
    if (given.empty()) return;
    if (!origin.attribute("rpy").empty()) file_.refuse(origin, "this <origin> has both rpy and quat_xyzw; remove one");
    const std::vector<double> xyzw = numbers_in(given.value()).value_or(std::vector<double>());
    const Quat turn = xyzw.size() == 4 ? Quat(xyzw.data()) : Quat(0, 0, 0, 0);
    if (!std::isnormal(turn.norm())) {
      file_.refuse(origin, fmt::format(R"(quat_xyzw is "{}"; give four numbers, as in "0 0 0 1")", given.value()));
    }
    origin.append_attribute("rpy") = fmt::to_string(fmt::join(angles_of(turn.normalized()), " ")).c_str();
    origin.remove_attribute(given);
  }

  void prepare_link(pugi::xml_node link) {
    for (pugi::xml_node element : elements_in(link)) {
      const std::string tag = element.name();
      replace_quaternion(element.child("origin"));
      if (tag == "inertial") continue;
      pugi::xml_node shape = element.child("geometry").first_child();
      const std::string kind = shape.name();
      element.remove_attribute("name");
      if (tag != "visual" && tag != "collision") {
        robot_.note("ignored", "<" + tag + ">");
        link.remove_child(element);
      } else if (kind == "capsule") {
        shape.set_name("cylinder");
        element.append_attribute("name") = kCapsuleMark;
      } else if (kind != "box" && kind != "cylinder" && kind != "sphere" && kind != "mesh") {
        urdf_.unknown_shapes[link.attribute("name").value()].emplace_back(kind.empty() ? tag : kind,
                                                                          tag == "collision");
        link.remove_child(element);
      }
    }
  }

  // From version 1.2, a limit that is left out is none.
  void prepare_joint(const pugi::xml_node& joint) {
    replace_quaternion(joint.child("origin"));
    pugi::xml_node limit = joint.child("limit");
    if (limit.empty()) return;
    const double unlimited = version_ >= kNewestUrdf ? kNoLimit : 0;
    for (const auto& [name, otherwise] : {std::pair("lower", -unlimited), std::pair("upper", unlimited),
                                          std::pair("effort", 0.0), std::pair("velocity", 0.0)}) {
      if (limit.attribute(name).empty()) limit.append_attribute(name) = otherwise;
      const double value = core::to_number(limit.attribute(name).value()).value_or(0);
      if (std::isinf(value)) limit.attribute(name) = std::copysign(kNoLimit, value);
    }
    const auto rate_of = [&](const char* name, double otherwise) {
      const pugi::xml_attribute given = limit.attribute(name);
      const std::optional<double> rate = given.empty() ? otherwise : core::to_number(given.value());
      if (!rate) file_.refuse(limit, fmt::format(R"({} is "{}"; give a number)", name, given.value()));
      return *rate;
    };
    const double acceleration = rate_of("acceleration", 0);
    urdf_.accelerations[joint.attribute("name").value()] = {acceleration, rate_of("deceleration", acceleration)};
  }

  void check_tree() {
    const auto links = root_.children("link");
    const auto joints = root_.children("joint");
    const std::size_t count =
        std::max(std::distance(links.begin(), links.end()), std::distance(joints.begin(), joints.end()));
    if (count > kMaxDescriptionLinks) {
      file_.refuse(root_, fmt::format("there are {} links; the limit is {}", count, kMaxDescriptionLinks));
    }
    std::map<std::string, std::string> parent_of;
    for (const pugi::xml_node& joint : joints) {
      const std::string& name = urdf_.joints.emplace_back(joint.attribute("name").value());
      const std::string parent = joint.child("parent").attribute("link").value();
      const std::string child = joint.child("child").attribute("link").value();
      if (parent.empty() || child.empty()) {
        file_.refuse(joint, fmt::format("joint {} needs a <parent link> and a <child link>", name));
      }
      std::string above = parent;
      while (above != child && parent_of.contains(above)) above = parent_of[above];
      if (above == child || !parent_of.try_emplace(child, parent).second) {
        file_.refuse(joint, fmt::format("joint {} closes a loop at link {}; a URDF is a tree, so use <mimic> instead",
                                        name, child));
      }
    }
  }

  XmlFile& file_;
  Robot& robot_;
  pugi::xml_node root_;
  double version_ = 1;
  UrdfText urdf_;
};

}  // namespace

UrdfText prepare_urdf(XmlFile& file, Robot& robot) { return UrdfPreparer(file, robot).prepare(); }

}  // namespace hadley::urdf
