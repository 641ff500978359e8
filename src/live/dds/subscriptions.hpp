#pragma once

#include <bitset>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "dds/commands.hpp"
#include "dds/graph.hpp"
#include "dds/node.hpp"
#include "dds/run_view.hpp"
#include "messages/command_source.hpp"

namespace hadley::dds {

// The topics that command the run.
class Subscriptions {
 public:
  using Report = std::function<void(const std::string&)>;

  // A DDS participant has one type for a topic, so stamped twists need `second`. Both must go before this does.
  Subscriptions(GraphNode& node, Participant& second, const scenario::Setup& setup, const NodeOptions& options,
                const RunView& view, messages::CommandSource::CommandSink sink, Report report);

 private:
  using AddReader = std::function<Endpoint&(const EndpointSpec&, std::function<void(const Sample&)>)>;

  template <class Message>
  const Endpoint& subscribe(const AddReader& add_reader, const std::string& name,
                            const std::function<Commands(const Message&)>& parse);
  void give(Commands commands);
  bool ends_turn(int vehicle);

  const scenario::Setup& setup_;
  const NodeOptions& options_;
  const messages::CommandSource::CommandSink sink_;
  const Report report_;
  std::mutex mutex_;
  std::map<Guid, std::uint64_t> last_samples_;             // by writer
  std::vector<std::vector<const Endpoint*>> controllers_;  // the readers of each vehicle's
  std::bitset<messages::kMaxVehicles> commanded_;          // for the next step in lockstep
};

}  // namespace hadley::dds
