#include "ros/node_encoder.hpp"

#include <string>

#include "ros/odometry.hpp"

namespace hadley::ros {

NodeEncoder::NodeEncoder(const std::vector<FrameTree>& trees, bool has_odometer)
    : trees_(trees), has_odometer_(has_odometer) {
  for (const FrameTree& tree : trees) joints_.push_back({tree.transforms(true)});
}

void NodeEncoder::encode(const messages::Frame& frame, const sensors::OdometryReading& odometry, const Sink& sink) {
  const auto emit = [&](Stream stream, auto&& message) {
    sink(stamped(writer_, index_of({stream, frame.vehicle}), frame.time_s, message));
  };
  const FrameTree& tree = trees_.at(frame.vehicle);
  const messages::VehicleState& state = frame.state;
  tree.move(joints_[frame.vehicle].transforms, state);
  emit(Stream::kJointTf, joints_[frame.vehicle]);

  const std::string odom = tree.prefix + "odom";
  msg::Odometry reckoned = wheel_odometry(odometry, odom, tree.body(), tree.height_m);
  const core::Pose& believed = reckoned.pose.pose;
  const bool counting = has_odometer_ && !state.faults.failed(messages::Sensor::kOdometer);
  if (counting) {
    emit(Stream::kOdometryTf, msg::TfMessage{{transform_of(odom, tree.body(), believed)}});
    const Quat drift = state.pose.orientation * believed.orientation.conjugate();
    const core::Pose correction{state.pose.position_m - drift * believed.position_m, drift};
    emit(Stream::kCorrectionTf, msg::TfMessage{{transform_of("map", odom, correction)}});
  } else if (!has_odometer_) {
    emit(Stream::kCorrectionTf,
         msg::TfMessage{{transform_of("map", odom), transform_of(odom, tree.body(), state.pose)}});
  }
  emit(Stream::kGroundTruth, true_odometry(state, "map", tree.body()));
  if (!counting) return;
  emit(Stream::kReckonedWheelOdom, reckoned);
  emit(Stream::kReckonedOdom, reckoned);
}

}  // namespace hadley::ros
