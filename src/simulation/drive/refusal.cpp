#include "drive/refusal.hpp"

#include "vehicle/steering.hpp"

namespace hadley::drive {
namespace {

using messages::Power;

std::string_view next_step_of_start_up(Power power) noexcept {
  if (power == Power::kEmergency) return "there is an emergency stop; switch the power off and on, and start the rover";
  return power == Power::kOff ? "the power is off; switch it on first" : "the rover is stopped; start it first";
}

bool waits_for_start_up(const messages::Command& command, Power power) noexcept {
  const auto* drive = command.as<cmd::Drive>();
  if (command.is<cmd::Coast>() || (drive != nullptr && drive->speed_m_s != 0)) return power != Power::kStarted;
  if (command.is<cmd::StartRover>()) return power == Power::kOff || power == Power::kEmergency;
  if (command.is<cmd::PowerOn>()) return power == Power::kEmergency;
  return command.is<cmd::HeadlightsOn, cmd::LidarOn, cmd::LevellingOn, cmd::SpeedUp, cmd::SlowDown>() &&
         power == Power::kOff;
}

bool steers_wheel(const vehicle::Rover& rover, int wheel) noexcept {
  if (wheel == cmd::kAllWheels) return !rover.steering_joints.empty();
  return wheel < std::ssize(rover.wheels) && rover.wheels[wheel].steering >= 0;
}

}  // namespace

std::string_view refusal_of(const messages::Command& command, const vehicle::Rover& rover, const Driver& driver,
                            const messages::VehicleState& state) noexcept {
  if (command.is<cmd::LevellingOn, cmd::TuneLevelling>() && rover.file.levelling.force_n <= 0)
    return "this rover has no levelling";
  if (command.is<cmd::Pose, cmd::InchwormOn, cmd::Couple>() && !rover.frame) return "this rover has no free axles";
  if (const auto* steering = command.as<cmd::Steering>(); steering && !vehicle::can_steer(rover, steering->mode))
    return "this rover cannot steer in that way";
  if (const auto* angle = command.as<cmd::WheelAngle>(); angle != nullptr && !steers_wheel(rover, angle->wheel))
    return "no joint steers that wheel";
  const bool ignored = driver.refuses(command, state);
  if (ignored && state.link_lost) return "the rover has no radio link, and hears only a stop";
  const Power power = state.console.power;
  return ignored || waits_for_start_up(command, power) ? next_step_of_start_up(power) : "";
}

}  // namespace hadley::drive
