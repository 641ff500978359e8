#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace hadley::mcap {

// Who is offered a topic. The recording and the live link have the true pose on /tf, and the ROS node has odometry
// there.
enum class Audience { kAll, kHadley, kNode, kNobody };

// A stream of ROS 2 messages in CDR.
struct Topic {
  std::string name;
  std::string schema_name;
  std::string schema;    // ros2msg, with its dependencies
  bool latched = false;  // the last message stays true, so a late subscriber is sent it
  Audience audience = Audience::kAll;

  bool for_hadley() const { return audience == Audience::kAll || audience == Audience::kHadley; }
  bool for_node() const { return audience == Audience::kAll || audience == Audience::kNode; }
};

// A view that lasts for the call that it is passed to.
struct Message {
  int topic = 0;  // an index into the run's list of topics
  std::uint64_t time_ns = 0;
  std::span<const std::uint8_t> payload;

  double time_s() const { return static_cast<double>(time_ns) / 1e9; }
};

using Sink = std::function<void(const Message&)>;

}  // namespace hadley::mcap
