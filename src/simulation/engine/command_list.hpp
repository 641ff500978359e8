#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "messages/command.hpp"
#include "messages/state.hpp"

namespace hadley::engine {

// The room that a full list of commands keeps for stops: one of each for each vehicle.
inline constexpr std::size_t kRoomForStops = messages::kStopCommands * messages::kMaxVehicles;

// Whether a full list, which ends in `last`, must still take `command`: it is a stop, and no repeat of one that waits.
bool is_new_stop(const messages::Command& command, std::span<const messages::Command> last) noexcept;

// Whether both are the same command, for the same vehicle and wheel.
bool sets_same_control(const messages::Command& one, const messages::Command& other) noexcept;

// The commands for the next step, in order. It never allocates, and never turns a stop away.
class CommandList {
 public:
  static constexpr std::size_t kCapacity = 256;

  CommandList() { commands_.reserve(kCapacity + kRoomForStops); }

  // False if it is full.
  bool add(const messages::Command& command) noexcept;
  // If `command` steers, drops the earlier ones that it overrules, so that a long pause does not fill the list.
  void drop_overruled(const messages::Command& command) noexcept;
  void clear() noexcept { commands_.clear(); }

  bool full() const noexcept { return commands_.size() >= kCapacity; }
  std::span<const messages::Command> commands() const noexcept { return commands_; }

 private:
  std::vector<messages::Command> commands_;
};

}  // namespace hadley::engine
