#include "ros/player.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace hadley::ros {
namespace {

// Scans, pictures and maps are made on workers, and may be filed earlier or later than their time.
bool in_time_order(int topic) {
  using enum Stream;
  return std::ranges::count(std::array{kCommand, kEvent, kRoute, kClock, kImu, kOdom}, place_of(topic).stream) > 0;
}

}  // namespace

Player::Player(const std::filesystem::path& path)
    : reader_(path), channels_(topics_of(info())), index_(topics_of(info()).size()) {
  reader_.read_indexes([&](std::uint64_t offset, const Topic& recorded, const mcap::McapReader::Extent& extent) {
    if (offsets_.empty() || offsets_.back() != offset) offsets_.push_back(offset);
    const std::optional<int> topic = channels_.topic_of(extent.channel, recorded);
    if (!topic) return;
    std::vector<IndexEntry>& entries = index_[*topic];
    const std::size_t chunk = offsets_.size() - 1;
    // A file that repeats an index must not have its chunk unpacked for each.
    if (entries.empty() || entries.back().chunk != chunk) entries.push_back({extent.first_ns, chunk});
    if (topic == index_of({Stream::kOdom})) end_ns_ = extent.last_ns;
  });
}

// A damaged chunk plays as a gap.
std::vector<Player::StoredMessage> Player::read_chunk(std::size_t chunk) {
  std::vector<StoredMessage> stored;
  reader_.scan_chunk(offsets_[chunk], [&](const Topic& recorded, const Message& raw) {
    const std::optional<Message> message = channels_.convert(recorded, raw);
    if (message)
      stored.push_back({message->topic, message->time_ns, {message->payload.begin(), message->payload.end()}});
  });
  return stored;
}

void Player::seek(std::uint64_t time_ns, const Sink& visit) {
  std::map<std::size_t, std::set<int>> wanted;  // by chunk, the topics whose last message it holds
  next_chunk_ = 0;
  for (int topic = 0; topic < std::ssize(index_); ++topic) {
    const auto later = std::ranges::upper_bound(index_[topic], time_ns, {}, &IndexEntry::first_ns);
    if (later == index_[topic].begin()) continue;
    wanted[std::prev(later)->chunk].insert(topic);
    if (topic == index_of({Stream::kOdom})) next_chunk_ = std::prev(later)->chunk;
  }
  for (const auto& [chunk, topics] : wanted) {
    const std::vector<StoredMessage> stored = read_chunk(chunk);
    std::map<int, std::uint64_t> last_ns;
    for (const StoredMessage& message : stored) {
      if (message.time_ns <= time_ns && topics.contains(message.topic)) last_ns[message.topic] = message.time_ns;
    }
    for (const StoredMessage& message : stored) {
      const auto last = last_ns.find(message.topic);
      if (last != last_ns.end() && last->second == message.time_ns)
        visit({message.topic, message.time_ns, message.payload});
    }
  }
  open_.clear();
  next_message_ = 0;
  sought_ns_ = time_ns;
}

void Player::visit_all(int topic, const Sink& visit) {
  for (const IndexEntry& entry : index_[topic]) {
    for (const StoredMessage& message : read_chunk(entry.chunk)) {
      if (message.topic == topic) visit({topic, message.time_ns, message.payload});
    }
  }
}

void Player::play_to(std::uint64_t time_ns, const Sink& visit) {
  for (;; ++next_message_) {
    while (next_message_ == open_.size()) {
      if (next_chunk_ == offsets_.size()) return;
      open_ = read_chunk(next_chunk_++);
      next_message_ = 0;
    }
    const StoredMessage& message = open_[next_message_];
    if (message.time_ns > time_ns && in_time_order(message.topic)) return;
    if (!sought_ns_ || message.time_ns > *sought_ns_) visit({message.topic, message.time_ns, message.payload});
  }
}

}  // namespace hadley::ros
