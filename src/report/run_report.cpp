#include "report/run_report.hpp"

#include <array>
#include <ranges>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/files.hpp"
#include "report/map.hpp"
#include "report/page.hpp"
#include "report/plot.hpp"
#include "report/recorded.hpp"
#include "report/thinning.hpp"

namespace hadley::report {
namespace {

using Rows = std::vector<std::vector<std::string>>;

// JSON from a recording, in which any key may be missing.
class Stored {
 public:
  explicit Stored(const std::string& text) {
    constexpr std::size_t kMostBytes = 64 << 20;
    constexpr int kDeepest = 2;  // the shapes of a scene are deeper, and large
    const auto shallow = [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) { return depth <= kDeepest; };
    if (text.size() <= kMostBytes) json_ = nlohmann::json::parse(text, shallow, false);
  }

  std::optional<double> number(const char* pointer) const {
    const nlohmann::json* value = find(pointer);
    return value != nullptr && value->is_number() ? std::optional(value->get<double>()) : std::nullopt;
  }
  std::string text(const char* pointer) const {
    const nlohmann::json* value = find(pointer);
    return value != nullptr && value->is_string() ? value->get<std::string>() : "";
  }

 private:
  const nlohmann::json* find(const char* pointer) const {
    const nlohmann::json::json_pointer path(pointer);
    return json_.contains(path) ? &json_.at(path) : nullptr;
  }
  nlohmann::json json_;
};

// The tracks of all vehicles, and the signals of the first.
struct History {
  std::vector<Track> tracks;
  Envelope speed, demand, height, roll, pitch, power, rig_roll, rig_pitch, rig_yaw;
  std::array<Envelope, messages::kMaxWheels> slip, sinkage;
  std::array<Envelope, messages::kLegs> legs;
  messages::Frame last;
  std::optional<double> start_height_m;
  double top_speed_m_s = 0, top_tilt_rad = 0, top_power_w = 0, top_leg_use = 0;

