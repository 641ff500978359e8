#include "ros/channel_map.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "mcap/records.hpp"

namespace hadley::ros {

const ChannelMap::Channel& ChannelMap::channel_of(int channel, const Topic& recorded) {
  if (channel >= std::ssize(channels_)) channels_.resize(channel + 1);
  if (channels_[channel]) return *channels_[channel];
  Channel& added = *(channels_[channel] = std::make_unique<Channel>());
  const auto known = std::ranges::find_if(
      topics_, [&](const Topic& topic) { return topic.name == recorded.name && topic.for_hadley(); });
  if (known == topics_.end()) return added;
  if (known->schema != recorded.schema) {
    // No checksum covers a schema until the end of the file, so any other difference is taken for damage.
    const auto& [then, now] = added.schemas.emplace(recorded, *known);
    if (!then.compatible_with(now)) throw mcap::Broken("has a damaged or incompatible message definition");
  }
  added.topic = static_cast<int>(known - topics_.begin());
  return added;
}

std::optional<Message> ChannelMap::convert(const Topic& recorded, const Message& message) {
  const auto& [topic, schemas] = channel_of(message.topic, recorded);
  if (!topic) return std::nullopt;
  if (!schemas) return Message{*topic, message.time_ns, message.payload};
  // A damaged schema must not make a small message take long, or any message take much memory.
  const std::size_t max_values = std::min<std::size_t>(1000 + 2 * message.payload.size(), 1 << 18);
  try {
    converted_ = schemas->second.encode(schemas->first.decode(message.payload, max_values), max_values);
  } catch (const core::InputError&) {
    converted_.clear();
  }
  return Message{*topic, message.time_ns, converted_};
}

}  // namespace hadley::ros
