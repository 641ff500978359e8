#include "drive/world_commands.hpp"

#include <bitset>

namespace hadley::drive {
namespace {

void fail_wheels(std::bitset<messages::kMaxWheels>& failed, int which, int count) noexcept {
  for (int wheel = 0; wheel < count; ++wheel)
    failed[wheel] = failed[wheel] || which == cmd::kAllWheels || which == wheel;
}

}  // namespace

void inject_fault(const messages::Command& command, messages::VehicleState& state) noexcept {
  messages::Faults& faults = state.faults;
  command.dispatch([&](const cmd::FailMotor& fault) { fail_wheels(faults.motors, fault.wheel, state.wheel_count); },
                   [&](const cmd::LockWheel& fault) { fail_wheels(faults.locks, fault.wheel, state.wheel_count); },
                   [&](const cmd::FailSensor& fault) { faults.sensors[static_cast<std::size_t>(fault.sensor)] = true; },
                   [&](cmd::Repair) { faults = {}; });
}

void change_sky(const messages::Command& command, messages::Conditions& sky) noexcept {
  command.dispatch([&](const cmd::SetSun& sun) { sky = {true, sun.elevation_rad, sun.azimuth_rad, sky.visibility_m}; },
                   [&](const cmd::SetFog& fog) { sky.visibility_m = fog.visibility_m; });
}

}  // namespace hadley::drive
