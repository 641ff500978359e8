#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/run_parts.hpp"
#include "scoring/statistics.hpp"

namespace hadley::report {
namespace {

// More would hide the map and the plots.
constexpr std::size_t kMostPins = 20;
constexpr double kLongestInSeconds_s = 10'000;
// With the signs that they have in the cockpit.
constexpr const char *kRoll = "roll (right side down)", *kPitch = "pitch (nose up)";

void add_outcome(Page& page, const History& history) {
  struct OutcomeNotice {
    std::string_view words;
    Tone tone;
  };
  // In the order of messages::Outcome.
  constexpr std::array<OutcomeNotice, messages::kOutcomeNames.size()> kOutcomeNotices = {{
      {"The run had not ended.", Tone::kPlain},
      {"The rover reached its goal.", Tone::kGood},
      {"The run lasted its full time.", Tone::kPlain},
      {"The rover got stuck.", Tone::kBad},
      {"There was no route to the goal.", Tone::kBad},
      {"The rover rolled over.", Tone::kBad},
      {"The rover left the map.", Tone::kBad},
      {"The rover went back to base.", Tone::kPlain},
      {"The run was stopped.", Tone::kPlain},
      {"The simulation failed.", Tone::kBad},
  }};
  if (history.outcome() == "goal" && history.last.state.outcome == messages::Outcome::kGoal &&
      !history.score.reached_goal) {
    page.notice("The rover reached a place that its driver chose, which is not its goal.", Tone::kPlain);
  } else if (const auto outcome =
                 messages::named<std::size_t>(messages::kOutcomeNames, history.summary.text("/outcome"))) {
    page.notice(kOutcomeNotices[*outcome].words, kOutcomeNotices[*outcome].tone);
  }
  if (!history.flaw.empty()) page.notice_incomplete(history.flaw, history.last.time_s);
  if (history.score.passed == true) page.notice("Pass: the drive met all of the scenario's criteria.", Tone::kGood);
  if (history.score.passed == false)
    page.notice(fmt::format("Fail: {}.", fmt::join(history.score.failures, "; ")), Tone::kBad);
}

std::vector<Figure> headline(const History& history) {
  std::vector<Figure> figures;
  const auto add = [&](const char* label, std::optional<double> value, double scale, const char* unit) {
    if (value && std::isfinite(*value * scale)) figures.push_back({label, fmt::format("{:.1f}", *value * scale), unit});
  };
  const bool in_hours = history.last.time_s > kLongestInSeconds_s;
  add("Simulated time", history.last.time_s, in_hours ? 1 / 3600.0 : 1, in_hours ? "h" : "s");
  add("Distance", history.last.state.totals.distance_m, 1, "m");
  add("Energy", history.last.state.totals.energy_wh, 1, "Wh");
  if (const auto low_wh = history.summary.number("/energy_range_wh/0"),
      high_wh = history.summary.number("/energy_range_wh/1");
      low_wh && high_wh) {
    figures.push_back(
        {"Range of energy", fmt::format("{0:.{2}f} to {1:.{2}f}", *low_wh, *high_wh, *high_wh < 100 ? 1 : 0), "Wh"});
  }
  add("Energy per distance", history.summary.number("/energy_wh_per_km"), 1, "Wh/km");
  add("Peak wheel torque", history.summary.number("/peak_torque_n_m"), 1, "N m");
  add("Mean slip", history.summary.number("/mean_slip"), 100, "%");
  add("Mean sinkage", history.summary.number("/mean_sinkage_m"), 1000, "mm");
  add("RMS tilt", history.summary.number("/tilt_rms_deg"), 1, "degrees");
  return figures;
}

Table drive_table(const History& history) {
  Table table{{history.score.reached_goal ? "From setting off to the goal" : "From setting off", "Value"}};
  if (history.score.passed) table.header.emplace_back("Limit");
  for (const Measure& measure : history.score.measures) {
    const Measure shown = measure.as_shown();
    table.rows.push_back({shown.label, cell_of(measure)});
    if (history.score.passed) table.rows.back().emplace_back(shown.limit ? fmt::to_string(*shown.limit) : "");
  }
  return table;
}

void add_events(Page& page, const History& history) {
  if (history.events.empty()) return;
  page.heading("Events and marks");
  Table table{.header = {"", "Time (min:s)", "What", "Details", "By"}, .text_columns = 5};
  for (const scoring::Event& event : history.events) {
    table.rows.push_back(event_row(fmt::to_string(table.rows.size() + 1), event, history.info));
  }
  page.table(table);
  if (history.events_left_out > 0) {
    page.paragraph(fmt::format("{} more are not shown; export /hadley/event for all.", history.events_left_out));
  }
}

void count_in_hours(Plot& plot) {
  plot.x_label = "time (h)";
  for (Marker& marker : plot.markers) marker.x /= 3600;
  for (Series& series : plot.series) {
    for (Vec2& point : series.points) point.x() /= 3600;
  }
}

std::vector<std::string> with_event_markers(const History& history, std::vector<Plot> plots) {
  std::vector<std::string> pictures;
  for (Plot& plot : plots) {
    for (std::size_t i = 0; i < std::min(history.events.size(), kMostPins); ++i) {
      plot.markers.push_back({fmt::to_string(i + 1), history.events[i].time_s});
    }
    if (history.last.time_s > kLongestInSeconds_s) count_in_hours(plot);
    pictures.push_back(to_svg(plot));
  }
  return pictures;
}

void add_rover(Page& page, const History& history) {
  const scoring::Signals& signals = history.signals;
  std::vector<Series> slip, sinkage, torque;
  const std::vector<std::string>& wheels = history.info.vehicles.front().wheel_names;
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    slip.push_back({wheels[i], signals.slip[i].points()});
    sinkage.push_back({wheels[i], signals.sinkage[i].points()});
    torque.push_back({wheels[i], signals.torque[i].points()});
  }
  page.heading("The rover");
  page.cards(with_event_markers(
      history,
      {
          over_time("Speed", "m/s", 0.5,
                    {{"forward", signals.speed.points()}, {"demanded", signals.demand.points(), Mark::kDashes}}),
          over_time("Attitude", "degrees", 2, {{kRoll, signals.roll.points()}, {kPitch, signals.pitch.points()}}),
          over_time("Wheel slip", "%", 5, slip),
          over_time("Wheel sinkage", "mm", 5, sinkage),
          over_time("Wheel torque, of motor and brake", "N m", 0.1, torque),
          over_time("Height above the start", "m", 1, {{"", signals.height.points()}}),
      }));
}

void add_power(Page& page, const History& history) {
  std::vector<std::string> cards = with_event_markers(history, power_plots(history));
  if (const std::optional<Table> table = energy_table(history)) cards.push_back(to_html(*table));
  page.heading("Power");
  page.cards(cards);
}

void add_comfort(Page& page, const History& history) {
  const scoring::Comfort& comfort = history.comfort;
  const auto rms = [](double value_m_s2) { return fmt::format("{:.3f} m/s²", value_m_s2); };
  std::vector<std::string> cards = with_event_markers(
      history, {over_time("Weighted vibration, over the last second", "m/s²", 0.1,
                          {{"", history.signals.vibration.points()}}, {{"a little uncomfortable", 0.315}})});
  constexpr double kMostCrestForRms = 9;
  cards.push_back(to_html(
      {.rows = {{"Vibration, all axes", rms(comfort.vibration_m_s2)},
                {"Likely reaction", std::string(scoring::reaction_to(comfort.vibration_m_s2))},
                {"Fore and aft (Wd)", rms(comfort.rms_m_s2.x())},
                {"Sideways (Wd)", rms(comfort.rms_m_s2.y())},
                {"Vertical (Wk)", rms(comfort.rms_m_s2.z())},
                {"Vertical dose value", fmt::format("{:.2f} m/s^1.75", comfort.dose_m_s1_75)},
                {"Vertical crest factor",
                 fmt::format("{:.1f}{}", comfort.crest_factor,
                             comfort.crest_factor > kMostCrestForRms ? ": the RMS understates shocks" : "")}}}));
  page.heading("Ride comfort at the seat, by ISO 2631-1");
  page.cards(cards);
}

void add_cueing(Page& page, const History& history) {
  const scoring::Signals& signals = history.signals;
  if (!history.scene.number("/rig/height_m") && !history.scene.number("/rig/leg_min_m")) return;
  page.heading("Motion cueing");
  std::vector<Figure> figures;
  if (const std::string name = history.summary.text("/motion/algorithm"); !name.empty())
    figures.push_back({"Algorithm", name});
  const double leg_use = history.summary.number("/motion/max_leg_use").value_or(history.top_leg_use);
  figures.push_back({"Greatest leg use", fmt::format("{:.0f}", 100 * leg_use), "% of the way to a stop"});
  for (const auto& [label, pointer] :
       {std::pair("Error", "/motion/error"), std::pair("Fidelity", "/motion/fidelity")}) {
    if (const auto value = history.summary.number(pointer)) figures.push_back({label, fmt::format("{:.2f}", *value)});
  }
  page.figures(figures);

  std::vector<Plot> plots;
  for (const int axis : {0, 1}) {
    plots.push_back(over_time(
        axis == 0 ? "Specific force at the head, forwards" : "Specific force at the head, leftwards", "m/s²", 0.2,
        {{"on the rover", signals.rover_force[axis].points()}, {"on the rig", signals.seat_force[axis].points()}}));
  }
  plots.push_back(over_time("Attitude of the motion platform", "degrees", 2,
                            {{kRoll, signals.rig_roll.points()},
                             {kPitch, signals.rig_pitch.points()},
                             {"yaw (left)", signals.rig_yaw.points()}}));
  const auto shortest_m = history.scene.number("/rig/leg_min_m"), longest_m = history.scene.number("/rig/leg_max_m");
  if (shortest_m && longest_m) {
    Plot& legs = plots.emplace_back(over_time("Legs of the motion platform", "mm", 0, {},
                                              {{"lower stop", 1000 * *shortest_m}, {"upper stop", 1000 * *longest_m}}));
    for (int i = 0; i < messages::kLegs && i < history.scene.number("/rig/actuators").value_or(messages::kLegs); ++i) {
      legs.series.push_back({fmt::format("leg {}", i + 1), signals.legs[i].points()});
    }
  } else {
    plots.push_back(over_time("Use of the actuators", "% of the way to a stop", 0, {{"", signals.leg_use.points()}},
                              {{"stop", 100}}));
  }
  page.cards(with_event_markers(history, plots));
}

Table details(const History& history) {
  const messages::VehicleState& state = history.last.state;
  Table::Rows rows = {
      {"Final position", fmt::format("x {:.1f} m, y {:.1f} m", state.pose.position_m.x(), state.pose.position_m.y())},
      {"Peak power", fmt::format("{:.0f} W", history.top_power_w)},
      {"Battery left", fmt::format("{:.1f} %", 100 * state.battery_share)},
      {"Overruns", fmt::to_string(history.last.overruns)},
  };
  const auto add = [&](const char* label, const char* pointer, std::string_view unit) {
    if (const auto value = history.summary.number(pointer))
      rows.push_back({label, fmt::format("{:.1f} {}", *value, unit)});
  };
  add("Wall time", "/wall_s", "s");
  add("Mean tick", "/tick_us/mean", "µs");
  add("Tick, 99.9th percentile", "/tick_us/p999", "µs");
  add("Longest tick", "/tick_us/max", "µs");
  if (const std::string hash = history.summary.text("/state_hash"); !hash.empty()) rows.push_back({"State hash", hash});
  for (const auto& [name, value] : history.info.provenance) {
    if (name.empty() || value.empty()) continue;
    rows.push_back({static_cast<char>(std::toupper(static_cast<unsigned char>(name[0]))) + name.substr(1), value});
  }
  return {.rows = rows};
}

}  // namespace

