#pragma once

#include <vector>

#include "messages/state.hpp"
#include "ros/frame_tree.hpp"
#include "ros/stamped.hpp"
#include "sensors/dead_reckoning.hpp"
#include "sensors/frames.hpp"
#include "sensors/plan.hpp"

namespace hadley::ros {

// Turns the sensors' readings into ROS 2 messages. For one thread; the trees and the plan must outlast it.
class SensorEncoder {
 public:
  SensorEncoder(const std::vector<FrameTree>& trees, const sensors::Plan& plan);

  void encode(const sensors::Scan& scan, const Sink& sink);
  // The planar scan that was made from that turn.
  void encode(const sensors::Scan& scan, msg::LaserScan planar, const Sink& sink);
  void encode(const sensors::StereoFrame& frame, const Sink& sink);
  void encode(const sensors::Picture& picture, const Sink& sink);
  // Sends the odometry only every kTicksPerOdometry, and nothing from a sensor that is off or has failed.
  void encode(const messages::Frame& frame, const sensors::ImuReading& imu, const sensors::OdometryReading& odometry,
              const Sink& sink);

 private:
  struct Batch;

  const std::vector<FrameTree>& trees_;
  const sensors::Plan& plan_;
  std::vector<int> rings_;
  cdr::Writer writer_;
};

}  // namespace hadley::ros
