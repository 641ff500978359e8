#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "mission/outputs.hpp"
#include "report/map.hpp"
#include "report/page.hpp"

namespace hadley::mission {
namespace {

using report::Mark;
using report::Tone;

// Of report::colour_of.
constexpr int kPlanColour = 0, kFailedColour = 1, kSucceededColour = 2, kSunColour = 4;
// More would only hide the plan.
constexpr std::size_t kMostDrawsShown = 40;

std::string span_text(double span_s) {
  if (span_s < 3600) return fmt::format("{:.1f} min", span_s / 60);
  return span_s < 72 * 3600 ? fmt::format("{:.1f} h", span_s / 3600) : fmt::format("{:.1f} days", span_s / 86'400);
}

std::string percent_text(double share) { return fmt::format("{:.1f} %", 100 * share); }

std::vector<const Draw*> shown(const std::vector<Draw>& draws) {
  std::vector<const Draw*> some;
  for (std::size_t i = 0; i < draws.size(); i += 1 + (draws.size() - 1) / kMostDrawsShown) some.push_back(&draws[i]);
  return some;
}

int colour_of(const Draw& draw) { return draw.failure.empty() ? kSucceededColour : kFailedColour; }

void add_verdict(report::Page& page, const scenario::Setup& setup, const Result& result) {
  const Schedule& schedule = *result.planned.schedule;
  std::vector<report::Figure> figures{
      {"Duration", span_text(schedule.duration_s())},
      {"Of that, waiting", span_text(schedule.waiting_s())},
      {"Distance", fmt::format("{:.0f}", schedule.distance_m()), "m"},
      {"Lowest battery", fmt::format("{:.1f}", 100 * schedule.min_battery_share), "%"},
      {"Reserve", fmt::format("{:g}", 100 * setup.scenario.mission.reserve_share), "%"}};
  if (const std::size_t draws = result.draws.size(), successes = result.successes(); draws == 0) {
    page.notice("There is a plan. It has not been driven, since mission.draws is 0.", Tone::kPlain);
  } else {
    const auto [low, high] = chance_range(successes, draws);
    page.notice(
        fmt::format("The plan succeeded in {} of {} draws of soil and rocks. With 95 % confidence, its chance is "
                    "from {:.0f} to {:.0f} %.",
                    successes, draws, 100 * low, 100 * high),
        successes == draws      ? Tone::kGood
        : 2 * successes < draws ? Tone::kBad
                                : Tone::kPlain);
    figures.insert(figures.begin(), {"Success", fmt::format("{:.0f}", 100.0 * successes / draws), "%"});
  }
  page.figures(figures);
}

report::Map map_of(const scenario::Setup& setup, const Result& result) {
  const drive::VehiclePlan& vehicle = setup.plan.vehicles.front();
  report::Map map{.routes_m = {{vehicle.settings.rover.start_m}},
                  .legend = {"", "a draw that failed", "a draw that succeeded"}};
  for (const autonomy::Waypoint& station : vehicle.itinerary()) map.pins_m.push_back(station.place_m);
  if (!result.planned.schedule) return map;
  for (const Activity& activity : result.planned.schedule->activities) {
    map.routes_m.front().insert(map.routes_m.front().end(), activity.places_m.begin(), activity.places_m.end());
    if (activity.kind == Activity::Kind::kWait) map.waits_m.push_back(activity.places_m.front());
  }
  for (const Draw* draw : shown(result.draws)) {
    map.tracks_m.push_back(draw->track_m);
    map.track_colours.push_back(colour_of(*draw));
  }
  return map;
}

report::Table margins_table(const scenario::Setup& setup, const Result& result) {
  const Schedule& schedule = *result.planned.schedule;
  const double reserve_share = setup.scenario.mission.reserve_share;
  report::Table table{{"", "Planned", "Driven: least", "median", "most"}};
  const auto add = [&](const char* label, std::optional<double> planned, double (*measure)(const Draw&),
                       const auto& text) {
    auto& row = table.rows.emplace_back(std::vector<report::Table::Cell>{label, planned ? text(*planned) : ""});
    if (const auto spread = result.spread(measure)) {
      for (const double value : *spread) row.emplace_back(text(value));
    }
    row.resize(table.header.size(), "");
    for (report::Table::Cell& cell : row) cell.text = core::replaced(cell.text, " ", "\u00a0");
  };
  const auto in = [](const char* unit) {
    return [unit](double value) { return fmt::format("{:.{}f} {}", value, value < 100 ? 1 : 0, unit); };
  };
  add(
      "Lowest battery", schedule.min_battery_share, [](const Draw& draw) { return draw.totals.min_battery_share; },
      percent_text);
  add(
      "Over the reserve", schedule.min_battery_share, [](const Draw& draw) { return draw.totals.min_battery_share; },
      [&](double share) {
        return in("Wh")((share - reserve_share) * setup.plan.vehicles.front().rover->file.battery.capacity_wh);
      });
  add("Duration", schedule.duration_s(), [](const Draw& draw) { return draw.duration_s; }, span_text);
  add("Distance", schedule.distance_m(), [](const Draw& draw) { return draw.totals.distance_m; }, in("m"));
  if (setup.plan.link.to != drive::LinkEnd::kNone)
    add("Driven without a link", 0, [](const Draw& draw) { return draw.totals.link_lost_m; }, in("m"));
  add("From the panels", schedule.solar_wh, [](const Draw& draw) { return draw.totals.solar_wh; }, in("Wh"));
  add("Energy used", schedule.energy_wh, [](const Draw& draw) { return draw.totals.energy_wh; }, in("Wh"));
  if (result.draws.empty()) return table;
  add("by driving", {}, [](const Draw& draw) { return draw.totals.driving_wh; }, in("Wh"));
  add("by idling", {}, [](const Draw& draw) { return draw.totals.idling_wh; }, in("Wh"));
  add("by heating", {}, [](const Draw& draw) { return draw.totals.heating_wh; }, in("Wh"));
  add("by lamps", {}, [](const Draw& draw) { return draw.totals.lamps_wh; }, in("Wh"));
  add("by stations", {}, [](const Draw& draw) { return draw.totals.stations_wh; }, in("Wh"));
  return table;
}

std::vector<report::Plot> timeline_plots(const scenario::Setup& setup, const Result& result) {
  const Schedule& schedule = *result.planned.schedule;
  const bool in_days = schedule.duration_s() > 96 * 3600;
  const double unit_s = in_days ? 86'400 : 3600;
  const auto line = [&](const char* label, int colour, double (*value)(const Moment&), bool stepped) {
    report::Series series{.label = label, .colour = colour};
    for (const Moment& moment : schedule.timeline) {
      if (stepped && !series.points.empty()) series.points.emplace_back(series.points.back().x(), value(moment));
      series.points.emplace_back(moment.time_s / unit_s, value(moment));
    }
    return series;
  };
  const auto plot = [&](const char* title, const char* unit, double least_span, std::vector<report::Series> series) {
    report::Plot made{title, fmt::format("{} from {}", in_days ? "days" : "hours", utc_text(setup.plan, 0)),
                      unit,  std::move(series),
                      {},    least_span};
    for (const Activity& activity : schedule.activities) {
      if (activity.kind == Activity::Kind::kStation)
        made.markers.push_back({fmt::to_string(activity.number), activity.start_s / unit_s});
    }
    return made;
  };

  report::Plot battery = plot("Battery", "%", 100, {});
  battery.limits = {{"reserve", 100 * setup.scenario.mission.reserve_share}};
  for (const Draw* draw : shown(result.draws)) {
    const bool first = std::ranges::count(battery.series, colour_of(*draw), &report::Series::colour) == 0;
    report::Series series{.label = !first                  ? ""
                                   : draw->failure.empty() ? "succeeded"
                                                           : "failed",
                          .colour = colour_of(*draw)};
    for (const Vec2& point : draw->battery) series.points.emplace_back(point.x() / unit_s, 100 * point.y());
    battery.series.push_back(std::move(series));
  }
  battery.series.push_back(
      line("planned", kPlanColour, [](const Moment& at) { return 100 * at.battery_share; }, false));

  report::Plot view = plot("In view from the rover", "% of the disc", 100,
                           {line("Sun", kSunColour, [](const Moment& at) { return 100 * at.sunlight; }, true)});
  view.series.push_back(line(
      setup.plan.link.to == drive::LinkEnd::kLander ? "lander" : "Earth", kPlanColour,
      [](const Moment& at) { return 100 * at.link; }, true));
  view.series.back().mark = Mark::kDashes;
  return {battery, view,
          plot("Distance", "m", 10,
               {line(
                   "", kPlanColour, [](const Moment& at) { return at.distance_m; }, false)}),
          plot("Power", "W", 10,
               {line(
                    "offered by the panels", kSunColour, [](const Moment& at) { return at.power.solar_w; }, true),
                line("drawn", kPlanColour, [](const Moment& at) { return at.power.load_w; }, true)})};
}

report::Table schedule_table(const scenario::Setup& setup, const Schedule& schedule) {
  report::Table table{{"What", "Starts (UTC)", "Lasts", "Distance", "Ends at x, y (m)", "Battery then"}, {}, 2};
  for (const Activity& activity : schedule.activities) {
    const Vec2& place_m = activity.places_m.back();
    const std::string own_name = activity.own_name(setup.plan);
    table.rows.push_back({activity.name() + (own_name.empty() ? "" : ": " + own_name),
                          utc_text(setup.plan, activity.start_s), span_text(activity.end_s - activity.start_s),
                          activity.kind == Activity::Kind::kDrive ? fmt::format("{:.0f} m", activity.distance_m) : "",
                          fmt::format("{:.0f}, {:.0f}", place_m.x(), place_m.y()),
                          percent_text(activity.end_battery_share)});
  }
  return table;
}

report::Table draws_table(const std::vector<Draw>& draws) {
  report::Table table{{"Draw", "Result", "Soil's friction", "Duration", "Distance", "Energy", "Lowest battery"}, {}, 2};
  for (const Draw& draw : draws) {
    table.rows.push_back({fmt::to_string(table.rows.size() + 1),
                          draw.failure.empty() ? report::Table::Cell("succeeded", Tone::kGood)
                                               : report::Table::Cell(draw.failure, Tone::kBad),
                          fmt::format("{:.1f}°", core::degrees(draw.friction_rad)), span_text(draw.duration_s),
                          fmt::format("{:.0f} m", draw.totals.distance_m),
                          fmt::format("{:.0f} Wh", draw.totals.energy_wh),
                          percent_text(draw.totals.min_battery_share)});
  }
  return table;
}

}  // namespace

void write_report(const scenario::Setup& setup, const Result& result, const std::filesystem::path& file) {
  report::Page page(setup.scenario.title, "Hadley mission report");
  const std::string map = to_svg(map_of(setup, result), setup.plan.terrain.get());
  if (const std::optional<Schedule>& schedule = result.planned.schedule) {
    add_verdict(page, setup, result);
    page.cards({map, to_html(margins_table(setup, result))});
    page.heading("Timeline", "The numbers mark the start of each station's work.");
    page.plots(timeline_plots(setup, result));
    page.heading("Schedule", "To drive a leg at its date, give its file to hadley drive, as in leg-1.toml.");
    page.table(schedule_table(setup, *schedule));
  } else {
    page.notice(fmt::format("There is no plan: {}.", result.planned.reason), Tone::kBad);
    page.cards({map});
  }
  if (!result.draws.empty()) {
    page.heading("Draws", "Each drives the one plan among other rocks, on a soil from another part of its spread.");
    page.table(draws_table(result.draws));
  }
  page.heading("Settings");
  page.list("These figures rest on what was assumed about the rover:", setup.plan.assumed());
  for (const auto& [name, text] : setup.scenario.documents) page.listing(name, text);
  page.write(file);
}

}  // namespace hadley::mission