Map map_of(const History& history) {
  Map map = course_of(history);
  for (const scoring::Track& track : history.tracks) map.tracks_m.push_back(track.points_m());
  map.routes_m = history.routes_m;
  for (std::size_t i = 0; i < std::min(history.events.size(), kMostPins); ++i)
    map.pins_m.push_back(history.events[i].place_m);
  return map;
}

Page run_page(const History& history, const terrain::Terrain* terrain) {
  const messages::RunInfo& info = history.info;
  Page page(history.trainee.empty() ? info.title : fmt::format("{}: {}", history.trainee, info.title),
            info.vehicles.size() == 1 ? "Hadley run report"
                                      : "Hadley run report. Figures and plots are of " + info.vehicles.front().name);
  add_outcome(page, history);
  page.warn(history.summary.texts("/warnings"));
  page.figures(headline(history));
  page.list("These figures rest on what was assumed about the rover:", history.summary.texts("/assumed"));
  page.cards({to_svg(map_of(history), terrain), to_html(drive_table(history))});
  add_events(page, history);
  add_rover(page, history);
  add_power(page, history);
  add_comfort(page, history);
  add_cueing(page, history);
  page.heading("The simulation");
  std::vector<std::string> cards{to_html(details(history))};
  if (!history.tick_times.empty())
    cards.insert(cards.begin(), to_svg(tick_histogram({{"", outline_of(history.tick_times)}})));
  page.cards(cards);
  page.heading("Settings");
  for (const auto& [name, text] : info.documents) page.listing(name, text);
  return page;
}

double write_run_report(const std::filesystem::path& recording, const terrain::Terrain* terrain,
                        const std::filesystem::path& out) {
  const History history(recording);
  run_page(history, terrain).write(out);
  return history.last.time_s;
}

}  // namespace hadley::report
