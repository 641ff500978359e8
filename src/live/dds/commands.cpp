#include "dds/commands.hpp"

#include <algorithm>
#include <span>
#include <string>

#include "core/error.hpp"
#include "dds/decode.hpp"
#include "server/commands.hpp"

namespace hadley::dds {
namespace {

using messages::Source;

// A named joint that turns or steers a wheel.
struct Actuator {
  std::size_t entry;  // of the message
  int wheel;
  double sign;
};

// ros2_control's bridge lists values only for the joints that have them.
double value_for(std::span<const Actuator> actuators, std::size_t index, const std::vector<double>& values,
                 const msg::JointCommand& joints, const char* key) {
  const Actuator& actuator = actuators[index];
  if (values.size() == joints.name.size()) return actuator.sign * values[actuator.entry];
  if (values.size() == actuators.size()) return actuator.sign * values[index];
  throw core::InputError("{} needs a {}, and that list has {} entries for {} names", joints.name[actuator.entry], key,
                         values.size(), joints.name.size());
}

}  // namespace

Commands commands_for(const ros::msg::Twist& twist, int vehicle) {
  if (!twist.linear.allFinite() || !twist.angular.allFinite()) {
    throw core::InputError("the twist has a number that is not finite");
  }
  return {{cmd::CmdVel{twist.linear.x(), twist.angular.z(), twist.linear.y()}, Source::kPerson, vehicle}};
}

Commands commands_for(const msg::PoseStamped& goal, int vehicle, const RunView::State& run,
                      const scenario::Setup& setup) {
  const Vec2 goal_m = run.in_map(goal.header, goal.pose).position_m.head<2>();
  if (!setup.plan.terrain->bounds().contains(goal_m)) throw core::InputError("the goal is off the map");
  return {{cmd::GoTo{goal_m.x(), goal_m.y()}, Source::kPerson, vehicle}};
}

Commands commands_for(const msg::JointCommand& joints, int vehicle, const scenario::Setup& setup) {
  const vehicle::Rover& rover = *setup.plan.vehicles[vehicle].rover;
  const std::vector<std::string>& names = setup.info.vehicles[vehicle].joint_names;
  if (joints.name.size() > names.size()) {
    throw core::InputError("it names {} joints, and the rover has {}", joints.name.size(), names.size());
  }
  std::vector<Actuator> motors, servos;
  for (std::size_t entry = 0; entry < joints.name.size(); ++entry) {
    const auto named = std::ranges::find(names, joints.name[entry]);
    if (named == names.end()) {
      throw core::InputError("there is no joint '{}'; /joint_states has their names", excerpt(joints.name[entry]));
    }
    const int link = static_cast<int>(named - names.begin()) + 1;
    for (int index = 0; index < std::ssize(rover.wheels); ++index) {
      const vehicle::RoverWheel& wheel = rover.wheels[index];
      const bool steers = wheel.steering >= 0 && rover.steering_joints[wheel.steering].link == link;
      if (wheel.link == link) motors.push_back({entry, index, wheel.forward_sign});
      if (steers) servos.push_back({entry, index, rover.steering_joints[wheel.steering].leftward_sign});
      if (steers) break;
    }
  }
  Commands commands;
  for (std::size_t i = 0; i < servos.size(); ++i) {
    const double angle_rad = value_for(servos, i, joints.position, joints, "position");
    commands.emplace_back(cmd::WheelAngle{servos[i].wheel, angle_rad}, Source::kPerson, vehicle);
  }
  for (std::size_t i = 0; i < motors.size(); ++i) {
    const double rate_rad_s = value_for(motors, i, joints.velocity, joints, "velocity");
    commands.emplace_back(cmd::WheelSpeed{motors[i].wheel, rate_rad_s}, Source::kPerson, vehicle);
  }
  if (commands.empty()) throw core::InputError("it names no joint that turns or steers a wheel");
  return commands;
}

Commands commands_for(const ros::msg::String& json, const scenario::Setup& setup) {
  const messages::Command command = server::parse_command(json.data, setup.info.vehicles);
  // DDS does not tell who is sending, nor soon enough that they have gone.
  if (command.is<cmd::SpeedUp>() || (command.target() == cmd::kRig && !command.has(cmd::kStop))) {
    throw core::InputError("{} is not taken from ROS; give it on the live link", command.name());
  }
  return {command};
}

}  // namespace hadley::dds
