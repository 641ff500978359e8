#include "urdf/gazebo.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"
#include "urdf/xml.hpp"

namespace hadley::urdf {
namespace {

void leave_out_value(const pugi::xml_node& element, Robot& robot) {
  robot.assume("settings that are not numbers are left out",
               fmt::format("<{}>{}", element.name(), element.child_value()));
}

std::optional<double> number_of(const pugi::xml_node& element, Robot& robot) {
  if (element.empty()) return std::nullopt;
  const auto numbers = numbers_in(element.attribute("value").as_string(element.child_value()));
  if (numbers && !numbers->empty() && std::isfinite(numbers->front())) return numbers->front();
  if (!numbers) leave_out_value(element, robot);
  return std::nullopt;
}

// A limit of 0 is none.
void tighten(double& limit, std::optional<double> other) {
  if (other && *other != 0) limit = limit > 0 ? std::min(limit, std::abs(*other)) : std::abs(*other);
}

void narrow_range(Part& part, double lower, double upper) {
  if (const auto& range = part.joint.range) {
    lower = std::max(lower, (*range)[0]);
    upper = std::min(upper, (*range)[1]);
  }
  if (lower < upper && upper - lower < kEndlessRange_rad) part.joint.range = {lower, upper};
}

Part* movable_part_of(const std::string& joint, Robot& robot) {
  // libsdformat adds this ending where an old file gives a joint the name of a link.
  for (const std::string& name : {joint, joint + "_joint"}) {
    if (const int part = robot.find_joint(name); part > 0 && robot.parts[part].is_jointed()) return &robot.parts[part];
  }
  return nullptr;
}

// Gazebo Classic for ROS 1 writes leftFrontJoint, and the others front_left_joint.
void read_driven_joints(const pugi::xml_node& plugin, const std::string& scope, Robot& robot) {
  const double lock_rad = number_at(plugin, {"steering_limit", "max_steer"}, robot).value_or(0);
  const std::optional<double> torque_n_m = number_at(plugin, {"max_wheel_torque", "wheelTorque", "torque"}, robot);
  for (const pugi::xml_node& element : elements_in(plugin)) {
    const std::string tag = core::lower_case(element.name()), joint = scope + element.child_value();
    const auto says = [&](const char* word) { return tag.find(word) != std::string::npos; };
    const int side = says("left") ? 1 : says("right") ? -1 : 0;
    if (!tag.ends_with("joint") || tag == "steering_wheel_joint") continue;
    Part* part = says("steer") ? movable_part_of(joint + kSwivelSuffix, robot) : nullptr;
    if (part == nullptr) part = movable_part_of(joint, robot);
    if (part == nullptr || !part->is_hinge()) {
      robot.note("ignored", fmt::format("<{}>{}, which is no hinge", element.name(), element.child_value()));
    } else if (says("steer")) {
      part->control = Control::kSteering;
      narrow_range(*part, -lock_rad, lock_rad);
    } else {
      part->control = Control::kWheel;
      part->side = side;
      tighten(part->effort, torque_n_m);
    }
  }
}

void read_drive_plugin(const pugi::xml_node& plugin, const std::string& scope, Robot& robot) {
  read_driven_joints(plugin, scope, robot);
  DriveSettings& drive = robot.drive;
  const auto number = [&](std::initializer_list<const char*> paths) { return number_at(plugin, paths, robot); };
  tighten(drive.top_speed_m_s, number({"max_linear_velocity", "max_velocity", "max_speed"}));
  // Gazebo Classic applies its wheel acceleration to the rim's speed, both ways.
  const std::optional<double> both_m_s2 = number({"max_wheel_acceleration", "wheelAcceleration"});
  for (double* limit : {&drive.acceleration_m_s2, &drive.braking_m_s2}) tighten(*limit, both_m_s2);
  tighten(drive.acceleration_m_s2, number({"max_linear_acceleration", "max_acceleration"}));
  tighten(drive.braking_m_s2, number({"min_linear_acceleration", "min_acceleration"}));
  tighten(drive.wheel_radius_m, number({"wheel_radius"}));
  tighten(drive.wheel_radius_m, number({"wheel_diameter", "wheelDiameter"}).value_or(0) / 2);
}

void read_interface(const pugi::xml_node& interface, Part& part, Robot& robot) {
  const auto parameter = [&](const char* name) {
    return number_of(interface.find_child_by_attribute("param", "name", name), robot);
  };
  const std::string tag = interface.name(), kind = interface.attribute("name").value();
  if (tag == "state_interface" && kind == "position") part.start_position = parameter("initial_value").value_or(0);
  if (tag != "command_interface") return;
  part.control = std::max(part.control, Control::kCommanded);
  if (kind == "velocity") tighten(part.velocity, parameter("max"));
  if (kind == "effort") tighten(part.effort, parameter("max"));
  if (kind == "acceleration") tighten(part.acceleration, parameter("max"));
  if (kind == "position") narrow_range(part, parameter("min").value_or(-1e9), parameter("max").value_or(1e9));
}

}  // namespace

std::optional<double> number_at(const pugi::xml_node& parent, std::initializer_list<const char*> paths, Robot& robot) {
  for (const char* path : paths) {
    if (const std::optional<double> number = number_of(parent.first_element_by_path(path), robot)) return number;
  }
  return std::nullopt;
}

std::optional<core::Pose> sdf_pose(const pugi::xml_node& pose) {
  const std::optional<std::vector<double>> numbers = numbers_in(pose.child_value());
  if (!numbers || !std::ranges::all_of(*numbers, [](double value) { return std::isfinite(value); }))
    return std::nullopt;
  if (numbers->empty()) return core::Pose();
  if (numbers->size() == 6) {
    const double unit_rad = pose.attribute("degrees").as_bool() ? core::radians(1) : 1;
    return core::Pose{Vec3(numbers->data()), Quat(core::rotation_of(unit_rad * Vec3(&(*numbers)[3])))};
  }
  if (numbers->size() != 7 || !std::isnormal(Quat(&(*numbers)[3]).norm())) return std::nullopt;
  return core::Pose{Vec3(numbers->data()), Quat(&(*numbers)[3]).normalized()};
}

core::Pose pose_in(const pugi::xml_node& element, Robot& robot) {
  const std::optional<core::Pose> pose = sdf_pose(element.child("pose"));
  if (pose && pose->position_m.norm() < 1e3) return *pose;
  leave_out_value(element.child("pose"), robot);
  return {};
}

void read_plugin(const pugi::xml_node& plugin, const std::string& scope, Robot& robot) {
  // libgazebo_ros_diff_drive.so and gz-sim-diff-drive-system both hold "diffdrive".
  std::string kind = core::lower_case(plugin.attribute("filename").value());
  std::erase_if(kind, [](char letter) { return letter == '_' || letter == '-'; });
  const auto is_any = [&](std::initializer_list<const char*> words) {
    return std::ranges::any_of(words, [&](const char* word) { return kind.find(word) != std::string::npos; });
  };
  const std::string name = plugin.attribute("name").value();
  if (is_any({"mecanum", "planarmove"})) robot.assume("wheels cannot roll sideways, so the rover skid-steers", name);
  if (is_any({"diffdrive", "skidsteer", "ackermann", "tricycle", "mecanum"})) {
    read_drive_plugin(plugin, scope, robot);
  } else if (is_any({"rosimu"})) {
    read_imu_plugin(plugin, scope, robot);
  } else if (is_any({"linearbattery"})) {
    const double volts = number_at(plugin, {"voltage", "open_circuit_voltage_constant_coef"}, robot).value_or(0);
    robot.drive.capacity_wh += std::max(0.0, volts * number_at(plugin, {"capacity"}, robot).value_or(0));
  } else {
    robot.note("ignored", "plugin " + name);
  }
}

void read_ros2_control(const pugi::xml_node& control, Robot& robot) {
  for (const pugi::xml_node& joint : control.children("joint")) {
    Part* part = movable_part_of(joint.attribute("name").value(), robot);
    if (part == nullptr) continue;
    for (const pugi::xml_node& interface : elements_in(joint)) read_interface(interface, *part, robot);
    const auto parameter = [&](const char* name) { return joint.find_child_by_attribute("param", "name", name); };
    if (const Part* leader = movable_part_of(parameter("mimic").child_value(), robot); leader && !part->joint.follows) {
      part->joint.follows = {leader->name, number_of(parameter("multiplier"), robot).value_or(1)};
    }
  }
}

void read_extension(const pugi::xml_node& extension, Robot& robot) {
  if (std::string_view(extension.name()) == "ros2_control") return read_ros2_control(extension, robot);
  const std::string reference = extension.attribute("reference").value();
  const bool is_link = std::ranges::count(robot.parts, reference, &Part::name) > 0;
  for (const pugi::xml_node& element : elements_in(extension)) {
    const std::string tag = element.name();
    Part* sprung = tag == "springStiffness" ? movable_part_of(reference, robot) : nullptr;
    if (tag == "plugin") {
      read_plugin(element, "", robot);
    } else if (tag == "sensor" && is_link) {
      read_sensor(element, reference, pose_in(element, robot), robot);
    } else if (sprung != nullptr) {
      sprung->stiffness = std::max(0.0, number_of(element, robot).value_or(0));
    } else {
      robot.note("ignored", "<" + tag + ">");
    }
  }
}

}  // namespace hadley::urdf
