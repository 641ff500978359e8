#include "mcap/bag_index.hpp"

#include <fmt/format.h>

namespace hadley::mcap {

std::string offered_qos(const Topic& topic) {
  // rmw's numbers. History 1 is keep-last, reliability 1 reliable, and liveliness 1 automatic.
  constexpr int kTransientLocal = 1, kVolatile = 2;
  constexpr std::string_view kInfinite = "\n    sec: 9223372036\n    nsec: 854775807";
  return fmt::format(
      "- history: 1\n  depth: {0}\n  reliability: 1\n  durability: {1}\n  deadline:{2}\n  lifespan:{2}\n"
      "  liveliness: 1\n  liveliness_lease_duration:{2}\n  avoid_ros_namespace_conventions: false",
      topic.latched ? 1 : 10, topic.latched ? kTransientLocal : kVolatile, kInfinite);
}

std::string bag_index(const std::filesystem::path& recording, std::span<const TopicCount> topics,
                      std::uint64_t first_ns, std::uint64_t last_ns) {
  std::string listed;
  std::uint64_t total = 0;
  for (const auto& [topic, messages] : topics) {
    total += messages;
    listed += fmt::format(R"(    - topic_metadata:
        name: {}
        type: {}
        serialization_format: cdr
        offered_qos_profiles: {:?}
      message_count: {}
)",
                          topic.name, topic.schema_name, offered_qos(topic), messages);
  }
  return fmt::format(R"(# Written by Hadley, for ros2 bag.
rosbag2_bagfile_information:
  version: 5
  storage_identifier: mcap
  duration:
    nanoseconds: {2}
  starting_time:
    nanoseconds_since_epoch: {1}
  message_count: {3}
  topics_with_message_count:
{4}  compression_format: ""
  compression_mode: ""
  relative_file_paths:
    - {0:?}
  files:
    - path: {0:?}
      starting_time:
        nanoseconds_since_epoch: {1}
      duration:
        nanoseconds: {2}
      message_count: {3}
)",
                     recording.filename().string(), first_ns, last_ns - first_ns, total, listed);
}

}  // namespace hadley::mcap
