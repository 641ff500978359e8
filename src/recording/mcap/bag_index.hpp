#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "mcap/message.hpp"

// What rosbag2 needs to play a recording. It is in version 5 of its format, which Humble writes and all later read.
namespace hadley::mcap {

inline constexpr std::string_view kBagIndexName = "metadata.yaml";

// A topic's offered_qos_profiles: reliable, and transient-local if it is latched.
std::string offered_qos(const Topic& topic);

struct TopicCount {
  Topic topic;
  std::uint64_t messages = 0;
};

// The text of the index of a bag that is this one file.
std::string bag_index(const std::filesystem::path& recording, std::span<const TopicCount> topics,
                      std::uint64_t first_ns, std::uint64_t last_ns);

}  // namespace hadley::mcap
