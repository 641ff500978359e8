#include <cmath>

#include "core/error.hpp"
#include "dds/commands.hpp"
#include "dds/decode.hpp"
#include "fuzz/targets.hpp"
#include "messages/command_types.hpp"
#include "ros/definition.hpp"
#include "ros/msg.hpp"
#include "server/admission.hpp"
#include "server/choice_request.hpp"
#include "server/client.hpp"
#include "server/commands.hpp"
#include "server/site.hpp"
#include "server/terrain_services.hpp"
#include "training/draft.hpp"

namespace hadley::fuzz {
namespace {

using namespace std::string_literals;

void take_command(const messages::Command& command) {
  for (const double value : messages::values_of(command.action)) require(std::isfinite(value), "a value is finite");
  require(command.vehicle == 0, "the vehicle exists");
}

Seeds command_seeds() {
  return {R"({"name": "drive", "speed_m_s": 1, "steer": 0.5, "vehicle": 0})",
          R"({"name": "cmd_vel", "speed_m_s": 1, "yaw_rate_rad_s": -1e-1})",
          R"({"name": "tune_cueing", "gain": 1})",
          R"({"name": "manoeuvre", "number": 2})",
          R"({"name": "move_tip", "axis": 5, "share": -1})",
          R"({"name": "go_to", "x_m": 3, "y_m": 4})",
          R"({"name": "lock_wheel", "wheel": 1})",
          R"({"name": "fail_sensor", "sensor": "imu"})",
          R"({"name": "set_sun", "elevation_deg": 10, "azimuth_deg": 90})",
          R"({"name": "mark", "text": "h\u00e9re \"[\""})",
          R"({"name": "seek", "time_s": 2})"};
}

void parse_command(std::string_view bytes) {
  const messages::VehicleInfo rover{.wheel_names = {"left", "right"}};
  take_command(server::parse_command(bytes, {&rover, 1}));
}

// A conversation: messages with a form feed between them. Those that start with a brace are text.
Seeds link_seeds() {
  const std::string advertise =
      R"({"op": "advertise", "channels": [{"id": 1, "topic": "/hadley/command", "encoding": "json"},
      {"id": 2, "topic": "/cmd_vel", "encoding": "cdr"}, {"id": 3, "topic": "/cmd_vel", "encoding": "json"}]})";
  return {advertise + "\f\1\1\0\0\0"s + R"({"name": "pause"})" + '\f' + R"({"op": "unadvertise", "channelIds": [1]})",
          advertise + "\f\1\2\0\0\0\0\1\0\0"s + std::string(48, '\0'),
          advertise + "\f\1\3\0\0\0"s + R"({"linear": {"x": 1, "y": 0}, "angular": {"z": 0.1}})",
          R"({"op": "subscribe", "subscriptions": [{"id": 7, "channelId": 1}, {"id": 8, "channelId": 2}]})" + "\f"s +
              R"({"op": "unsubscribe", "subscriptionIds": [7]})",
          "\2\1\0\0\0\1\0\0\0\4\0\0\0json"s + R"({"x_m": 0, "y_m": 0, "cell_m": 1, "columns": 3, "rows": 2})",
          "\2\2\0\0\0\1\0\0\0\4\0\0\0json"s + R"({"x_m": 0, "y_m": 0, "side_m": 16, "min_diameter_m": 0.5})"};
}

server::Broadcast small_broadcast() {
  static const terrain::Terrain ground(bare_plane(), 1);
  server::Broadcast broadcast{
      .services = server::terrain_services(&ground), .vehicles = {{"rover"}}, .takes_twists = true};
  for (const std::string_view name : {std::string_view("/odom"), server::kControlTopic}) {
    broadcast.channels.push_back({ros::make_topic<ros::msg::String>(std::string(name))});
  }
  return broadcast;
}

void parse_link(std::string_view bytes) {
  static const server::Broadcast broadcast = small_broadcast();
  server::Client client(broadcast, {});
  while (client.outbox().take()) continue;
  while (!bytes.empty()) {
    const std::string_view message = take_until(bytes, '\f');
    const server::Client::Incoming incoming = client.receive(message.starts_with('{'), message);
    if (const auto* command = std::get_if<messages::Command>(&incoming)) take_command(*command);
    if (const auto* call = std::get_if<server::ServiceCall>(&incoming)) {
      client.outbox().add_reply(call->failure(call->request));
      // Not through the call's own `answer`, which would turn a fault into a refusal.
      broadcast.services.at(call->service - 1).answer(server::parse_object(call->request), {});
    }
    client.offer(server::text_publication(0, 0, "pose"));
    while (const auto packet = client.outbox().take()) {
      require(!packet->text || server::Json::accept(packet->bytes), "a reply in text is JSON");
    }
  }
}

// A line each: the target, and the headers Host, Cookie, Origin and Sec-WebSocket-Protocol.
Seeds http_seeds() {
  return {
      "/index.html?watch&delay=none&rate=low&choosing\nlocalhost:80\na=b; hadley_browser=c\nhttp://localhost:80\n"
      "other, foxglove.sdk.v1",
      "/?token=drivers\n[::1]:80", "/\nhadley.invalid\nhadley_token_80=watchers"};
}

