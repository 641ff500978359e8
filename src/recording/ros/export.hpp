#pragma once

#include <filesystem>
#include <string>

#include "ros/bag.hpp"

namespace hadley::ros {

// Writes one topic as CSV, a row for each message, and returns the number of rows. An IMU's is a trace for cueing.
std::size_t export_topic(const Bag& bag, const std::string& topic, const std::filesystem::path& out);
// The same for a topic of poses, in the format of the TUM benchmark: time, x, y, z, and the quaternion's x, y, z, w.
std::size_t export_trajectory(const Bag& bag, const std::string& topic, const std::filesystem::path& out);

}  // namespace hadley::ros
