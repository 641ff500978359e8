#pragma once

#include <initializer_list>
#include <optional>
#include <string>

#include <pugixml.hpp>

#include "urdf/robot.hpp"

// What Gazebo's and ros2_control's elements say of a robot whose parts have been read.
namespace hadley::urdf {

// The end of the name of the first of the two hinges that an SDF universal joint becomes.
inline constexpr const char* kSwivelSuffix = "_swivel";

// A URDF's <gazebo> or <ros2_control>.
void read_extension(const pugi::xml_node& extension, Robot& robot);
void read_ros2_control(const pugi::xml_node& control, Robot& robot);
// `scope` precedes the names that it gives, if it is of a nested model.
void read_plugin(const pugi::xml_node& plugin, const std::string& scope, Robot& robot);
// `pose` is that of the sensor in `link`.
void read_sensor(const pugi::xml_node& sensor, const std::string& link, const core::Pose& pose, Robot& robot);
// A plugin of Gazebo Classic's that stands in for an IMU sensor.
void read_imu_plugin(const pugi::xml_node& plugin, const std::string& scope, Robot& robot);

// From the first of these paths below `parent` that is there. Of a vector, the first number.
std::optional<double> number_at(const pugi::xml_node& parent, std::initializer_list<const char*> paths, Robot& robot);
// A <pose> in any of SDF's forms; none if it is in no such form.
std::optional<core::Pose> sdf_pose(const pugi::xml_node& pose);
// That of an element. One that cannot be used is left out, with a warning.
core::Pose pose_in(const pugi::xml_node& element, Robot& robot);

}  // namespace hadley::urdf
