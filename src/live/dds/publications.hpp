#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <vector>

#include "dds/graph.hpp"
#include "dds/node.hpp"

namespace hadley::dds {

// The run's topics, as the node publishes them.
class Publications {
 public:
  Publications(GraphNode& node, const std::vector<mcap::Topic>& topics, const NodeOptions& options);

  // It does not lock.
  bool subscribed(int topic) const noexcept;
  void publish(const mcap::Message& message);
  // When time has jumped.
  void forget();
  // Call it often while the clock stands. It gives new subscribers the last messages, since no others will come.
  void greet_subscribers(std::uint64_t time_ns);
  // Gives the last messages a moment to arrive.
  void flush();

 private:
  using Clock = std::chrono::steady_clock;
  struct Channel {
    Writer* writer = nullptr;  // null if the node does not offer it
    Qos qos;
    bool of_vehicle = false;
    std::vector<std::uint8_t> last;
    std::optional<std::uint64_t> last_ns;
    int matches = 0;                              // of the writer, when it last wrote
    int undelivered = 0;                          // at most
    std::optional<Clock::time_point> greeted_at;  // until that is acknowledged
  };

  void write(Channel& channel, Bytes payload);
  bool have_settled();

  const bool paced_;
  std::mutex mutex_;
  std::vector<Channel> channels_;
  bool under_way_ = false;
  int matches_ = 0;  // of all writers, with these subscribers
  std::vector<Guid> subscribers_;
  Clock::time_point settled_at_, waits_from_;
};

}  // namespace hadley::dds
