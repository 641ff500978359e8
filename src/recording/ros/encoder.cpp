#include "ros/encoder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "ros/commands.hpp"
#include "ros/odometry.hpp"

namespace hadley::ros {
namespace {

constexpr messages::Tick kTicksPerRigStatus = 20;
// Heights are whole multiples of about 4 mm, which leaves zeros for the compressor.
constexpr float kHeightUnits_per_m = 256;
constexpr std::array kTimelineStates = {"live", "paused", "playing", "still", "preparing", "stepped"};

std::vector<double> coordinates(const std::vector<Vec2>& points, int axis) {
  std::vector<double> values(points.size());
  std::ranges::transform(points, values.begin(), [axis](const Vec2& point) { return point[axis]; });
  return values;
}

bool changed(auto& last_sent, const auto& now) { return std::exchange(last_sent, now) != now; }

msg::Faults faults_message(const messages::Faults& faults) {
  msg::Faults message;
  for (std::uint8_t wheel = 0; wheel < std::uint8_t{messages::kMaxWheels}; ++wheel) {
    if (faults.motors[wheel]) message.failed_motors.push_back(wheel);
    if (faults.locks[wheel]) message.locked_wheels.push_back(wheel);
  }
  for (std::size_t sensor = 0; sensor < messages::kSensorNames.size(); ++sensor) {
    if (faults.sensors[sensor]) message.sensors.emplace_back(messages::kSensorNames[sensor]);
  }
  return message;
}

}  // namespace

Encoder::Encoder(const messages::RunInfo& info, std::vector<FrameTree> trees)
    : info_(info), trees_(std::move(trees)), topics_(topics_of(info)) {
  for (const messages::VehicleInfo& vehicle : info.vehicles) {
    const FrameTree& tree = trees_.at(vehicles_.size());
    VehicleMessages& kept = vehicles_.emplace_back();
    kept.imu.header.frame_id = kept.status.header.frame_id = tree.body();
    kept.imu.orientation_covariance = kept.imu.angular_velocity_covariance = kept.imu.linear_acceleration_covariance =
        diagonal<3>(kExactVariance);
    kept.joints.name = vehicle.joint_names;
    kept.tf.transforms = {transform_of("map", "odom"), transform_of("odom", tree.body())};
    std::ranges::copy(tree.transforms(true), std::back_inserter(kept.tf.transforms));
  }
}

void Encoder::encode_scene(const Sink& sink) { send({Stream::kScene}, 0, msg::String{info_.scene_json}, sink); }

void Encoder::encode_robot(int vehicle, const std::string& urdf, const Sink& sink) {
  send({Stream::kRobotDescription, vehicle}, 0, msg::String{urdf}, sink);
}

// In one message, since a latched topic keeps only its last.
void Encoder::encode_fixed_frames(std::span<const core::Pose> starts, const Sink& sink) {
  msg::TfMessage all, without_truth;
  for (int vehicle = 0; vehicle < std::ssize(trees_); ++vehicle) {
    msg::TfMessage own{trees_[vehicle].transforms(false)};
    std::ranges::copy(own.transforms, std::back_inserter(without_truth.transforms));
    own.transforms.push_back(transform_of("odom", trees_[vehicle].prefix + "wheel_odom", starts[vehicle]));
    std::ranges::copy(own.transforms, std::back_inserter(all.transforms));
    if (vehicle > 0) send({Stream::kTfStatic, vehicle}, 0, own, sink);
  }
  send({Stream::kTfStatic}, 0, all, sink);
  send({Stream::kFixedTf}, 0, without_truth, sink);
}

void Encoder::send_tf(const messages::Frame& frame, const Sink& sink) {
  msg::TfMessage& tf = vehicles_.at(frame.vehicle).tf;
  tf.transforms[1].transform = {frame.state.pose.position_m, frame.state.pose.orientation};
  trees_[frame.vehicle].move(std::span(tf.transforms).subspan(2), frame.state);
  send({Stream::kTf, frame.vehicle}, frame.time_s, tf, sink);
  // tf2 listens only to /tf, where the first vehicle has given odom.
  if (frame.vehicle > 0) {
    send({Stream::kTf}, frame.time_s, msg::TfMessage{{tf.transforms.begin() + 1, tf.transforms.end()}}, sink);
  }
}

void Encoder::send_status(const messages::Frame& frame, const Sink& sink) {
  msg::Vehicle& status = vehicles_.at(frame.vehicle).status;
  status.state = frame.state;
  send({Stream::kVehicle, frame.vehicle}, frame.time_s, status, sink);
}

void Encoder::send_joints(const messages::Frame& frame, const Sink& sink) {
  msg::JointState& joints = vehicles_.at(frame.vehicle).joints;
  joints.joints = frame.state.joints;
  joints.count = frame.state.joint_count;
  send({Stream::kJointStates, frame.vehicle}, frame.time_s, joints, sink);
}

void Encoder::encode(const messages::Frame& frame, bool last, const Sink& sink) {
  VehicleMessages& kept = vehicles_.at(frame.vehicle);
  const messages::VehicleState& state = frame.state;
  const std::uint64_t time_ns = nanoseconds(frame.time_s);
  const std::uint64_t since_ns = std::exchange(kept.next_ns, time_ns + 1);
  // Whether a whole period has ended since the frame before. This keeps the rates if frames go missing.
  const auto due = [&](std::uint64_t rate_hz) {
    return last || time_ns - time_ns % (1'000'000'000 / rate_hz) >= since_ns;
  };
  const auto emit = [&](Stream stream, auto&& message) { send({stream, frame.vehicle}, frame.time_s, message, sink); };

  if (frame.vehicle == 0) {
    emit(Stream::kRosClock, msg::RosClock{msg::time_of(time_ns)});
    longest_tick_us_ = std::max(longest_tick_us_, frame.longest_tick_us);
    if (due(10)) {
      const auto longest_us = static_cast<float>(std::exchange(longest_tick_us_, 0));
      emit(Stream::kClock, msg::Clock{{}, frame.tick, frame.state_hash, longest_us, frame.overruns});
    }
    if (due(50)) encode_rig(frame.time_s, frame.rig, sink);
  }
  if (due(10)) {
    emit(Stream::kCmdVel, msg::Twist{{state.demanded_speed_m_s, 0, 0}, {0, 0, state.demanded_yaw_rate_rad_s}});
  }
  if (info_.every_tick || due(20)) send_status(frame, sink);
  if (state.articulation && due(20)) emit(Stream::kArticulation, msg::Articulation{{}, *state.articulation});
  if (state.steering_wheel_rad) {
    emit(Stream::kSteering, msg::Steering{{}, *state.steering_wheel_rad, state.steering_torque_n_m});
  }
  kept.imu.orientation = state.pose.orientation;
  kept.imu.angular_velocity = state.ride.angular_rate_B_rad_s;
  kept.imu.linear_acceleration = state.ride.specific_force_B_m_s2;
  emit(Stream::kImu, kept.imu);
  if (info_.every_tick || due(50)) send_joints(frame, sink);
  if (!due(50)) return;
  send_tf(frame, sink);
  emit(Stream::kOdom, true_odometry(state, "odom", trees_[frame.vehicle].body()));
}

void Encoder::encode_between(const messages::Frame& frame, const Sink& sink) {
  send_status(frame, sink);
  send_joints(frame, sink);
}

void Encoder::encode_world(const messages::Frame& frame, const Sink& sink) {
  if (changed(vehicles_.at(frame.vehicle).faults, frame.state.faults)) {
    send({Stream::kFaults, frame.vehicle}, frame.time_s, faults_message(frame.state.faults), sink);
  }
  if (changed(conditions_, frame.state.conditions)) {
    send({Stream::kConditions}, frame.time_s, msg::Conditions{{}, frame.state.conditions}, sink);
  }
}

void Encoder::encode_changes(const messages::Frame& frame, const Switches& switches, const Sink& sink) {
  encode_world(frame, sink);
  VehicleMessages& kept = vehicles_.at(frame.vehicle);
  if (changed(kept.goal, frame.state.goal)) {
    const auto& [place_m, waypoint, homing] = frame.state.goal;
    msg::Goal goal{{.frame_id = "map"},
                   place_m.has_value(),
                   place_m.value_or(Vec2::Zero()),
                   static_cast<std::uint32_t>(waypoint),
                   homing};
    send({Stream::kGoal, frame.vehicle}, frame.time_s, goal, sink);
  }
  if (changed(kept.console, std::pair(frame.state.console, switches))) {
    const auto& [power, cruise_m_s, headlights] = frame.state.console;
    msg::Console console{{},
                         std::string(messages::kPowerNames.at(static_cast<std::size_t>(power))),
                         cruise_m_s,
                         headlights,
                         switches.lidar,
                         switches.cueing_gain,
                         switches.delay_s};
    send({Stream::kConsole, frame.vehicle}, frame.time_s, console, sink);
  }
}

void Encoder::encode_rig_status(const messages::Frame& frame, std::string_view device, std::string_view fault,
                                const Sink& sink) {
  if (frame.vehicle != 0 || frame.tick % kTicksPerRigStatus != 0) return;
  send({Stream::kRig}, frame.time_s, msg::Rig{{}, frame.rig, std::string(device), std::string(fault)}, sink);
}

void Encoder::encode_event(const messages::TimedCommand& timed, const Sink& sink) {
  if (auto event = to_event(timed.command, info_)) send({Stream::kEvent}, messages::time_at(timed.tick), *event, sink);
}

void Encoder::encode_route(int vehicle, messages::Tick tick, const messages::Route& route, const Sink& sink) {
  msg::Route message{{.frame_id = "map"},
                     coordinates(route.points_m, 0),
                     coordinates(route.points_m, 1),
                     route.goal_m,
                     route.reaches_goal,
                     route.reason};
  send({Stream::kRoute, vehicle}, tick * info_.step_s, message, sink);
}

void Encoder::encode_hazards(int vehicle, messages::Tick tick, const messages::HazardMap& map, const Sink& sink) {
  msg::HazardMap message{{.frame_id = "map"}, map.origin_m, map.cell_m, map.datum_m};
  message.columns = map.columns;
  message.rows = map.rows;
  for (std::size_t cell = 0; cell < map.heights_m.size(); ++cell) {
    message.height_m.push_back(std::rint(map.heights_m[cell] * kHeightUnits_per_m) / kHeightUnits_per_m);
    message.slope_class.push_back(static_cast<std::int8_t>(map.slope_classes[cell]));
    message.hazard.push_back(static_cast<std::uint8_t>(map.hazards[cell]));
  }
  send({Stream::kHazards, vehicle}, messages::time_at(tick), message, sink);
}

void Encoder::encode_safe_return(int vehicle, messages::Tick tick, const messages::SafeReturn& way, const Sink& sink) {
  msg::SafeReturn message{{.frame_id = "map"},
                          coordinates(way.points_m, 0),
                          coordinates(way.points_m, 1),
                          way.length_m,
                          way.energy_wh,
                          way.battery_wh,
                          way.warning,
                          way.reason};
  send({Stream::kSafeReturn, vehicle}, messages::time_at(tick), message, sink);
}

void Encoder::encode(const messages::TimedCommand& timed, const Sink& sink) {
  const messages::Command& command = timed.command;
  if (command.is<cmd::FollowRoute>()) {
    const messages::Route none;
    encode_route(command.vehicle, timed.tick, command.route() != nullptr ? *command.route() : none, sink);
  }
  send({Stream::kCommand}, timed.tick * info_.step_s, to_message(timed), sink);
}

void Encoder::encode_rig(double time_s, const messages::RigState& rig, const Sink& sink) {
  send({Stream::kMotion}, time_s, msg::Motion{{}, rig}, sink);
}

void Encoder::encode_timeline(const Timeline& timeline, const Sink& sink) {
  const std::string state(kTimelineStates.at(static_cast<std::size_t>(timeline.state)));
  send({Stream::kTimeline}, timeline.time_s,
       msg::Timeline{{}, state, timeline.end_s, timeline.jumps, timeline.ends_live}, sink);
}

void Encoder::encode_tick_times(double time_s, std::span<const realtime::TickBin> bins, const Sink& sink) {
  msg::TickTimes times;
  for (const realtime::TickBin& bin : bins) {
    times.from_us.push_back(bin.from_us);
    times.to_us.push_back(bin.to_us);
    times.count.push_back(bin.count);
  }
  send({Stream::kTickTimes}, time_s, times, sink);
}

void Encoder::encode_summary(double time_s, std::string_view json, const Sink& sink) {
  send({Stream::kSummary}, time_s, msg::String{std::string(json)}, sink);
}

}  // namespace hadley::ros
