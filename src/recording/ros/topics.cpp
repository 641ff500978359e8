#include "ros/topics.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "ros/definition.hpp"
#include "ros/msg.hpp"

namespace hadley::ros {
namespace {

constexpr int kRunStreams = static_cast<int>(Stream::kOdom);
constexpr int kNamedStreams = static_cast<int>(Stream::kCount), kCameraStreams = static_cast<int>(CameraStream::kCount);
constexpr int kVehicleStreams = kNamedStreams - kRunStreams + messages::kMaxCameras * kCameraStreams;

Topic camera_topic(Stream stream, const std::vector<std::string>& cameras) {
  constexpr std::array kNames{"/camera_info", "/image_raw", "/depth", "/labels"};
  const auto [camera, part] = std::div(static_cast<int>(stream) - kNamedStreams, kCameraStreams);
  if (camera >= std::ssize(cameras)) return {.audience = Audience::kNobody};
  Topic topic = topic_of(part == 0 ? Stream::kLeftInfo : Stream::kLeftImage);
  topic.name = "/cameras/" + cameras[camera] + kNames.at(part);
  return topic;
}

}  // namespace

Stream stream_of(int camera, CameraStream stream) {
  return static_cast<Stream>(kNamedStreams + camera * kCameraStreams + static_cast<int>(stream));
}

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
    topics[index] = stream < Stream::kCount ? topic_of(stream) : camera_topic(stream, info.cameras);
    if (topics[index].audience == Audience::kNobody) continue;
    // tf2 listens only to /tf.
    const bool shared = topics[index].audience == Audience::kNode && topics[index].name == "/tf";
    if (vehicle > 0 && !shared) topics[index].name.insert(0, "/" + info.vehicles[vehicle].name);
  }
  return topics;
}

}  // namespace hadley::ros
