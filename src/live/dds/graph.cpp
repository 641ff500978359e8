#include "dds/graph.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include "dds/names.hpp"
#include "ros/cdr.hpp"

namespace hadley::dds {
namespace {

// An endpoint's id is its GUID from Iron on. In Humble eight zeros follow. A later node reads Humble's message as one
// that lists no node, but Humble may run out of memory on the later one, so that is sent only if it is needed.
constexpr std::size_t kHumbleGidBytes = 24, kGidBytes = sizeof(Guid);
// Every ROS node writes here too. A listener that does not is some other tool, which gets both forms in turn.
constexpr std::chrono::milliseconds kTimeToFindWriter{1500};
constexpr std::size_t kEncapsulationBytes = 4;

std::size_t gid_bytes_in(Bytes info) {
  const std::size_t gid_end = kEncapsulationBytes + kHumbleGidBytes;
  const auto is_zero = [](std::uint8_t byte) { return byte == 0; };
  const bool padded = info.size() > gid_end &&
                      std::ranges::all_of(info.first(gid_end).subspan(kEncapsulationBytes + kGidBytes), is_zero);
  return padded ? kHumbleGidBytes : kGidBytes;
}

}  // namespace

mcap::Topic discovery_topic() {
  return {"ros_discovery_info", "rmw_dds_common/msg/ParticipantEntitiesInfo",
          fmt::format("Gid gid\nNodeEntitiesInfo[] node_entities_info_seq\n"
                      "{0:=<80}\nMSG: rmw_dds_common/Gid\nchar[16] data\n"
                      "{0:=<80}\nMSG: rmw_dds_common/NodeEntitiesInfo\n"
                      "string<=256 node_namespace\nstring<=256 node_name\nGid[] reader_gid_seq\nGid[] writer_gid_seq\n",
                      ""),
          true};
}

GraphNode::GraphNode(const Domain& domain, std::string name)
    : name_(std::move(name)),
      participant_(domain),
      info_(participant_.add_writer(spec_of(discovery_topic(), {.depth = 1}, ""))),
      others_(participant_.add_reader(spec_of(discovery_topic(), {.depth = 100}, ""), [this](const Sample& sample) {
        const std::scoped_lock lock(mutex_);
        if (!sample.payload.empty()) gid_bytes_[sample.id.writer] = gid_bytes_in(sample.payload);
      })) {}

Writer& GraphNode::add_writer(const EndpointSpec& spec) {
  Writer& writer = participant_.add_writer(spec);
  writers_.push_back(writer.guid());
  return writer;
}

Endpoint& GraphNode::add_reader(const EndpointSpec& spec, std::function<void(const Sample&)> on_sample) {
  Endpoint& reader = participant_.add_reader(spec, std::move(on_sample));
  readers_.push_back(reader.guid());
  return reader;
}

std::size_t GraphNode::wanted_gid_bytes() {
  const std::vector<Guid> listeners = info_.peers(), speakers = others_.peers();
  const std::scoped_lock lock(mutex_);
  std::erase_if(listening_since_, [&](const auto& entry) { return std::ranges::count(listeners, entry.first) == 0; });
  std::erase_if(gid_bytes_, [&](const auto& entry) { return std::ranges::count(speakers, entry.first) == 0; });
  std::size_t wanted = kHumbleGidBytes;
  for (const Guid& listener : listeners) {
    const auto speaker = std::ranges::find_if(speakers, std::bind_front(are_siblings, listener));
    if (speaker == speakers.end()) {
      const Clock::time_point since = listening_since_.try_emplace(listener, Clock::now()).first->second;
      if (Clock::now() - since > kTimeToFindWriter) wanted = kGidBytes;
    } else if (const auto heard = gid_bytes_.find(*speaker); heard != gid_bytes_.end() && *speaker != info_.guid()) {
      if (heard->second == kHumbleGidBytes) return kHumbleGidBytes;
      wanted = kGidBytes;
    }
  }
  return wanted;
}

void GraphNode::announce() {
  const std::size_t gid_bytes = wanted_gid_bytes();
  if (std::exchange(announced_gid_bytes_, gid_bytes) == gid_bytes) return;
  const auto declare = [&](auto& field) {
    const auto add_gid = [&](const Guid& guid) {
      std::array<std::uint8_t, kHumbleGidBytes> padded{};
      std::ranges::copy(guid, padded.begin());
      field("data", std::span(padded).first(gid_bytes));
    };
    add_gid(participant_.guid());
    field("nodes", std::uint32_t{1});
    field("node_namespace", std::string("/"));
    field("node_name", std::string(name_));
    for (const std::vector<Guid>& endpoints : {readers_, writers_}) {
      field("gids", static_cast<std::uint32_t>(endpoints.size()));
      std::ranges::for_each(endpoints, add_gid);
    }
  };
  info_.write(ros::cdr::Writer().encode(ros::view("", declare)));
}

}  // namespace hadley::dds
