#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "dds/participant.hpp"
#include "mcap/message.hpp"

namespace hadley::dds {

// The topic on which nodes tell each other which endpoints are theirs.
mcap::Topic discovery_topic();

// A participant that is one node of ROS's graph.
class GraphNode {
 public:
  GraphNode(const Domain& domain, std::string name);

  // For one thread, before the first `announce`.
  Writer& add_writer(const EndpointSpec& spec);
  Endpoint& add_reader(const EndpointSpec& spec, std::function<void(const Sample&)> on_sample);
  // Call it often. It tells the graph of the node at first, and again whenever the other nodes need another form.
  void announce();

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t wanted_gid_bytes();

  const std::string name_;
  std::vector<Guid> readers_, writers_;
  std::size_t announced_gid_bytes_ = 0;
  std::map<Guid, Clock::time_point> listening_since_;
  std::mutex mutex_;
  std::map<Guid, std::size_t> gid_bytes_;  // of each writer that we have heard
  Participant participant_;
  Writer& info_;
  Endpoint& others_;
};

}  // namespace hadley::dds
