#pragma once

#include "messages/command.hpp"
#include "messages/state.hpp"

namespace hadley::drive {

// The commands for the world: those that break and repair one vehicle, and those that change the sky over each.
void inject_fault(const messages::Command& command, messages::VehicleState& state) noexcept;
void change_sky(const messages::Command& command, messages::Conditions& sky) noexcept;

}  // namespace hadley::drive
