#include "input/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "input/joysticks.hpp"

namespace hadley::input {
namespace {

constexpr std::size_t kMostHandles = 32, kMostButtons = 128, kMostCalibrationBytes = 16 << 20;
constexpr core::Range kReadings{-1, 1};
constexpr double kLeastTravel = 0.05;

// cockpit/devices/gamepad.ts gives a browser's gamepad the same.
constexpr auto kGamepadButtons = std::to_array<std::pair<const char*, const char*>>({
    {"a", "brake"},
    {"b", "emergency_stop"},
    {"x", "switch_levelling"},
    {"y", "autopilot_on"},
    {"leftshoulder", "talk"},
    {"rightshoulder", "full_speed"},
    {"back", "power_on"},
    {"start", "start_rover"},
    {"dpup", "speed_up"},
    {"dpdown", "slow_down"},
    {"dpleft", "lidar_off"},
    {"dpright", "lidar_on"},
});

bool same_name(std::string_view one, std::string_view other) {
  return core::lower_case(core::trimmed(one)) == core::lower_case(core::trimmed(other));
}

void declare_axis(core::Keys& keys, Axis& axis, bool two_way) {
  keys.integer("axis", axis.number, {-1, 255}, "The device's axis, from 0; -1 for none");
  keys.number("rest", axis.rest, kReadings, "Its reading when left alone");
  keys.number("full", axis.full, kReadings, "Its reading at full left, at full ahead or fully pressed");
  const double travel = axis.full - axis.rest;
  keys.require(std::abs(travel) >= kLeastTravel, "full",
               "is too near `rest`; give the reading at the end of its travel");
  if (two_way) {
    keys.number("opposite", axis.opposite, kReadings, "Its reading at full right or full back");
    if (!axis.opposite) axis.opposite = core::clamp_size(axis.rest - travel, 1);
    keys.require((axis.rest - *axis.opposite) * std::copysign(1, travel) >= kLeastTravel, "opposite",
                 "must lie on the other side of `rest` from `full`");
  }
  keys.number("dead_zone", axis.dead_zone, {0, 0.5}, "The share of its travel that counts as rest");
}

void declare_motor(core::Keys& keys, Motor& motor) {
  keys.number("limit", motor.limit, {0, 1}, "The most force, as a share of the motor's own; 0 for none");
  keys.flag("invert_steer", motor.invert_steer, "The motor pushes right when asked for left");
  keys.flag("invert_stick", motor.invert_stick, "The motor pulls back when asked for ahead");
  keys.number("centring", motor.centring, {0, 1}, "The pull to the centre at full lock, as a share of the limit");
  keys.number("damping_s", motor.damping_s, {0, 0.5}, "The share of the limit that resists one full lock a second");
  keys.number("full_torque_n_m", motor.full_torque_n_m, {0.5, 100},
              "The steering torque of a car that gives the limit");
  keys.number("rumble", motor.rumble, {0, 1}, "The strength of the rumble of a device that cannot push");
}

}  // namespace

double Axis::share(double reading) const {
  double travelled = (reading - rest) / (full - rest);
  if (travelled < 0) travelled = opposite ? (rest - reading) / (*opposite - rest) : 0;
  const double size = std::min((std::abs(travelled) - dead_zone) / (1 - dead_zone), 1.0);
  return size > 0 ? std::copysign(size, travelled) : 0;
}

const std::vector<std::string>& action_names() {
  static const std::vector<std::string> names = {
      "emergency_stop", "power_on",       "power_off",     "start_rover",    "stop_rover",
      "talk",           "brake",          "reverse",       "full_speed",     "speed_up",
      "slow_down",      "autopilot_on",   "autopilot_off", "return_to_base", "recover",
      "lidar_on",       "lidar_off",      "levelling_on",  "levelling_off",  "switch_levelling",
      "more_levelling", "less_levelling", "headlights_on", "headlights_off", "switch_headlights",
      "rig_engage",     "rig_park",       "rig_hold",      "rig_stop",       "pause",
      "resume",         "inchworm_on",    "inchworm_off",  "couple",         "uncouple"};
  return names;
}

Profile default_profile(const Joystick& joystick) {
  using Kind = Joystick::Kind;
  using enum Channel;
  // Left and ahead read -1.
  const auto two_way = [](int number, double dead_zone) { return Axis{number, 0, -1, 1, dead_zone}; };
  Profile profile{.name = joystick.name};
  if (joystick.kind == Kind::kWheel) profile.axis(kSteer) = two_way(0, 0.01);
  if (joystick.kind == Kind::kStick) {
    profile.axis(kSteer) = two_way(0, 0.1);
    profile.axis(kStick) = two_way(1, 0.1);
  }
  if (joystick.kind != Kind::kGamepad) return profile;

  const auto axis = [&](const char* part) {
    return joystick.axis_named.contains(part) ? joystick.axis_named.at(part) : -1;
  };
  profile.axis(kSteer) = two_way(axis("leftx"), 0.15);
  profile.axis(kStick) = two_way(axis("lefty"), 0.15);
  profile.axis(kThrottle) = {.number = axis("righttrigger"), .rest = -1};
  profile.axis(kReverse) = {.number = axis("lefttrigger"), .rest = -1};
  for (const auto& [part, does] : kGamepadButtons) {
    if (joystick.button_named.contains(part)) profile.buttons.push_back({joystick.button_named.at(part), does});
  }
  return profile;
}

const Profile* Calibration::find(std::string_view name) const {
  const auto found = std::ranges::find_if(handles, [&](const Profile& held) { return same_name(held.name, name); });
  return found == handles.end() ? nullptr : &*found;
}

void Calibration::forget(std::string_view name) {
  std::erase_if(handles, [&](const Profile& held) { return same_name(held.name, name); });
}

void declare(core::Keys& keys, Button& button) {
  keys.require(keys.given("number") || button.number >= 0, "number", "is missing; a button needs both it and `does`");
  keys.require(keys.given("does") || !button.does.empty(), "does", "is missing; a button needs both it and `number`");
  keys.integer("number", button.number, {0, 1023}, "The device's button, from 0; each hat adds four");
  auto action = button.does.empty() ? 0 : std::ranges::find(action_names(), button.does) - action_names().begin();
  keys.choice("does", action, action_names(), "What it does");
  button.does = action_names().at(action);
}

void declare(core::Keys& keys, Profile& profile) {
  keys.text("name", profile.name, "The device's name, as the calibration page shows it");
  keys.require(!profile.name.empty(), "name", "is missing; give the device's name, as the calibration page shows it");
  keys.flag("full_speed", profile.full_speed, "Full throttle asks for the top speed, not the cruising speed");
  for (std::size_t channel = 0; channel < kChannelNames.size(); ++channel) {
    const bool two_way = static_cast<Channel>(channel) <= Channel::kStick;
    keys.table(kChannelNames.at(channel),
               [&](core::Keys& inner) { declare_axis(inner, profile.axes.at(channel), two_way); });
  }
  keys.table("motor", [&](core::Keys& inner) { declare_motor(inner, profile.motor); });
  keys.tables_of("buttons", profile.buttons, kMostButtons);
}

void declare(core::Keys& keys, Calibration& calibration) {
  keys.format(1);
  keys.tables_of("handles", calibration.handles, kMostHandles);
  for (const Profile& profile : calibration.handles) {
    keys.require(calibration.find(profile.name) == &profile, "handles",
                 fmt::format("names '{}' twice; keep one of them", profile.name));
  }
}

std::filesystem::path calibration_path() {
  const std::filesystem::path folder = core::user_folder("XDG_CONFIG_HOME", ".config");
  return folder.empty() ? folder : folder / "controls.toml";
}

Calibration load_calibration(const std::filesystem::path& path) {
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) return {};
  core::Document document = core::Document::load(path);
  return core::read<Calibration>(document);
}

void save_calibration(const std::filesystem::path& path, const Calibration& calibration) {
  if (path.empty()) throw core::InputError("there is no folder for settings; set HOME or XDG_CONFIG_HOME");
  if (calibration.handles.size() > kMostHandles) {
    throw core::InputError("{} holds at most {} handles; remove one from it", path.string(), kMostHandles);
  }
  const std::string text = core::to_toml(calibration);
  if (std::error_code ignored; std::filesystem::exists(path, ignored)) {
    core::update_record(path.string() + ".old", core::read_text(path, kMostCalibrationBytes));
  }
  core::update_record(path, text);
}

}  // namespace hadley::input
