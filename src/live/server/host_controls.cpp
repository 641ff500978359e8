#include "server/host_controls.hpp"

#include <array>
#include <cmath>
#include <memory>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "input/handle_service.hpp"
#include "input/speech_service.hpp"
#include "realtime/clock.hpp"
#include "server/fields.hpp"

namespace hadley::server {
namespace {

using input::HandleController;
using input::HandleService;

constexpr std::array kFeedbackNames = {"none", "rumble", "force"};
constexpr std::array kCheckNames = {"under_way", "right", "wrong", "still"};

template <class Numbers>
Json thousandths(const Numbers& numbers) {
  Json list = Json::array();
  for (const double number : numbers) list.push_back(std::round(number * 1000) / 1000 + 0.0);
  return list;
}

// With the keys of the calibration file.
Json describe_profile(const input::Profile& profile) {
  const input::Motor& motor = profile.motor;
  Json json{{"name", profile.name},
            {"full_speed", profile.full_speed},
            {"buttons", Json::array()},
            {"motor",
             {{"limit", motor.limit},
              {"invert_steer", motor.invert_steer},
              {"invert_stick", motor.invert_stick},
              {"centring", motor.centring},
              {"damping_s", motor.damping_s},
              {"full_torque_n_m", motor.full_torque_n_m},
              {"rumble", motor.rumble}}}};
  for (std::size_t channel = 0; channel < profile.axes.size(); ++channel) {
    const input::Axis& axis = profile.axes.at(channel);
    Json& entry = json[std::string(input::kChannelNames.at(channel))];
    entry = {{"axis", axis.number}, {"rest", axis.rest}, {"full", axis.full}, {"dead_zone", axis.dead_zone}};
    if (axis.opposite) entry["opposite"] = *axis.opposite;
  }
  for (const auto& [number, does] : profile.buttons) json["buttons"].push_back({{"number", number}, {"does", does}});
  return json;
}

// TOML's inline form differs from JSON only in its `=`. So a page's profile meets the same checks as the file.
std::string inline_toml(const Json& value) {
  if (!value.is_structured()) return text_of(value);
  std::vector<std::string> items;
  for (const auto& [key, item] : value.items()) {
    items.push_back((value.is_object() ? text_of(key) + " = " : "") + inline_toml(item));
  }
  const std::string list = fmt::to_string(fmt::join(items, ", "));
  return value.is_object() ? "{" + list + "}" : "[" + list + "]";
}

input::Profile parse_profile(const Json& json) {
  core::Document document = core::Document::parse("handles = [" + inline_toml(json) + "]", "the profile");
  return core::read<input::Calibration>(document).handles.at(0);
}

Json describe_device(const HandleController::Device& device) {
  return {{"id", device.joystick.id},
          {"name", device.joystick.name},
          {"usb_id", device.joystick.usb_id},
          {"calibrated", device.calibrated},
          {"feedback", kFeedbackNames.at(static_cast<std::size_t>(device.joystick.feedback))},
          {"no_force", device.no_force},
          {"limit", device.profile.motor.limit}};
}

Json describe_status(const HandleController::Status& status, input::Law law) {
  Json devices = Json::array();
  for (const HandleController::Device& device : status.devices) devices.push_back(describe_device(device));
  return {{"law", input::law_names().at(static_cast<std::size_t>(law))},
          {"backwards", status.sectors.backwards},
          {"level", thousandths(status.sectors.level)},
          {"threat", thousandths(status.sectors.threat)},
          {"guidance", thousandths(status.guidance)},
          {"force", thousandths(status.force)},
          {"driving", status.driving},
          {"steerer", status.steerer ? Json(*status.steerer) : Json()},
          {"devices", devices},
          {"fault", status.fault}};
}

Json read_devices(HandleController& handles, const Json& request) {
  allow_only(request, {"mute"});
  if (request.contains("mute") && flag_at(request, "mute")) handles.mute(realtime::steady_time_s());
  const HandleController::Status status = handles.status();
  Json devices = Json::array();
  for (const HandleController::Device& device : status.devices) {
    devices.push_back(describe_device(device));
    devices.back().update(
        {{"axes", thousandths(device.joystick.axes)},
         {"buttons", device.joystick.buttons},
         {"profile", describe_profile(device.profile)},
         {"check", device.check ? Json(kCheckNames.at(static_cast<std::size_t>(*device.check))) : Json()}});
  }
  return {{"devices", devices},
          {"actions", input::action_names()},
          {"file", input::calibration_path().string()},
          {"fault", status.fault}};
}

Json calibrate_device(HandleController& handles, const Json& request) {
  allow_only(request, {"profile", "forget"});
  if (request.contains("forget")) {
    handles.calibrate(text_at(request, "forget"), std::nullopt);
  } else if (request.contains("profile") && request["profile"].is_object()) {
    const input::Profile profile = parse_profile(request["profile"]);
    handles.calibrate(profile.name, profile);
  } else {
    throw core::InputError("give a `profile` to store, or the name of a device to `forget`");
  }
  return Json::object();
}

Json check_device(HandleController& handles, const Json& request) {
  allow_only(request, {"id", "axis"});
  const auto channel = messages::named<input::Channel>(input::kChannelNames, text_at(request, "axis"));
  if (!channel || channel > input::Channel::kStick) throw core::InputError("axis must be steer or stick");
  handles.check_direction(integer_at(request, "id", {0, 1e9}), *channel);
  return Json::object();
}

std::unique_ptr<HandleService> serve_handles(Server& server, const scenario::Setup& setup,
                                             input::SpeechService& speech) {
  const int topic = server.add_text_topic("/hadley/handle", false);
  const input::Law law = setup.scenario.handle.law;
  HandleController::Options options{.law = law,
                                    .calibration = input::calibration_path(),
                                    .command = [&server](const messages::Command& command) { server.command(command); },
                                    .talk = [&speech](bool held) { speech.talk(held); },
                                    .top_speed_m_s = setup.plan.vehicles.front().rover->file.motors.top_speed_m_s,
                                    .max_rock_m = setup.plan.mobility(0).max_rock_m};
  auto loop = std::make_unique<HandleService>(*setup.plan.terrain, std::move(options),
                                              [&server, topic, law](const HandleController::Status& status) {
                                                if (server.wants(topic))
                                                  server.publish_text(topic, text_of(describe_status(status, law)));
                                              });

  // Only someone who can see the wheel may set it moving, or raise its limit.
  const auto add = [&](const char* name, const char* type, Json (*answer)(HandleController&, const Json&)) {
    server.add(json_service(
        name, type, Access::kLocal,
        [&handles = loop->handles(), answer](const Json& request, const Caller&) { return answer(handles, request); }));
  };
  add("handle/read", "ReadHandles", read_devices);
  add("handle/calibrate", "CalibrateHandle", calibrate_device);
  add("handle/check", "CheckHandle", check_device);
  return loop;
}

}  // namespace

HostControls::HostControls(Server& server, const scenario::Setup& setup)
    : server_(server), speech_(serve_voice(server)), handles_(serve_handles(server, setup, *speech_)) {}

// NOLINTNEXTLINE(bugprone-exception-escape): only Boost's own bad_alloc
HostControls::~HostControls() { server_.close(); }

void HostControls::follow(const messages::Frame& frame) {
  handles_->handles().follow(frame, realtime::steady_time_s());
}

}  // namespace hadley::server
