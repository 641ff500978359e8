#pragma once

#include <any>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "messages/command.hpp"
#include "messages/state.hpp"

namespace hadley::messages {

struct RouteRequest {
  int vehicle = 0;
  Vec2 from_m = Vec2::Zero();
  double heading_rad = 0;
  std::optional<Vec2> goal_m;     // none: the planner picks one
  std::optional<Vec2> blocked_m;  // where something stopped the rover
};

// A world that advances in fixed steps. The same commands at the same ticks give the same bits.
// Only snapshot and restore may allocate.
class Simulation {
 public:
  virtual ~Simulation() = default;

  // False while something that the next step needs is still being made; simulated time then waits.
  [[nodiscard]] virtual bool ready() = 0;
  virtual void step(std::span<const Command> commands) noexcept = 0;

  // In place of steps without commands, and with the same bits: goes some way towards that tick at once, if all is at
  // rest until then. Tells whether it has.
  virtual bool skip_towards(Tick /*tick*/) noexcept { return false; }

  virtual Tick tick() const = 0;
  virtual std::span<const VehicleState> state() const = 0;
  virtual std::uint64_t state_hash() const = 0;
  // Empty unless the physics has failed. The state is then the last good one, and steps do nothing.
  virtual std::string_view fault() const = 0;
  // Raised by the last step; the answer is a follow_route command.
  virtual std::span<const RouteRequest> route_requests() const = 0;

  virtual std::any snapshot() const = 0;
  virtual void restore(const std::any& snapshot) = 0;
};

}  // namespace hadley::messages
