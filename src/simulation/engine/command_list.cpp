#include "engine/command_list.hpp"

#include <algorithm>

namespace hadley::engine {
namespace {

int wheel_of(const messages::Command& command) noexcept {
  int wheel = cmd::kAllWheels;
  command.dispatch([&](const cmd::WheelSpeed& speed) { wheel = speed.wheel; },
                   [&](const cmd::WheelAngle& angle) { wheel = angle.wheel; });
  return wheel;
}

}  // namespace

bool is_new_stop(const messages::Command& command, std::span<const messages::Command> last) noexcept {
  return command.has(cmd::kStop) && std::ranges::none_of(last, [&](const messages::Command& waiting) {
           return waiting.name() == command.name() && waiting.vehicle == command.vehicle;
         });
}

bool sets_same_control(const messages::Command& one, const messages::Command& other) noexcept {
  return one.name() == other.name() && one.vehicle == other.vehicle && wheel_of(one) == wheel_of(other);
}

bool CommandList::add(const messages::Command& command) noexcept {
  if (full() && !is_new_stop(command, commands().subspan(kCapacity))) return false;
  commands_.push_back(command);
  return true;
}

void CommandList::drop_overruled(const messages::Command& command) noexcept {
  if (!command.has(cmd::kSteers) || commands_.size() > kCapacity) return;
  std::erase_if(commands_, [&](const auto& old) { return sets_same_control(old, command); });
}

}  // namespace hadley::engine
