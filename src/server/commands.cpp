#include "server/commands.hpp"

#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"
#include "drive/order.hpp"
#include "server/fields.hpp"

namespace hadley::server {
namespace {

using messages::CommandKind;

// Wider than any vehicle's range; each then keeps to its own.
constexpr core::Range kSpeed_m_s = {-100, 100};

// Routes come from the planner alone.
CommandKind kind_named(const std::string& name) {
  const auto kind = messages::named<CommandKind>(messages::kCommandNames, name);
  if (kind && kind != CommandKind::kFollowRoute) return *kind;
  std::vector<std::string> names(messages::kCommandNames.begin(), messages::kCommandNames.end());
  std::erase(names, name_of(CommandKind::kFollowRoute));
  throw core::InputError("unknown command '{}'; use {}", name, core::list_choices(names));
}

messages::Stance stance_named(const std::string& name) {
  if (const auto stance = messages::named<messages::Stance>(messages::kStanceNames, name)) return *stance;
  const std::vector<std::string> names(messages::kStanceNames.begin(), messages::kStanceNames.end());
  throw core::InputError("unknown pose '{}'; use {}", name, core::list_choices(names));
}

}  // namespace

messages::Command parse_command(std::string_view json, int vehicle_count) {
  const Json object = parse_object(json);
  messages::Command command{.kind = kind_named(text_at(object, "name")), .source = messages::Source::kPerson};
  if (command.kind == CommandKind::kDrive) {
    allow_only(object, {"name", "vehicle", "speed_m_s", "steer"});
    command.values = {number_at(object, "speed_m_s", kSpeed_m_s), number_at(object, "steer", {-1, 1})};
  } else if (command.kind == CommandKind::kTuneLevelling) {
    allow_only(object, {"name", "vehicle", "gain"});
    command.values[0] = number_at(object, "gain", {0, 2});
  } else if (command.kind == CommandKind::kTuneCueing) {
    allow_only(object, {"name", "gain"});
    command.values[0] = number_at(object, "gain", {0, 10});
  } else if (command.kind == CommandKind::kManoeuvre) {
    allow_only(object, {"name", "number"});
    command.values[0] = integer_at(object, "number", {0, 64});
  } else if (command.kind == CommandKind::kMoveTip) {
    allow_only(object, {"name", "axis", "share"});
    command.values = {static_cast<double>(integer_at(object, "axis", {0, 5})), number_at(object, "share", {-1, 1})};
  } else if (command.kind == CommandKind::kGoTo) {
    allow_only(object, {"name", "vehicle", "x_m", "y_m"});
    command.values = {number_at(object, "x_m", {-1e7, 1e7}), number_at(object, "y_m", {-1e7, 1e7})};
  } else if (command.kind == CommandKind::kPose) {
    allow_only(object, {"name", "vehicle", "pose", "angle_deg"});
    const double angle_deg =
        object.contains("angle_deg") ? number_at(object, "angle_deg", drive::kPoseAngles_deg) : drive::kPoseAngle_deg;
    command.values = {static_cast<double>(stance_named(text_at(object, "pose"))), core::radians(angle_deg)};
  } else {
    allow_only(object, {"name", "vehicle"});
  }
  if (object.contains("vehicle")) command.vehicle = integer_at(object, "vehicle", {0, vehicle_count - 1.0});
  return command;
}

}  // namespace hadley::server
