#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "mcap/reader.hpp"
#include "ros/channel_map.hpp"

namespace hadley::ros {

// A recording that plays from any moment. Opening it unpacks nothing, and a seek only a few chunks. It ends at the last
// whole chunk. Messages are numbered and laid out as topics_of(info()) has them, whichever release recorded them.
class Player {
 public:
  explicit Player(const std::filesystem::path& path);

  const messages::RunInfo& info() const { return reader_.info(); }
  // Of the first vehicle's last pose.
  std::uint64_t end_ns() const { return end_ns_; }

  // Visits the last message of each topic up to that time, in the order of the file, and any others with its stamp: /tf
  // has one for each vehicle.
  void seek(std::uint64_t time_ns, const Sink& visit);
  // Visits every message of one topic, and stays where it is.
  void visit_all(int topic, const Sink& visit);
  // Visits what follows, up to that time, and perhaps a few messages from just after it.
  void play_to(std::uint64_t time_ns, const Sink& visit);

 private:
  struct StoredMessage {
    int topic = 0;
    std::uint64_t time_ns = 0;
    std::vector<std::uint8_t> payload;
  };
  // A chunk that holds a topic, and from when.
  struct IndexEntry {
    std::uint64_t first_ns = 0;
    std::size_t chunk = 0;
  };

  std::vector<StoredMessage> read_chunk(std::size_t chunk);

  mcap::McapReader reader_;
  ChannelMap channels_;
  std::vector<std::uint64_t> offsets_;          // of each chunk
  std::vector<std::vector<IndexEntry>> index_;  // by topic
  std::uint64_t end_ns_ = 0;

  std::vector<StoredMessage> open_;
  std::size_t next_message_ = 0, next_chunk_ = 0;
  std::optional<std::uint64_t> sought_ns_;
};

}  // namespace hadley::ros
