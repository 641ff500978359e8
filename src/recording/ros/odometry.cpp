#include "ros/odometry.hpp"

#include <cmath>
#include <utility>

namespace hadley::ros {
namespace {

// The 6 x 6 covariance from that of x, y and yaw. ROS marks an unmeasured axis with a huge variance.
std::array<double, 36> in_six_axes(const Mat3& covariance) {
  constexpr double kUnmeasured = 1e6;
  constexpr std::array<std::size_t, 3> kAxes{0, 1, 5};
  std::array<double, 36> whole = diagonal<6>(kUnmeasured);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) whole[6 * kAxes[row] + kAxes[column]] = covariance(row, column);
  }
  return whole;
}

}  // namespace

msg::Odometry true_odometry(const messages::VehicleState& state, std::string frame, std::string body) {
  return {{.frame_id = std::move(frame)},
          std::move(body),
          {state.pose, diagonal<6>(kExactVariance)},
          {{state.velocity_B_m_s, state.ride.angular_rate_B_rad_s}, diagonal<6>(kExactVariance)}};
}

msg::Odometry wheel_odometry(const sensors::OdometryReading& reading, std::string frame, std::string body,
                             double height_m) {
  const auto& [place_m, heading_rad, velocity_m_s, yaw_rate_rad_s, pose_covariance, twist_covariance] = reading;
  const core::Pose pose{{place_m.x(), place_m.y(), height_m},
                        Quat(std::cos(heading_rad / 2), 0, 0, std::sin(heading_rad / 2))};
  const msg::Twist twist{{velocity_m_s.x(), velocity_m_s.y(), 0}, {0, 0, yaw_rate_rad_s}};
  return {{.frame_id = std::move(frame)},
          std::move(body),
          {pose, in_six_axes(pose_covariance)},
          {twist, in_six_axes(twist_covariance)}};
}

}  // namespace hadley::ros
