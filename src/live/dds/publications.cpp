#include "dds/publications.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

#include "dds/names.hpp"
#include "ros/topics.hpp"

namespace hadley::dds {
namespace {

constexpr int kPacedDepth = 100, kUnpacedDepth = 1000, kBulkyDepth = 4;
// In an unpaced run. If a subscriber takes longer, none is waited for until DDS would have given it up.
constexpr std::chrono::seconds kTimeToAcknowledge{2}, kUsualLease{20};
constexpr std::chrono::milliseconds kTimeToFlush{500};
// A program's readers are found one by one. A new program may find our writers only at discovery's next heartbeat, a
// second later.
constexpr std::chrono::milliseconds kTimeToSubscribe{250}, kTimeToDiscover{1400}, kLateAcknowledgement{500};
constexpr std::uint64_t kOldestGreeting_ns = 1'000'000'000;

bool is_offered(const mcap::Topic& topic, ros::Stream stream, Tf tf) {
  // In a recording, /cmd_vel tells what the driver asked for. Here it would be taken for a command.
  if (!topic.for_node() || stream == ros::Stream::kCmdVel) return false;
  if (stream == ros::Stream::kOdometryTf) return tf != Tf::kNone;
  return stream != ros::Stream::kCorrectionTf || tf == Tf::kTruth;
}

bool is_bulky(const mcap::Topic& topic) {
  return topic.schema_name == "sensor_msgs/msg/PointCloud2" || topic.schema_name == "sensor_msgs/msg/Image";
}

}  // namespace

Publications::Publications(GraphNode& node, const std::vector<mcap::Topic>& topics, const NodeOptions& options)
    : paced_(options.paced), channels_(topics.size()) {
  for (int index = 0; index < std::ssize(topics); ++index) {
    const mcap::Topic& topic = topics[index];
    const ros::Stream stream = ros::place_of(index).stream;
    if (!is_offered(topic, stream, options.tf)) continue;
    // In real time, poses must not queue behind pictures. Otherwise all goes out in its order.
    const bool bulky = is_bulky(topic);
    const int depth = topic.latched ? 1 : bulky ? kBulkyDepth : paced_ ? kPacedDepth : kUnpacedDepth;
    const EndpointSpec spec = spec_of(topic, {.depth = depth, .background = paced_ && bulky, .bulky = bulky});
    channels_[index] = {&node.add_writer(spec), spec.qos, stream >= ros::Stream::kOdom};
  }
}

bool Publications::subscribed(int topic) const noexcept {
  const Writer* writer = channels_[topic].writer;
  return writer != nullptr && writer->peer_count() > 0;
}

void Publications::publish(const mcap::Message& message) {
  Channel& channel = channels_.at(message.topic);
  if (channel.writer == nullptr) return;
  if (channel.qos.latched) return channel.writer->write(message.payload);
  const std::scoped_lock lock(mutex_);
  // A paused run shows its last frame again and again, which a filter would take for new measurements.
  const bool repeated = std::exchange(channel.last_ns, message.time_ns) == message.time_ns && channel.of_vehicle;
  channel.last.assign(message.payload.begin(), message.payload.end());
  // A run that waits at its start leaves that moment to the greeting.
  under_way_ = under_way_ || paced_ || message.time_ns > 0;
  if (!repeated && under_way_) write(channel, message.payload);
}

void Publications::write(Channel& channel, Bytes payload) {
  channel.matches = channel.writer->matches();
  channel.greeted_at.reset();
  if (channel.writer->peer_count() == 0) return;
  // Before its history would lose a message.
  if (!paced_ && ++channel.undelivered > channel.qos.depth) {
    channel.undelivered = 1;
    if (Clock::now() >= waits_from_ && !channel.writer->await_delivery(kTimeToAcknowledge))
      waits_from_ = Clock::now() + kUsualLease;
  }
  channel.writer->write(payload);
}

void Publications::forget() {
  const std::scoped_lock lock(mutex_);
  for (Channel& channel : channels_) channel.last_ns.reset();
  under_way_ = true;
}

// Whether the subscribers that we have found have had the time to find us.
bool Publications::have_settled() {
  int matches = 0;
  for (const Channel& channel : channels_) matches += channel.writer != nullptr ? channel.writer->matches() : 0;
  if (std::exchange(matches_, matches) != matches) {
    std::vector<Guid> subscribers;
    for (const Channel& channel : channels_) {
      if (channel.writer != nullptr) std::ranges::copy(channel.writer->peers(), std::back_inserter(subscribers));
    }
    const bool all_known = std::ranges::all_of(subscribers, [&](const Guid& subscriber) {
      return std::ranges::any_of(subscribers_, std::bind_front(are_siblings, subscriber));
    });
    settled_at_ = std::max(settled_at_, Clock::now() + (all_known ? kTimeToSubscribe : kTimeToDiscover));
    subscribers_ = std::move(subscribers);
  }
  return Clock::now() >= settled_at_;
}

void Publications::greet_subscribers(std::uint64_t time_ns) {
  const std::scoped_lock lock(mutex_);
  if (!have_settled()) return;
  for (int index = 0; index < std::ssize(channels_); ++index) {
    Channel& channel = channels_[index];
    const ros::Stream stream = ros::place_of(index).stream;
    const bool is_news = stream == ros::Stream::kCommand || stream == ros::Stream::kEvent;
    if (channel.writer == nullptr) continue;
    const int newcomers = channel.writer->matches() - channel.matches;
    if (newcomers > 0 && channel.qos.bulky) channel.writer->send_heartbeat();
    if (is_news || !channel.last_ns || *channel.last_ns + kOldestGreeting_ns < time_ns) continue;
    // All subscribers get it, and a controller that is under way would answer it with one step too many.
    if (newcomers > 0 && (time_ns == 0 || channel.writer->peer_count() <= newcomers)) {
      write(channel, channel.last);
      channel.greeted_at = Clock::now();
    } else if (channel.greeted_at && channel.writer->await_delivery({})) {
      // A reader on Cyclone DDS that finds us late acknowledges what it has missed.
      if (Clock::now() - *channel.greeted_at > kLateAcknowledgement) write(channel, channel.last);
      channel.greeted_at.reset();
    }
  }
}

void Publications::flush() {
  const Clock::time_point deadline = Clock::now() + kTimeToFlush;
  for (const Channel& channel : channels_) {
    if (channel.writer != nullptr) channel.writer->await_delivery(std::max(deadline - Clock::now(), Clock::duration()));
  }
}

}  // namespace hadley::dds
