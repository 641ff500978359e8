#include "dds/run_view.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "dds/decode.hpp"
#include "messages/actions.hpp"
#include "ros/msg.hpp"
#include "ros/topics.hpp"

namespace hadley::dds {
namespace {

constexpr std::chrono::seconds kLongestStandstill{120};

template <class Message>
Message own_message(const mcap::Message& message) {
  Message whole;
  if (!ros::cdr::decode(message.payload, whole)) return {};
  return whole;
}

double seconds_of(const ros::msg::Time& time) { return time.sec + 1e-9 * time.nanosec; }

}  // namespace

bool RunView::State::complete() const {
  return std::ranges::all_of(vehicles, [](const Vehicle& vehicle) { return vehicle.truth.has_value(); });
}

core::Pose RunView::State::in_map(const msg::Header& header, const core::Pose& pose) const {
  if (!pose.position_m.allFinite() || !std::isfinite(pose.orientation.norm())) {
    throw core::InputError("the pose has a number that is not finite");
  }
  // All zeros is what a message has if its sender leaves the orientation out.
  const Quat orientation = pose.orientation.norm() > 1e-6 ? pose.orientation.normalized() : Quat::Identity();
  const auto from = [&](const core::Pose& frame) {
    return core::Pose{frame * pose.position_m, frame.orientation * orientation};
  };
  const std::string frame = header.frame_id.substr(header.frame_id.starts_with('/') ? 1 : 0);
  if (frame.empty() || frame == "map" || frame == "world") return from({});
  for (const Vehicle& vehicle : vehicles) {
    if (vehicle.truth && frame == vehicle.body_frame) return from(vehicle.truth->pose);
    if (vehicle.odom && frame == vehicle.odom->child_frame_id) {
      return from({vehicle.odom->transform.translation, vehicle.odom->transform.rotation});
    }
  }
  throw core::InputError("the pose is in the frame '{}'; give it in map, odom or base_link", excerpt(frame));
}

void RunView::follow(const mcap::Message& message) {
  using enum ros::Stream;
  const auto [stream, vehicle] = ros::place_of(message.topic);
  const std::scoped_lock lock(mutex_);
  if (stream == kRosClock) {
    state_.time_ns = message.time_ns;
  } else if (stream == kTimeline) {
    follow_timeline(message);
  } else if (stream == kOdom) {
    follow_truth(state_.vehicles.at(vehicle), message);
  } else if (stream == kCorrectionTf) {
    state_.vehicles.at(vehicle).odom = own_message<ros::msg::TfMessage>(message).transforms.at(0);
  } else if (stream == kCommand) {
    const auto command = own_message<ros::msg::Command>(message);
    if (command.name == cmd::Place::kSpec.name) state_.vehicles.at(command.vehicle).placing = true;
  } else {
    return;
  }
  changed_.notify_all();
}

void RunView::follow_timeline(const mcap::Message& message) {
  const auto timeline = own_message<ros::msg::Timeline>(message);
  const std::string& state = timeline.state;
  state_.replaying = state == "playing" || state == "still" || state == "preparing";
  state_.paused = state == "paused" || (state_.replaying && state != "playing");
  state_.time_ns = message.time_ns;
  state_.stood_at_ns = state_.paused || state == "stepped" ? std::optional(message.time_ns) : std::nullopt;
  if (std::exchange(state_.jumps, timeline.jumps) == timeline.jumps) return;
  for (Vehicle& vehicle : state_.vehicles) vehicle = {.places = vehicle.places};
}

// Its acceleration is the mean since the message before.
void RunView::follow_truth(Vehicle& vehicle, const mcap::Message& message) {
  const auto odometry = own_message<ros::msg::Odometry>(message);
  const core::Pose& pose = odometry.pose.pose;
  const ros::msg::Twist twist{pose.orientation * odometry.twist.twist.linear,
                              pose.orientation * odometry.twist.twist.angular};
  msg::EntityState truth{{odometry.header.stamp, "map"}, pose, twist};
  if (std::exchange(vehicle.placing, false)) {
    ++vehicle.places;
  } else if (const auto& before = vehicle.truth) {
    const double since_s = seconds_of(truth.header.stamp) - seconds_of(before->header.stamp);
    truth.acceleration = since_s <= 0 ? before->acceleration
                                      : msg::Accel{(twist.linear - before->twist.linear) / since_s,
                                                   (twist.angular - before->twist.angular) / since_s};
  }
  vehicle.truth = truth;
  vehicle.body_frame = odometry.child_frame_id;
}

void RunView::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

RunView::State RunView::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

std::optional<RunView::State> RunView::await(const std::function<bool(const State&)>& reached) const {
  std::unique_lock lock(mutex_);
  while (!reached(state_)) {
    const std::uint64_t time_ns = state_.time_ns;
    const auto has_news = [&] { return closed_ || state_.time_ns != time_ns || reached(state_); };
    if (closed_ || !changed_.wait_for(lock, kLongestStandstill, has_news)) return std::nullopt;
  }
  return state_;
}

}  // namespace hadley::dds
