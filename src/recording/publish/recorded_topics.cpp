#include "publish/recorded_topics.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "ros/topics.hpp"

namespace hadley::publish {
namespace {

// Replay, rewinding and the report stand on these.
bool always_recorded(ros::Stream stream) {
  using enum ros::Stream;
  return std::ranges::count(std::array{kScene, kSummary, kCommand, kClock, kEvent, kConditions, kOdom, kRoute},
                            stream) > 0;
}

// Whether `name` is the topic, or a folder above it.
bool names_topic(std::string_view name, std::string_view topic) {
  return topic.starts_with(name) && (topic.size() == name.size() || name.ends_with('/') || topic[name.size()] == '/');
}

// A bare topic stands for that of every vehicle.
std::vector<bool> topics_named(const std::vector<std::string>& names, const std::vector<std::string>& topics,
                               std::string_view key) {
  std::vector<bool> named(topics.size());
  for (const std::string& given : names) {
    const std::string name = given.starts_with('/') ? given : "/" + given;
    bool known = key == "skip" && name == "/cameras";  // whether it has topics depends on the rover
    for (int topic = 0; topic < std::ssize(topics); ++topic) {
      const ros::Stream stream = ros::place_of(topic).stream;
      if (!names_topic(name, topics[topic]) && !names_topic(name, topics[ros::index_of({stream})])) continue;
      named[topic] = known = true;
      if (key == "skip" && name == topics[topic] && always_recorded(stream)) {
        throw core::InputError("record.skip has {}, which replay and the report need; remove it", name);
      }
    }
    if (!known) {
      throw core::InputError("record.{} has {}, which is no topic; did you mean {}?", key, given,
                             core::nearest_word(name, topics).value_or(""));
    }
  }
  return named;
}

}  // namespace

std::vector<bool> recorded_topics(const scenario::Setup& setup) {
  std::vector<std::string> topics;
  for (const mcap::Topic& topic : ros::topics_of(setup.info)) {
    topics.push_back(topic.for_hadley() ? topic.name : "");
  }
  const scenario::Record& record = setup.scenario.record;
  const std::vector<bool> chosen = topics_named(record.only, topics, "only");
  const std::vector<bool> skipped = topics_named(record.skip, topics, "skip");
  std::vector<bool> recorded(topics.size());
  for (int topic = 0; topic < std::ssize(topics); ++topic) {
    if (topics[topic].empty()) continue;
    recorded[topic] =
        always_recorded(ros::place_of(topic).stream) || ((record.only.empty() || chosen[topic]) && !skipped[topic]);
  }
  return recorded;
}

}  // namespace hadley::publish
