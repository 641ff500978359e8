#include "recording/recording.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "recording/cdr.hpp"
#include "recording/ros_messages.hpp"
#include "recording/scanner.hpp"
#include "recording/topics.hpp"

namespace hadley::recording {
namespace {

// Over a day of a joystick's commands.
constexpr std::size_t kMaxKeptBytes = 1 << 30;

void require_valid(bool valid) {
  if (!valid) throw mcap::Broken("has a malformed message");
}

template <class Type>
Type decoded(const Message& message) {
  Type value;
  require_valid(cdr::decode(message.payload, value));
  return value;
}

// Topics go by name, so that a later release may add some; those are skipped.
std::string scan_streams(Scanner& scanner, const std::function<void(TopicPlace, const Message&)>& visit) {
  const std::vector<Topic> known = topics_of(scanner.info());
  std::map<int, std::size_t> index_of_channel;
  return scanner.scan([&](const Topic& topic, const Message& message) {
    const auto [entry, is_new] = index_of_channel.try_emplace(message.topic);
    if (is_new) entry->second = std::ranges::find(known, topic.name, &Topic::name) - known.begin();
    if (entry->second < known.size()) visit(place_of(static_cast<int>(entry->second)), message);
  });
}

Vec3 from_ros(const ros::Vector3& vector) { return Vec3(vector.data()); }

messages::Route from_ros(const ros::Route& message) {
  messages::Route route{{}, Vec2(message.goal_m.data()), message.reaches_goal, message.reason};
  require_valid(message.x_m.size() == message.y_m.size() && route.goal_m.allFinite());
  for (std::size_t i = 0; i < message.x_m.size(); ++i) {
    require_valid(route.points_m.emplace_back(message.x_m[i], message.y_m[i]).allFinite());
  }
  return route;
}

// A route's speeds follow the usual values of its command.
std::vector<double> take_speeds(ros::Command& message) {
  constexpr std::ptrdiff_t kUsual = std::tuple_size_v<decltype(messages::Command::values)>;
  if (message.name != name_of(messages::CommandKind::kFollowRoute) || std::ssize(message.values) <= kUsual) return {};
  std::vector<double> speeds_m_s(message.values.begin() + kUsual, message.values.end());
  require_valid(std::ranges::all_of(speeds_m_s, [](double speed_m_s) { return speed_m_s >= 0; }));
  message.values.resize(kUsual);
  return speeds_m_s;
}

messages::TimedCommand from_ros(const ros::Command& message, const messages::RunInfo& info, const std::string& file) {
  const auto kind = messages::named<messages::CommandKind>(messages::kCommandNames, message.name);
  const auto source = messages::named<messages::Source>(messages::kSourceNames, message.source);
  if (!kind || !source) {
    throw core::InputError(
        "{} holds the command '{:.40}' from '{:.40}', which this release does not know; update Hadley", file,
        message.name, message.source);
  }
  messages::Command command{*kind, *source, static_cast<int>(message.vehicle)};
  require_valid(message.tick >= 0 && message.vehicle < info.vehicles.size() &&
                message.values.size() <= command.values.size());
  std::ranges::copy(message.values, command.values.begin());
  return {message.tick, command};
}

// Returns the number of values.
template <class Value, class Item, std::size_t kMost>
int scatter(const std::vector<Value>& values, std::array<Item, kMost>& items, double Item::* field) {
  require_valid(values.size() <= kMost);
  for (std::size_t i = 0; i < values.size(); ++i) items[i].*field = values[i];
  return static_cast<int>(values.size());
}

void apply(const ros::Vehicle& status, messages::VehicleState& state) {
  state.mode = messages::named<messages::Mode>(messages::kModeNames, status.mode).value_or(state.mode);
  state.outcome = messages::named<messages::Outcome>(messages::kOutcomeNames, status.outcome).value_or(state.outcome);
  state.airborne = status.airborne;
  state.chassis_contact = status.chassis_contact;
  state.levelling = status.levelling;
  state.levelling_gain = status.levelling_gain;
  state.demanded_speed_m_s = status.demanded_speed_m_s;
  state.demanded_steer = status.demanded_steer;
  state.power_w = status.power_w;
  state.battery_share = status.battery_share;
  state.totals.distance_m = status.distance_m;
  state.totals.energy_wh = status.energy_wh;
  state.wheel_count = scatter(status.wheel_slip, state.wheels, &messages::WheelState::slip);
  scatter(status.wheel_sinkage_m, state.wheels, &messages::WheelState::sinkage_m);
  scatter(status.wheel_load_n, state.wheels, &messages::WheelState::load_n);
  scatter(status.wheel_torque_n_m, state.wheels, &messages::WheelState::torque_n_m);
}

void apply(const ros::JointState& joints, messages::VehicleState& state) {
  state.joint_count = scatter(joints.position, state.joints, &messages::JointState::position);
  scatter(joints.velocity, state.joints, &messages::JointState::velocity);
  scatter(joints.effort, state.joints, &messages::JointState::effort);
}

void apply(const ros::Odometry& odom, messages::VehicleState& state) {
  state.pose = {from_ros(odom.position), Quat(odom.orientation.data())};
  state.velocity_B_m_s = from_ros(odom.twist.linear);
  state.ride.angular_rate_B_rad_s = from_ros(odom.twist.angular);
}

void apply(const ros::Motion& motion, messages::RigState& rig) {
  require_valid(motion.legs_m.size() <= rig.legs_m.size());
  rig = {.offset_m = from_ros(motion.offset_m),
         .roll_pitch_yaw_rad = from_ros(motion.roll_pitch_yaw_rad),
         .leg_use = motion.leg_use,
         .limited = motion.limited,
         .at_rest = motion.at_rest};
  std::ranges::copy(motion.legs_m, rig.legs_m.begin());
}

void apply(const ros::Clock& clock, messages::Frame& frame) {
  frame.state_hash = clock.state_hash;
  frame.longest_tick_us = clock.longest_tick_us;
  frame.overruns = clock.overruns;
}

void update_from(messages::Frame& frame, Stream stream, const Message& message) {
  messages::VehicleState& state = frame.state;
  switch (stream) {
    case Stream::kClock:
      return apply(decoded<ros::Clock>(message), frame);
    case Stream::kMotion:
      return apply(decoded<ros::Motion>(message), frame.rig);
    case Stream::kVehicle:
      return apply(decoded<ros::Vehicle>(message), state);
    case Stream::kJointStates:
      return apply(decoded<ros::JointState>(message), state);
    case Stream::kImu:
      state.ride.specific_force_B_m_s2 = from_ros(decoded<ros::Imu>(message).linear_acceleration);
      return;
    case Stream::kCmdVel:
      state.demanded_yaw_rate_rad_s = decoded<ros::Twist>(message).angular[2];
      return;
    case Stream::kOdom:
      frame.time_s = message.time_ns / 1e9;
      return apply(decoded<ros::Odometry>(message), state);
    default:
      return;
  }
}

}  // namespace

bool update(messages::Frame& frame, Stream stream, const Message& message) {
  try {
    update_from(frame, stream, message);
    return true;
  } catch (const mcap::Broken&) {
    return false;
  }
}

Recording::Recording(std::filesystem::path path) : path_(std::move(path)) {
  Scanner scanner(path_);
  info_ = scanner.info();
  std::vector<messages::Route*> latest_routes(info_.vehicles.size());
  std::size_t kept_bytes = 0;
  flaw_ = scan_streams(scanner, [&](TopicPlace place, const Message& message) {
    if (place.stream == Stream::kRoute) {
      latest_routes[place.vehicle] = &routes_.emplace_back(from_ros(decoded<ros::Route>(message)));
    } else if (place.stream == Stream::kCommand) {
      auto given = decoded<ros::Command>(message);
      const std::vector<double> speeds_m_s = take_speeds(given);
      auto [tick, command] = from_ros(given, info_, path_.string());
      if (command.kind == messages::CommandKind::kFollowRoute) {
        // A route serves one command.
        messages::Route* route = std::exchange(latest_routes[command.vehicle], nullptr);
        require_valid(route != nullptr && (speeds_m_s.empty() || speeds_m_s.size() == route->points_m.size()));
        route->speeds_m_s = speeds_m_s;
        command.route = route;
      }
      commands_.push_back({tick, command});
    } else if (place.stream == Stream::kClock) {
      const auto clock = decoded<ros::Clock>(message);
      checkpoints_.push_back({clock.tick, clock.state_hash});
    } else if (place.stream == Stream::kSummary) {
      summary_json_ = decoded<ros::String>(message).data;
    } else {
      return;
    }
    kept_bytes += message.payload.size();
    if (kept_bytes > kMaxKeptBytes) throw mcap::Broken("has over 1 GiB of commands, routes and checkpoints");
  });
}

void Recording::for_each_frame(const std::function<void(const messages::Frame&)>& visit) const {
  Scanner scanner(path_);
  std::vector<messages::Frame> frames(scanner.info().vehicles.size());
  scan_streams(scanner, [&](TopicPlace place, const Message& message) {
    messages::Frame& frame = frames[place.vehicle];
    update_from(frame, place.stream, message);
    if (place.stream != Stream::kOdom) return;
    frame.vehicle = place.vehicle;
    frame.tick = std::llround(frame.time_s / info_.step_s);
    visit(frame);
  });
}

void Recording::for_each_message(const std::function<void(const Topic&, const Message&)>& visit) const {
  Scanner(path_).scan(visit);
}

}  // namespace hadley::recording
