#pragma once

#include <string>

#include "dds/participant.hpp"
#include "mcap/message.hpp"

namespace hadley::dds {

// As ROS 2 has it from Iron on (REP 2016): "RIHS01_" and the SHA-256 of the type's description.
std::string type_hash(const mcap::Topic& topic);

// With ROS's names on DDS: /scan is rt/scan, and sensor_msgs/msg/Imu is sensor_msgs::msg::dds_::Imu_. The `prefix` of a
// service's requests is rq, and of its replies rr.
EndpointSpec spec_of(const mcap::Topic& topic, Qos qos, const std::string& prefix = "rt");

}  // namespace hadley::dds
