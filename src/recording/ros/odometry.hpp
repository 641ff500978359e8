#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "messages/state.hpp"
#include "ros/standard_msg.hpp"
#include "sensors/readings.hpp"

// Odometry and covariances as ROS has them.
namespace hadley::ros {

// Of the truth. To ROS, a variance of zero means that it is unknown.
inline constexpr double kExactVariance = 1e-9;

template <std::size_t kAxes>
constexpr std::array<double, kAxes * kAxes> diagonal(double variance) {
  std::array<double, kAxes * kAxes> covariance{};
  for (std::size_t axis = 0; axis < kAxes; ++axis) covariance[axis * (kAxes + 1)] = variance;
  return covariance;
}

msg::Odometry true_odometry(const messages::VehicleState& state, std::string frame, std::string body);
// In the plane that is `height_m` above the frame's origin.
msg::Odometry wheel_odometry(const sensors::OdometryReading& reading, std::string frame, std::string body,
                             double height_m = 0);

}  // namespace hadley::ros
