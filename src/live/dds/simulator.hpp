#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "dds/node.hpp"
#include "dds/run_view.hpp"
#include "dds/service.hpp"
#include "messages/command_source.hpp"

namespace hadley::dds {

// The services of ROS's simulation_interfaces. Each answers once the run has shown that it has obeyed.
class Simulator {
 public:
  // The node must go after `stop`, and before this does.
  Simulator(GraphNode& node, const scenario::Setup& setup, const NodeOptions& options, const RunView& view,
            messages::CommandSource::CommandSink sink);
  void stop();

 private:
  using State = RunView::State;

  template <class Type>
  void serve(GraphNode& node, const std::string& name,
             const std::function<void(const typename Type::Request&, typename Type::Response&)>& handle);
  State await(const std::function<bool(const State&)>& reached) const;
  State live_state() const;

  std::uint8_t state_now() const;
  void set_state(std::uint8_t target);
  void step(std::uint64_t steps);
  void reset(std::uint8_t scope);

  int vehicle_named(const std::string& name) const;
  std::vector<int> vehicles_passing(const msg::EntityFilters& filters) const;
  msg::EntityState state_of(int vehicle) const;
  void set_entity_state(const msg::SetEntityState::Request& request);
  void place(int vehicle, const Vec2& place_m, double heading_rad);

  const scenario::Setup& setup_;
  const NodeOptions& options_;
  const RunView& view_;
  const messages::CommandSource::CommandSink sink_;
  std::atomic<bool> stepping_ = false;  // from a pause
  std::atomic<bool> stopped_ = false;   // and not moved since, as far as we know
  std::list<Service> services_;
};

}  // namespace hadley::dds
