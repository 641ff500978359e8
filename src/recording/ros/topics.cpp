#include "ros/topics.hpp"

#include <algorithm>
#include <array>

#include "ros/definition.hpp"
#include "ros/msg.hpp"

namespace hadley::ros {
namespace {

constexpr int kRunStreams = static_cast<int>(Stream::kOdom);
constexpr int kVehicleStreams = static_cast<int>(Stream::kCount) - kRunStreams;

}  // namespace

int index_of(TopicPlace place) { return static_cast<int>(place.stream) + place.vehicle * kVehicleStreams; }

TopicPlace place_of(int index) {
  const int vehicle = std::max(index - kRunStreams, 0) / kVehicleStreams;
  return {static_cast<Stream>(index - vehicle * kVehicleStreams), vehicle};
}

#define HADLEY_STREAM_TOPIC(stream, topic, type, latched, audience) \
  make_topic<msg::type>(topic, latched, Audience::audience),
const Topic& topic_of(Stream stream) {
  static const std::array topics = {HADLEY_STREAMS(HADLEY_STREAM_TOPIC)};
  return topics.at(static_cast<std::size_t>(stream));
}

std::vector<Topic> topics_of(const messages::RunInfo& info) {
  std::vector<Topic> topics(kRunStreams + info.vehicles.size() * kVehicleStreams);
  for (int index = 0; index < std::ssize(topics); ++index) {
    const auto [stream, vehicle] = place_of(index);
    topics[index] = topic_of(stream);
    // tf2 listens only to /tf.
    const bool shared = topics[index].audience == Audience::kNode && topics[index].name == "/tf";
    if (vehicle > 0 && !shared) topics[index].name.insert(0, "/" + info.vehicles[vehicle].name);
  }
  return topics;
}

}  // namespace hadley::ros
