#pragma once

#include <functional>
#include <optional>

#include "messages/run_info.hpp"
#include "ros/standard_msg.hpp"

namespace hadley::dds {

// A stand-in for a ROS stack, for the benchmark. It subscribes to every topic, and publishes any `twist` on /cmd_vel 50
// times a second, until its process is killed.
[[noreturn]] void run_probe(int domain, const messages::RunInfo& info,
                            const std::function<std::optional<ros::msg::Twist>()>& twist);

}  // namespace hadley::dds
