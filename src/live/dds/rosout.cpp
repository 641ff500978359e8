#include "dds/rosout.hpp"

#include <utility>

#include "dds/msg.hpp"
#include "dds/names.hpp"
#include "ros/cdr.hpp"
#include "ros/definition.hpp"

namespace hadley::dds {
namespace {

constexpr int kKeptLogs = 100;
// A sender's own words can make each text a new one.
constexpr std::size_t kMostTexts = 50;

}  // namespace

Rosout::Rosout(GraphNode& node, std::string name)
    : name_(std::move(name)),
      writer_(node.add_writer(spec_of(ros::make_topic<msg::Log>("/rosout", true), {kKeptLogs}))) {}

void Rosout::warn(const std::string& text) {
  const auto now = std::chrono::system_clock::now();
  const std::scoped_lock lock(mutex_);
  const bool listed = last_sent_.size() < kMostTexts || last_sent_.contains(text);
  const auto [entry, is_new] = last_sent_.try_emplace(listed ? text : "");
  if (now - entry->second < std::chrono::seconds(1)) return;
  entry->second = now;
  const auto now_ns = std::chrono::duration_cast<std::chrono::nanoseconds>(now.time_since_epoch());
  writer_.write(
      ros::cdr::Writer().encode(msg::Log{.stamp = ros::msg::time_of(now_ns.count()), .name = name_, .msg = text}));
  const core::WarningScope scope(warnings_);
  if (is_new && listed) core::warn("ROS: " + text);
}

}  // namespace hadley::dds