void parse_http(std::string_view bytes) {
  const bool knows_driver = bytes.find("drivers") != std::string_view::npos;
  const bool knows_watcher = bytes.find("watchers") != std::string_view::npos;
  const std::string_view target = take_until(bytes, '\n'), host = take_until(bytes, '\n');
  const std::string_view cookies = take_until(bytes, '\n'), origin = take_until(bytes, '\n');
  const server::Tokens tokens{"drivers", "watchers"};
  server::admit({true, host, target, cookies}, tokens, 80);
  if (const auto stranger = server::admit({false, host, target, cookies}, tokens, 80)) {
    require(!stranger->caller.local && (knows_driver || (knows_watcher && stranger->caller.watcher)),
            "a stranger has no more than the token gives");
  }
  require(!server::admit({false, host, target, cookies}, std::nullopt, 80), "without tokens no stranger comes in");
  static const server::Apps apps;
  require(!server::admit_app({true, host, target, cookies, "file://"}, std::nullopt, apps), "an app needs its token");
  server::is_own_origin(origin, host);
  server::find_page(target, "index.html");
  server::choose_subprotocol(bytes);
}

Seeds choice_seeds() {
  return {R"({"choice": {"scenario": "flat", "rover": "car", "rig": "sara", "driver": "human", "cold_start": true,
"delay_s": 1, "keys": ["world.step_s=0.002"], "trainee": " Ann "}})"};
}

void parse_choice(std::string_view bytes) { server::choice_in(server::parse_object(bytes)).load(); }

training::BaseScenario lesson_to_edit() { return {{.scenario = "course-5-failed-motor"}, {}}; }

Seeds draft_seeds() {
  nlohmann::json draft = lesson_to_edit().describe()["draft"];
  draft.update(R"({"rocks": [{"at_m": [9, 2], "diameter_m": 1, "height_m": 0.4, "yaw_deg": 9, "shape": 1}],
"craters": [{"at_m": [-9, 9], "diameter_m": 4, "freshness": 0.5}],
"soils": [{"at_m": [5, 5], "diameter_m": 4, "soil": "lunar-soft"}]})"_json);
  return {draft.dump()};
}

void parse_draft(std::string_view bytes) {
  lesson_to_edit().save(server::parse_object(bytes), {fresh_path("lessons"), "lesson"}, [](const scenario::Setup&) {});
}

#ifdef HADLEY_ROS
// The number of a type, then a message of that type.
Seeds ros_seeds() {
  Seeds seeds;
  const auto add = [&](auto message) {
    seeds.push_back(static_cast<char>(seeds.size()) + string_of(ros::cdr::Writer().encode(message)));
  };
  add(ros::msg::Twist{.linear = {1, 0, 0}});
  add(dds::msg::PoseStamped{.header = {{}, "/map"}});
  add(dds::msg::JointCommand{.name = {"front_left_wheel"}, .position = {0.1}, .velocity = {2}});
  add(ros::msg::String{R"({"name": "pause"})"});
  add(dds::msg::SetEntityState::Request{.entity = "rover"});
  add(dds::msg::GetEntities::Request{{"r.*", {{}}, {{"tag"}}, {3, {Vec3::Zero(), Vec3::Ones()}}}});
  return seeds;
}

template <class Message>
Message ros_message(std::string_view bytes) {
  const std::optional<Message> message = dds::decoded<Message>(octets(bytes));
  if (!message) throw core::InputError("it is not a {}", Message::type_name);
  return *message;
}

void parse_ros(std::string_view bytes) {
  static const scenario::Setup setup = scenario::set_up(scenario::load("flat"));
  const std::size_t type = take_choice(bytes, 6);
  dds::Commands commands;
  if (type == 0) commands = dds::commands_for(ros_message<ros::msg::Twist>(bytes), 0);
  if (type == 1) commands = dds::commands_for(ros_message<dds::msg::PoseStamped>(bytes), 0, {}, setup);
  if (type == 2) commands = dds::commands_for(ros_message<dds::msg::JointCommand>(bytes), 0, setup);
  if (type == 3) commands = dds::commands_for(ros_message<ros::msg::String>(bytes), setup);
  if (type == 4) ros_message<dds::msg::SetEntityState::Request>(bytes);
  if (type == 5) ros_message<dds::msg::GetEntities::Request>(bytes);
  for (const messages::Command& command : commands) {
    messages::validate(command, setup.info.vehicles);
    take_command(command);
  }
}
#endif

}  // namespace

std::vector<Target> link_targets() {
  return {
#ifdef HADLEY_ROS
      {"ros", ros_seeds, parse_ros},
#endif
      {"command", command_seeds, parse_command},
      {"link", link_seeds, parse_link},
      {"http", http_seeds, parse_http},
      {"choice", choice_seeds, parse_choice},
      {"draft", draft_seeds, parse_draft}};
}

}  // namespace hadley::fuzz
