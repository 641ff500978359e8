#pragma once

#include <span>
#include <vector>

#include "core/hash.hpp"
#include "drive/event.hpp"

namespace hadley::drive {

// Slip and sinkage are those of the worst wheel.
double value_of(Quantity quantity, const messages::VehicleState& state) noexcept;

// The state of each of a scenario's events: since when its condition has held, and when it last fired.
class Triggers {
 public:
  explicit Triggers(std::size_t count) : states_(count) {}

  // Before the step from `tick`. Adds the commands of those that fire, for which `fired` must have room.
  void check(std::span<const Trigger> triggers, messages::Tick tick, std::span<const messages::VehicleState> vehicles,
             std::vector<messages::Command>& fired) noexcept;
  // None if a check would change anything. Else a digest of the side of its bounds that each quantity is on.
  std::optional<std::uint64_t> lull(std::span<const Trigger> triggers, messages::Tick tick,
                                    std::span<const messages::VehicleState> vehicles) const noexcept;
  void hash(core::Hash& hash) const;

 private:
  static constexpr messages::Tick kNever = -1;
  struct State {
    messages::Tick held_from = kNever, fired = kNever;

    bool operator==(const State&) const = default;
  };

  // Its state after a check.
  State checked(std::size_t index, const Trigger& trigger, messages::Tick tick,
                const messages::VehicleState& watched) const noexcept;

  std::vector<State> states_;
};

}  // namespace hadley::drive
