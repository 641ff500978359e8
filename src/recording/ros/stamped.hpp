#pragma once

#include <cmath>

#include "ros/cdr.hpp"
#include "ros/msg.hpp"
#include "ros/topics.hpp"

namespace hadley::ros {

inline std::uint64_t nanoseconds(double time_s) { return std::llround(time_s * 1e9); }

// Puts the time in each header that the message has, and encodes it. The bytes last until the writer is next used.
Message stamped(cdr::Writer& writer, int topic, double time_s, auto&& message) {
  const std::uint64_t time_ns = nanoseconds(time_s);
  if constexpr (requires { message.header; }) message.header.stamp = msg::time_of(time_ns);
  if constexpr (requires { message.transforms; }) {
    for (auto& transform : message.transforms) transform.header.stamp = msg::time_of(time_ns);
  }
  return {topic, time_ns, writer.encode(message)};
}

}  // namespace hadley::ros
