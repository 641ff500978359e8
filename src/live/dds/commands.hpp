#pragma once

#include <vector>

#include "dds/msg.hpp"
#include "dds/run_view.hpp"
#include "messages/command.hpp"
#include "scenario/setup.hpp"

// Commands from ROS's messages. Each of these throws an InputError for a message that cannot be obeyed.
namespace hadley::dds {

using Commands = std::vector<messages::Command>;

Commands commands_for(const ros::msg::Twist& twist, int vehicle);
Commands commands_for(const msg::PoseStamped& goal, int vehicle, const RunView::State& run,
                      const scenario::Setup& setup);
// The velocities of wheels' joints, and the positions of steering joints. The rover's other joints are passed over.
Commands commands_for(const msg::JointCommand& joints, int vehicle, const scenario::Setup& setup);
// Any command, in the live link's JSON.
Commands commands_for(const ros::msg::String& json, const scenario::Setup& setup);

}  // namespace hadley::dds
