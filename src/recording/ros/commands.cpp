#include "ros/commands.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "core/error.hpp"
#include "messages/command_types.hpp"
#include "ros/decoded.hpp"

namespace hadley::ros {
namespace {

// A message has this many values, padded with zeros, and more only if they are not zero. A route's speeds come after
// them.
constexpr std::size_t kLeastValues = 2;

bool is_news(const messages::Command& command) {
  return command.source == messages::Source::kEvent || command.target() == cmd::kWorld ||
         command.is<cmd::EmergencyStop, cmd::TakeOver>();
}

// What a command without a note is about.
std::string subject_of(const messages::Command& command, const messages::VehicleInfo& vehicle) {
  const auto wheel_name = [&](int wheel) {
    return wheel >= 0 && wheel < std::ssize(vehicle.wheel_names) ? vehicle.wheel_names[wheel] : "all";
  };
  if (const auto* fault = command.as<cmd::FailMotor>()) return wheel_name(fault->wheel);
  if (const auto* fault = command.as<cmd::LockWheel>()) return wheel_name(fault->wheel);
  if (const auto* fault = command.as<cmd::FailSensor>()) {
    return std::string(messages::kSensorNames.at(static_cast<std::size_t>(fault->sensor)));
  }
  if (const auto* fog = command.as<cmd::SetFog>()) {
    return fog->visibility_m > 0 ? fmt::format("visibility {:g} m", fog->visibility_m) : "clear";
  }
  if (const auto* sun = command.as<cmd::SetSun>()) {
    return fmt::format("elevation {:.0f}°, azimuth {:.0f}°", core::degrees(sun->elevation_rad),
                       core::degrees(sun->azimuth_rad));
  }
  return {};
}

cmd::Action action_in(const msg::Command& message, const messages::CommandType& type, messages::Route* route) {
  const std::span<const double> values = message.values;
  if (type.name == cmd::FollowRoute::kSpec.name) {
    const auto speeds_m_s = values.subspan(std::min(kLeastValues, values.size()));
    require_valid(route != nullptr && (speeds_m_s.empty() || speeds_m_s.size() == route->points_m.size()) &&
                  std::ranges::all_of(speeds_m_s, [](double speed_m_s) { return speed_m_s >= 0; }));
    route->speeds_m_s.assign(speeds_m_s.begin(), speeds_m_s.end());
    return cmd::FollowRoute{route};
  }
  const std::optional<cmd::Action> action = action_of(type, values);
  require_valid(action && values.size() <= std::max(kLeastValues, type.fields.size()));
  // Release 0.1 wrote end_cruise as slow_down with a value of 1.
  if (type.name == cmd::SlowDown::kSpec.name && !values.empty() && values.front() != 0) return cmd::EndCruise{};
  return *action;
}

}  // namespace

msg::Command to_message(const messages::TimedCommand& timed) {
  const messages::Command& command = timed.command;
  msg::Command message{.tick = timed.tick,
                       .name = std::string(command.name()),
                       .source = std::string(name_of(command.source)),
                       .vehicle = static_cast<std::uint32_t>(command.vehicle),
                       .values = messages::values_of(command.action)};
  while (!message.values.empty() && std::bit_cast<std::uint64_t>(message.values.back()) == 0) message.values.pop_back();
  message.values.resize(std::max(kLeastValues, message.values.size()));
  if (command.route() != nullptr) std::ranges::copy(command.route()->speeds_m_s, std::back_inserter(message.values));
  return message;
}

std::optional<msg::Event> to_event(const messages::Command& command, const messages::RunInfo& info) {
  if (!is_news(command)) return std::nullopt;
  const std::string_view note = command.note.text();
  return msg::Event{.name = std::string(command.name()),
                    .source = std::string(name_of(command.source)),
                    .vehicle = static_cast<std::uint32_t>(command.vehicle),
                    .text = note.empty() ? subject_of(command, info.vehicles.at(command.vehicle)) : std::string(note)};
}

messages::TimedCommand from_message(const msg::Command& message, messages::Route* route, const messages::RunInfo& info,
                                    const std::string& file) {
  const messages::CommandType* type = messages::find_command_type(message.name);
  const auto source = messages::named<messages::Source>(messages::kSourceNames, message.source);
  if (type == nullptr || !source) {
    throw core::InputError(
        "{} holds the command '{:.40}' from '{:.40}', which this release does not know; update Hadley", file,
        message.name, message.source);
  }
  require_valid(message.tick >= 0 && message.vehicle < info.vehicles.size());
  return {message.tick, {action_in(message, *type, route), *source, static_cast<int>(message.vehicle)}};
}

}  // namespace hadley::ros
