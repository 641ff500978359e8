#pragma once

#include <array>
#include <vector>

#include "messages/state.hpp"
#include "ros/frame_tree.hpp"
#include "ros/stamped.hpp"
#include "sensors/readings.hpp"

namespace hadley::ros {

// The frames and odometry of the ROS node, where the rover knows only what its wheels tell it. As REP 105 has it, its
// `odom` drifts, and a localiser ties that to `map`. For one thread; the trees must outlast it.
class NodeEncoder {
 public:
  static constexpr std::array kStreams{Stream::kJointTf,     Stream::kOdometryTf,        Stream::kCorrectionTf,
                                       Stream::kGroundTruth, Stream::kReckonedWheelOdom, Stream::kReckonedOdom};

  NodeEncoder(const std::vector<FrameTree>& trees, bool has_odometer);

  // Sends those streams, in that order. Nothing comes from an odometer that is off or has failed.
  void encode(const messages::Frame& frame, const sensors::OdometryReading& odometry, const Sink& sink);

 private:
  const std::vector<FrameTree>& trees_;
  const bool has_odometer_;
  std::vector<msg::TfMessage> joints_;  // by vehicle
  cdr::Writer writer_;
};

}  // namespace hadley::ros
