#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "messages/state.hpp"
#include "ros/fields.hpp"

// The standard ROS 2 messages that Hadley uses.
namespace hadley::ros::msg {

struct Time {
  std::int32_t sec = 0;
  std::uint32_t nanosec = 0;
  HADLEY_MESSAGE("builtin_interfaces/Time", sec, nanosec)
};

inline Time time_of(std::uint64_t time_ns) {
  constexpr std::uint64_t kSecond_ns = 1'000'000'000;
  return {static_cast<std::int32_t>(time_ns / kSecond_ns), static_cast<std::uint32_t>(time_ns % kSecond_ns)};
}

struct RosClock {
  Time clock;
  HADLEY_MESSAGE("rosgraph_msgs/Clock", clock)
};

struct Header {
  Time stamp;
  std::string frame_id;
  HADLEY_MESSAGE("std_msgs/Header", stamp, frame_id)
};

struct String {
  std::string data;
  HADLEY_MESSAGE("std_msgs/String", data)
};

struct Twist {
  Vec3 linear = Vec3::Zero(), angular = Vec3::Zero();
  HADLEY_MESSAGE("geometry_msgs/Twist", linear, angular)
};

struct PoseWithCovariance {
  core::Pose pose;
  std::array<double, 36> covariance{};
  HADLEY_MESSAGE("geometry_msgs/PoseWithCovariance", pose, covariance)
};

struct TwistWithCovariance {
  Twist twist;
  std::array<double, 36> covariance{};
  HADLEY_MESSAGE("geometry_msgs/TwistWithCovariance", twist, covariance)
};

struct Odometry {
  Header header;
  std::string child_frame_id;
  PoseWithCovariance pose;
  TwistWithCovariance twist;
  HADLEY_MESSAGE("nav_msgs/Odometry", header, child_frame_id, pose, twist)
};

struct Transform {
  Vec3 translation = Vec3::Zero();
  Quat rotation = Quat::Identity();
  HADLEY_MESSAGE("geometry_msgs/Transform", translation, rotation)
};

struct TransformStamped {
  Header header;
  std::string child_frame_id;
  Transform transform;
  HADLEY_MESSAGE("geometry_msgs/TransformStamped", header, child_frame_id, transform)
};

struct TfMessage {
  std::vector<TransformStamped> transforms;
  HADLEY_MESSAGE("tf2_msgs/TFMessage", transforms)
};

struct Imu {
  Header header;
  Quat orientation = Quat::Identity();
  Vec3 angular_velocity = Vec3::Zero(), linear_acceleration = Vec3::Zero();
  std::array<double, 9> orientation_covariance{}, angular_velocity_covariance{}, linear_acceleration_covariance{};
  HADLEY_MESSAGE("sensor_msgs/Imu", header, orientation, orientation_covariance, angular_velocity,
                 angular_velocity_covariance, linear_acceleration, linear_acceleration_covariance)
};

struct JointState {
  static constexpr std::string_view type_name = "sensor_msgs/JointState";
  Header header;
  std::vector<std::string> name;
  std::array<messages::JointState, messages::kMaxJoints> joints;
  int count = 0;

  void declare(auto& field) {
    field("header", header);
    field("name", name);
    field("position", messages::column<double>(joints, count, &messages::JointState::position));
    field("velocity", messages::column<double>(joints, count, &messages::JointState::velocity));
    field("effort", messages::column<double>(joints, count, &messages::JointState::effort));
  }
};

struct PointField {
  static constexpr std::string_view constants =
      "uint8 INT8=1\nuint8 UINT8=2\nuint8 INT16=3\nuint8 UINT16=4\nuint8 INT32=5\nuint8 UINT32=6\nuint8 FLOAT32=7\n"
      "uint8 FLOAT64=8\n";
  static constexpr std::uint8_t kUint16 = 4, kFloat32 = 7;
  std::string name;
  std::uint32_t offset = 0;
  std::uint8_t datatype = kFloat32;
  std::uint32_t count = 1;
  HADLEY_MESSAGE("sensor_msgs/PointField", name, offset, datatype, count)
};

struct PointCloud {
  Header header;
  std::vector<PointField> fields;
  std::uint32_t height = 1, width = 0, point_step = 0, row_step = 0;
  std::vector<std::uint8_t> data;
  bool is_bigendian = false, is_dense = true;
  HADLEY_MESSAGE("sensor_msgs/PointCloud2", header, height, width, fields, is_bigendian, point_step, row_step, data,
                 is_dense)
};

struct LaserScan {
  Header header;
  float angle_min = 0, angle_max = 0, angle_increment = 0, time_increment = 0, scan_time = 0;
  float range_min = 0, range_max = 0;
  std::vector<float> ranges, intensities;
  HADLEY_MESSAGE("sensor_msgs/LaserScan", header, angle_min, angle_max, angle_increment, time_increment, scan_time,
                 range_min, range_max, ranges, intensities)
};

struct Image {
  Header header;
  std::uint32_t height = 0, width = 0, step = 0;
  std::string encoding;
  std::uint8_t is_bigendian = 0;
  std::vector<std::uint8_t> data;
  HADLEY_MESSAGE("sensor_msgs/Image", header, height, width, encoding, is_bigendian, step, data)
};

struct RegionOfInterest {
  std::uint32_t x_offset = 0, y_offset = 0, height = 0, width = 0;  // zeros: the whole image
  bool do_rectify = false;
  HADLEY_MESSAGE("sensor_msgs/RegionOfInterest", x_offset, y_offset, height, width, do_rectify)
};

struct CameraInfo {
  Header header;
  std::uint32_t height = 0, width = 0, binning_x = 0, binning_y = 0;
  std::string distortion_model = "plumb_bob";
  std::vector<double> d = std::vector<double>(5);
  std::array<double, 9> k{}, r{1, 0, 0, 0, 1, 0, 0, 0, 1};
  std::array<double, 12> p{};
  RegionOfInterest roi;
  HADLEY_MESSAGE("sensor_msgs/CameraInfo", header, height, width, distortion_model, d, k, r, p, binning_x, binning_y,
                 roi)
};

}  // namespace hadley::ros::msg
