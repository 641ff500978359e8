#include "fuzz/targets.hpp"

#include <fstream>
#include <sstream>

#include "autonomy/waypoints.hpp"
#include "controls/sound.hpp"
#include "core/error.hpp"
#include "cueing/trace.hpp"
#include "devices/moog.hpp"
#include "devices/smc3.hpp"
#include "devices/templated.hpp"
#include "recording/export.hpp"
#include "recording/reel.hpp"
#include "report/run_report.hpp"
#include "server/client.hpp"
#include "server/commands.hpp"
#include "server/services.hpp"
#include "support/files.hpp"
#include "support/recordings.hpp"
#include "support/rigs.hpp"
#include "terrain/features.hpp"

namespace hadley::fuzz {
namespace {

using namespace std::string_literals;
using Seeds = std::vector<std::string>;

const test::Scratch& scratch() {
  static const test::Scratch folder;
  return folder;
}

std::filesystem::path fresh_path(const char* name) {
  std::filesystem::remove(scratch() / name);
  return scratch() / name;
}

std::string bytes_in(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::span<const std::uint8_t> octets(std::string_view bytes) {
  return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

void require(bool holds, const char* rule) {
  if (!holds) throw std::logic_error(rule);
}

const terrain::Terrain& plane() {
  static const terrain::Terrain ground({.source = terrain::Source::kPlane, .detail = false, .rock_scale = 0}, 1);
  return ground;
}

void read_recording(const std::filesystem::path& path, const std::string& topic) {
  recording::Reel reel(path);
  reel.seek(reel.end_ns() / 2, [](const recording::Message&) {});
  reel.play_to(reel.end_ns(), [](const recording::Message&) {});
  const recording::Recording recording(path);
  report::write_run_report(path, nullptr, scratch() / "report.html");
  recording::export_topic(recording, topic, scratch() / "table.csv");
}

Seeds mcap_seeds() {
  test::Tape(fresh_path("seed.mcap")).drive(0, 40);
  return {bytes_in(scratch() / "seed.mcap")};
}

void parse_mcap(std::string_view bytes) { read_recording(scratch().write("run.mcap", bytes), "/odom"); }

// A chunk's checksum keeps damage from its messages, so these bytes are one of them: a topic's number, then its CDR.
Seeds cdr_seeds() {
  Seeds seeds;
  const recording::Sink keep = [&](const recording::Message& message) {
    seeds.push_back(static_cast<char>(message.topic) + std::string(message.payload.begin(), message.payload.end()));
  };
  recording::Encoder encoder(test::circle_info());
  const messages::Route route{{{0, 0}, {1, 1}}, {1, 1}};
  encoder.encode(test::circle_frame(100), true, keep);
  encoder.encode({5, {.kind = messages::CommandKind::kFollowRoute, .route = &route}}, keep);
  encoder.encode({5, {.values = {1, 0.5}}}, keep);
  encoder.encode_summary(1, R"({"outcome": "goal", "sim_s": 1, "final": {"x_m": 1}, "tick_us": {"mean": 1}})", keep);
  return seeds;
}

void parse_cdr(std::string_view bytes) {
  if (bytes.empty()) return;
  std::string name;
  {
    test::Tape tape(fresh_path("run.mcap"));
    const int topic = static_cast<std::uint8_t>(bytes[0]) % static_cast<int>(tape.encoder.topics().size());
    name = tape.encoder.topics()[topic].name;
    tape.drive(0, 20);
    tape.recorder.write({topic, 30'000'000, octets(bytes.substr(1))});
    tape.drive(40, 60);
  }
  read_recording(scratch() / "run.mcap", name);
}

Seeds trace_seeds() {
  return {"time_s,ax,ay,az,wx,wy,wz\n0,0,0,9.8,0,0,0\n0.1,1,0,9.8,0,0.1,0\n0.2,1,0.5,9.8,0,0,0\n",
          "\xEF\xBB\xBFRide\r\n\r\n\"Time (ms)\";ax (g);ay (g);az (g)\r\n0;0,1;0;1\r\n100;0,2;0;1\r\n# end\r\n"};
}

void parse_trace(std::string_view bytes) { cueing::read_trace(scratch().write("trace.csv", bytes)); }

Seeds waypoint_seeds() {
  return {
      "x_m\ty_m\n1\t2\n30\t-4.5\n", "lat,lon\n26.1301,3.6302\n",
      R"({"type": "Feature", "geometry": {"type": "LineString", "coordinates": [[3.63, 26.13], [3.631, 26.131]]}})"};
}

void parse_waypoints(std::string_view bytes) {
  const auto path = scratch().write(bytes.starts_with('{') ? "way.geojson" : "way.csv", bytes);
  for (const Vec2& place_m : autonomy::read_waypoints(path, plane(), Vec2(26.13, 3.63))) {
    require(plane().bounds().contains(place_m), "a waypoint is on the map");
  }
}

Seeds wav_seeds() {
  const std::string samples = "data\x40\0\0\0"s + std::string(32, '\x11') + std::string(32, '\x3e');
  return {"RIFF\x64\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x80\x3e\0\0\0\x7d\0\0\2\0\x10\0"s + samples,
          "RIFF\x64\0\0\0WAVEfmt \x10\0\0\0\3\0\2\0\x44\xac\0\0\x20\x62\5\0\x08\0\x20\0"s + samples};
}

void parse_wav(std::string_view bytes) {
  const controls::Sound sound = controls::read_wav(scratch().write("sound.wav", bytes));
  require(std::ranges::all_of(sound.samples, [](float sample) { return std::isfinite(sample); }), "samples are finite");
  controls::utterance_in(sound);
}

// A conversation: messages with a form feed between them. Those that start with a brace are text.
Seeds link_seeds() {
  const std::string advertise =
      R"({"op": "advertise", "channels": [{"id": 1, "topic": "/hadley/command", "encoding": "json"},
                                   {"id": 2, "topic": "/cmd_vel", "encoding": "cdr"}]})";
  return {advertise + "\f\1\1\0\0\0"s + R"({"name": "drive", "speed_m_s": 1, "steer": 0.5, "vehicle": 0})",
          advertise + "\f\1\1\0\0\0"s + R"({"name": "mark", "text": "here"})" + "\f\1\2\0\0\0\0\1\0\0"s +
              std::string(48, '\0'),
          R"({"op": "subscribe", "subscriptions": [{"id": 7, "channelId": 2}]})" + "\f"s +
              R"({"op": "unsubscribe", "subscriptionIds": [7]})",
          "\2\1\0\0\0\1\0\0\0\4\0\0\0json"s + R"({"x_m": 0, "y_m": 0, "cell_m": 1, "columns": 3, "rows": 2})"};
}

void parse_link(std::string_view bytes) {
  static const std::vector<recording::Topic> topics = recording::topics_of(test::circle_info());
  server::Broadcast broadcast{.topics = topics, .services = server::terrain_services(&plane())};
  broadcast.latched.resize(topics.size());
  broadcast.latched_late.resize(topics.size());
  broadcast.audiences.resize(topics.size());
  const auto take = [](const messages::Command& command) {
    require(std::isfinite(command.values[0] + command.values[1]) && command.vehicle == 0, "a command is in range");
  };
  broadcast.inlets.push_back({.topic = "/hadley/command", .hear = [&](auto, std::string_view payload, const auto&) {
                                take(server::parse_command(payload, 1));
                              }});
  broadcast.inlets.push_back(
      {.topic = "/cmd_vel", .encodings = {"cdr", "json"}, .hear = [&](auto encoding, auto payload, const auto&) {
         take(server::parse_twist(encoding, payload, 0));
       }});
  server::Client client(broadcast, {});
  for (const auto piece : std::views::split(bytes, '\f')) {
    const std::string_view message(piece.begin(), piece.end());
    const auto call = client.hear(message.starts_with('{'), message);
    if (call) call->answer(broadcast.services.at(call->service - 1), {});
  }
}

Seeds reply_seeds() {
  return {"\0\0\0\0\0\0\0\1\0\0\0\xa3"s + std::string(28, '\0'), "[A\x80\x80][B\x7f\x80][C\x80\x81][v\0\x46]"s,
          "=P,2048,2000,2100\n=P,1,2,3\n"};
}

void parse_replies(std::string_view bytes) {
  const auto rig_in = [](const char* name) { return test::built_in_rig(HADLEY_SOURCE_DIR "/examples/rigs/"s + name); };
  static const rig::Rig base = rig_in("moog.toml"), seat = rig_in("smc3-seat.toml"),
                        other = rig_in("template-seat.toml");
  devices::moog::Base moog(devices::Layout(base), base.device.moog_software);
  devices::smc3::Motors smc3(devices::Layout(seat), seat.device);
  devices::TemplatedController templated(devices::Layout(other), other.device);
  for (devices::Driver* driver : std::initializer_list<devices::Driver*>{&moog, &smc3, &templated}) {
    for (std::size_t at = 0; at < bytes.size(); at += devices::moog::kReplySize) {
      driver->hear(octets(bytes.substr(at, devices::moog::kReplySize)));
      const devices::Driver::Report& report = driver->report();
      require(!report.holding || report.holding->allFinite(), "no reply leads to a pose that is not finite");
      driver->speak(devices::Driver::Wish::kStart, report.holding.value_or(devices::Channels::Zero()));
    }
  }
}

Seeds feature_seeds() {
  return {R"(<terrain format="1"><relief><hill x_m="3" y_m="2" diameter_m="40" height_m="6"/>
<valley width_m="10" depth_m="2"><point x_m="-4" y_m="-4"/><point x_m="-4" y_m="9"/></valley></relief>
<craters><crater x_m="0" y_m="-3" diameter_m="10"/></craters>
<rocks><rock x_m="3" y_m="2" diameter_m="0.8" height_m="0.25" shape="blocky" variant="2" yaw_deg="90"/></rocks>
<soils><patch soil="lunar"><point x_m="0" y_m="0"/><point x_m="2" y_m="0"/><point x_m="0" y_m="2"/></patch></soils></terrain>)"};
}

void parse_features(std::string_view bytes) {
  const terrain::Terrain ground({.source = terrain::Source::kPlane,
                                 .detail = false,
                                 .rock_scale = 0,
                                 .features = scratch().write("site.xml", bytes)},
                                1);
  const terrain::Grid grid{{-8, -8}, 2, 9, 9};
  require(std::ranges::all_of(ground.heights(grid).heights_m, [](double z_m) { return std::isfinite(z_m); }),
          "heights are finite");
  ground.soils(grid);
  ground.rocks(core::box_around({0, 0}, 8));
}

}  // namespace

std::span<const Target> targets() {
  static constexpr auto kTargets = std::to_array<Target>({{"mcap", mcap_seeds, parse_mcap},
                                                          {"cdr", cdr_seeds, parse_cdr},
                                                          {"trace", trace_seeds, parse_trace},
                                                          {"waypoints", waypoint_seeds, parse_waypoints},
                                                          {"wav", wav_seeds, parse_wav},
                                                          {"link", link_seeds, parse_link},
                                                          {"replies", reply_seeds, parse_replies},
                                                          {"features", feature_seeds, parse_features}});
  return kTargets;
}

bool feed(const Target& target, std::string_view bytes) {
  try {
    target.parse(bytes);
    return true;
  } catch (const core::InputError&) {
    return false;
  }
}

}  // namespace hadley::fuzz
