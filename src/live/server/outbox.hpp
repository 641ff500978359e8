#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "server/limits.hpp"

namespace hadley::server {

// One WebSocket message.
struct Packet {
  bool text = false;
  std::string bytes;
};

// What waits to be sent to one client.
class Outbox {
 public:
  // A frame is soon out of date, so the oldest make way for it.
  void add_frame(Packet packet) {
    frames_.push(std::move(packet));
    while (frames_.bytes > kMaxQueuedFrameBytes && frames_.packets.size() > 1) frames_.pop();
  }

  // A scan or a picture would push out all the frames, so it waits apart, in place of the one before it on its topic.
  void add_large_frame(int topic, Packet packet) {
    const auto stale = std::ranges::find(large_frames_, topic, &LargeFrame::topic);
    if (stale == large_frames_.end()) return large_frames_.push_back({topic, std::move(packet)});
    stale->packet = std::move(packet);
  }

  void drop_frames() {
    frames_ = {};
    large_frames_.clear();
  }

  // A reply is never dropped, and goes before any frame.
  void add_reply(Packet packet) { replies_.push(std::move(packet)); }

  // The client has stopped reading but not asking.
  bool overflowed() const { return replies_.bytes > kMaxQueuedReplyBytes; }

  std::optional<Packet> take() {
    Queue& queue = replies_.packets.empty() ? frames_ : replies_;
    if (!queue.packets.empty()) return queue.pop();
    if (large_frames_.empty()) return std::nullopt;
    Packet packet = std::move(large_frames_.front().packet);
    large_frames_.pop_front();
    return packet;
  }

 private:
  struct Queue {
    std::deque<Packet> packets;
    std::size_t bytes = 0;

    void push(Packet packet) {
      bytes += packet.bytes.size();
      packets.push_back(std::move(packet));
    }
    Packet pop() {
      Packet packet = std::move(packets.front());
      packets.pop_front();
      bytes -= packet.bytes.size();
      return packet;
    }
  };

  struct LargeFrame {
    int topic = 0;
    Packet packet;
  };

  Queue frames_, replies_;
  std::deque<LargeFrame> large_frames_;
};

}  // namespace hadley::server