  void add(const messages::Frame& frame) {
    const messages::VehicleState& state = frame.state;
    tracks[frame.vehicle].add(state.pose.position_m.head<2>());
    if (frame.vehicle != 0) return;
    last = frame;
    const double time_s = frame.time_s;
    const Vec3 attitude_rad = core::roll_pitch_yaw(state.pose.orientation);
    start_height_m = start_height_m.value_or(state.pose.position_m.z());
    speed.add(time_s, state.velocity_B_m_s.x());
    demand.add(time_s, state.demanded_speed_m_s);
    height.add(time_s, state.pose.position_m.z() - *start_height_m);
    roll.add(time_s, core::degrees(attitude_rad.x()));
    pitch.add(time_s, core::degrees(attitude_rad.y()));
    power.add(time_s, state.power_w);
    for (int i = 0; i < state.wheel_count; ++i) {
      slip[i].add(time_s, 100 * state.wheels[i].slip);
      sinkage[i].add(time_s, 1000 * state.wheels[i].sinkage_m);
    }
    for (int i = 0; i < messages::kLegs; ++i) legs[i].add(time_s, 1000 * frame.rig.legs_m[i]);
    rig_roll.add(time_s, core::degrees(frame.rig.roll_pitch_yaw_rad.x()));
    rig_pitch.add(time_s, core::degrees(frame.rig.roll_pitch_yaw_rad.y()));
    rig_yaw.add(time_s, core::degrees(frame.rig.roll_pitch_yaw_rad.z()));
    top_speed_m_s = std::max(top_speed_m_s, std::abs(state.velocity_B_m_s.x()));
    top_tilt_rad = std::max(top_tilt_rad, std::acos(std::cos(attitude_rad.x()) * std::cos(attitude_rad.y())));
    top_power_w = std::max(top_power_w, state.power_w);
    top_leg_use = std::max(top_leg_use, frame.rig.leg_use);
  }
};

void tell_outcome(Page& page, const recording::Recording& recording, const Stored& summary, double sim_s) {
  struct Ending {
    std::string_view words;
    Tone tone;
  };
  // In the order of messages::Outcome.
  constexpr std::array<Ending, messages::kOutcomeNames.size()> kEndings = {{
      {"The run had not ended.", Tone::kPlain},
      {"The rover reached its goal.", Tone::kGood},
      {"The run lasted its full time.", Tone::kPlain},
      {"The rover got stuck.", Tone::kBad},
      {"There was no route to the goal.", Tone::kBad},
      {"The rover rolled over.", Tone::kBad},
      {"The rover left the map.", Tone::kBad},
      {"The run was stopped.", Tone::kPlain},
      {"The simulation failed.", Tone::kBad},
  }};
  if (const auto outcome = messages::named<std::size_t>(messages::kOutcomeNames, summary.text("/outcome"))) {
    page.notice(kEndings[*outcome].words, kEndings[*outcome].tone);
  }
  if (!recording.complete() || !recording.summary_json()) {
    notice_incomplete(page, recording.complete() ? "has no summary" : recording.flaw(), sim_s);
  }
}

std::vector<Figure> headline(const History& history, const Stored& summary, double sim_s) {
  std::vector<Figure> figures;
  const auto add = [&](const char* label, std::optional<double> value, double scale, const char* unit) {
    if (value) figures.push_back({label, fmt::format("{:.1f}", *value * scale), unit});
  };
  add("Simulated time", sim_s, 1, "s");
  add("Distance", history.last.state.totals.distance_m, 1, "m");
  add("Energy", history.last.state.totals.energy_wh, 1, "Wh");
  add("Mean slip", summary.number("/mean_slip"), 100, "%");
  add("Mean sinkage", summary.number("/mean_sinkage_m"), 1000, "mm");
  add("RMS tilt", summary.number("/tilt_rms_deg"), 1, "degrees");
  return figures;
}

Rows details(const messages::RunInfo& info, const History& history, const Stored& summary) {
  const messages::VehicleState& state = history.last.state;
  Rows rows = {
      {"Final position",
       fmt::format("{:.1f} m east, {:.1f} m north", state.pose.position_m.x(), state.pose.position_m.y())},
      {"Top speed", fmt::format("{:.2f} m/s", history.top_speed_m_s)},
      {"Greatest tilt", fmt::format("{:.1f} degrees", core::degrees(history.top_tilt_rad))},
      {"Peak power", fmt::format("{:.0f} W", history.top_power_w)},
      {"Battery left", fmt::format("{:.1f} %", 100 * state.battery_share)},
      {"Greatest leg use", fmt::format("{:.0f} % of the way to a stop",
                                       100 * summary.number("/motion/max_leg_use").value_or(history.top_leg_use))},
      {"Overruns", fmt::to_string(history.last.overruns)},
  };
  const auto add = [&](const char* label, const char* pointer, std::string_view unit) {
    if (const auto value = summary.number(pointer)) rows.push_back({label, fmt::format("{:.1f} {}", *value, unit)});
  };
  add("Wall time", "/wall_s", "s");
  add("Mean tick", "/tick_us/mean", "µs");
  add("Tick, 99.9th percentile", "/tick_us/p999", "µs");
  add("Longest tick", "/tick_us/max", "µs");
  if (const std::string hash = summary.text("/state_hash"); !hash.empty()) rows.push_back({"State hash", hash});
  for (const auto& [name, value] : info.provenance) {
    if (name.empty() || value.empty()) continue;
    rows.push_back({static_cast<char>(std::toupper(static_cast<unsigned char>(name[0]))) + name.substr(1), value});
  }
  return rows;
}

std::vector<std::string> plots_of(const messages::RunInfo& info, const History& history) {
  const auto over_time = [](const char* title, const char* unit, double least_span, std::vector<Series> series,
                            std::vector<Limit> limits = {}) {
    return to_svg(Plot{title, "time (s)", unit, std::move(series), std::move(limits), least_span});
  };
  std::vector<Series> slip, sinkage, legs;
  const std::vector<std::string>& wheels = info.vehicles.front().wheel_names;
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    slip.push_back({wheels[i], history.slip[i].points()});
    sinkage.push_back({wheels[i], history.sinkage[i].points()});
  }
  std::vector<std::string> plots = {
      over_time("Speed", "m/s", 0.5,
                {{"forward", history.speed.points()}, {"demanded", history.demand.points(), Mark::kDashes}}),
      over_time("Power drawn", "W", 10, {{"", history.power.points()}}),
      over_time("Wheel slip", "%", 5, slip),
      over_time("Wheel sinkage", "mm", 5, sinkage),
      over_time("Attitude", "degrees", 2,
                {{"roll (left side up)", history.roll.points()}, {"pitch (nose down)", history.pitch.points()}}),
      over_time("Height above the start", "m", 1, {{"", history.height.points()}}),
  };
  const Stored scene(info.scene_json);
  const auto shortest_m = scene.number("/rig/leg_min_m"), longest_m = scene.number("/rig/leg_max_m");
  if (!shortest_m || !longest_m) return plots;
  const auto leg_count = static_cast<int>(scene.number("/rig/actuators").value_or(messages::kLegs));
  for (int i = 0; i < std::min(leg_count, messages::kLegs); ++i)
    legs.push_back({fmt::format("leg {}", i + 1), history.legs[i].points()});
  plots.push_back(over_time("Legs of the motion platform", "mm", 0, legs,
                            {{"lower stop", 1000 * *shortest_m}, {"upper stop", 1000 * *longest_m}}));
  plots.push_back(over_time(
      "Attitude of the motion platform", "degrees", 2,
      {{"roll", history.rig_roll.points()}, {"pitch", history.rig_pitch.points()}, {"yaw", history.rig_yaw.points()}}));
  return plots;
}

Map map_of(const recording::Recording& recording, const History& history) {
  constexpr std::size_t kMostRoutes = 20;
  Map map;
  for (const Track& track : history.tracks) map.tracks_m.push_back(track.points_m());
  // The latest ones, as a long drive may plan hundreds.
  for (const messages::TimedCommand& timed : std::views::reverse(recording.commands())) {
    const messages::Route* route = timed.command.route;
    if (route == nullptr || timed.command.vehicle != 0) continue;
    map.goal_m = map.goal_m.value_or(route->goal_m);
    if (route->points_m.empty() || map.routes_m.size() == kMostRoutes) continue;
    Track thinned;
    for (const Vec2& point_m : route->points_m) thinned.add(point_m);
    map.routes_m.push_back(thinned.points_m());
  }
  return map;
}

}  // namespace

double write_run_report(const recording::Recording& recording, const terrain::Terrain* terrain,
                        const std::filesystem::path& out) {
  refuse_to_overwrite(recording, out);
  const messages::RunInfo& info = recording.info();
  History history{std::vector<Track>(info.vehicles.size())};
  recording.for_each_frame([&](const messages::Frame& frame) { history.add(frame); });
  const Stored summary(recording.summary_json().value_or(""));
  const double sim_s = history.last.time_s;

  Page page(info.title, info.vehicles.size() == 1
                            ? "Hadley run report"
                            : "Hadley run report. Figures and plots are of " + info.vehicles.front().name);
  tell_outcome(page, recording, summary, sim_s);
  page.figures(headline(history, summary, sim_s));
  page.cards(std::array{to_svg(map_of(recording, history), terrain), table_html({}, details(info, history, summary))});
  page.cards(plots_of(info, history));
  page.heading("Settings");
  for (const auto& [name, text] : info.documents) page.listing(name, text);
  core::write_text(out, page.html());
  return sim_s;
}

double write_run_report(const std::filesystem::path& recording, const terrain::Terrain* terrain,
                        const std::filesystem::path& out) {
  return write_run_report(recording::Recording(recording), terrain, out);
}

}  // namespace hadley::report
