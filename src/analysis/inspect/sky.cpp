#include "inspect/sky.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <ostream>
#include <tuple>

#include <fmt/format.h>

#include "autonomy/waypoints.hpp"
#include "core/calendar.hpp"
#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "light/horizon.hpp"
#include "report/page.hpp"
#include "scenario/ground.hpp"

namespace hadley::inspect {
namespace {

constexpr int kHorizonHeadings = 3600;
constexpr std::size_t kMostTimeSteps = 2'000'000, kMostWindowsShown = 30;

struct Place {
  light::Horizon horizon;
  double north_rad;

  double horizon_deg(double azimuth_deg) const {
    return core::degrees(horizon.elevation_rad(north_rad - core::radians(azimuth_deg)));
  }
};

// Steps in a row in which some of a disc is in view, or none is.
struct Spell {
  std::size_t first = 0, steps = 0;
  bool in_view = false;
};

// One body at each step.
struct Passage {
  std::string name;
  std::vector<double> azimuths_deg, elevations_deg, shares;
  std::vector<Spell> spells;

  double share_of_time() const {
    return static_cast<double>(std::ranges::count_if(shares, [](double share) { return share > 0; })) /
           std::ssize(shares);
  }
  double longest_steps(bool in_view) const {
    std::size_t steps = 0;
    for (const Spell& spell : spells) steps = std::max(steps, spell.in_view == in_view ? spell.steps : 0);
    return static_cast<double>(steps);
  }
};

Passage passage_of(std::string name, const std::vector<sky::Disc>& discs, const Place& place) {
  Passage passage{std::move(name)};
  for (const sky::Disc& disc : discs) {
    const sky::Disc seen = place.horizon.seen(disc);
    const double share = place.horizon.share_in_view(disc);
    if (passage.spells.empty() || passage.spells.back().in_view != (share > 0)) {
      passage.spells.push_back({passage.shares.size(), 0, share > 0});
    }
    ++passage.spells.back().steps;
    passage.azimuths_deg.push_back(light::steps_round(place.north_rad - seen.heading_rad(), 360));
    passage.elevations_deg.push_back(core::degrees(seen.elevation_rad()));
    passage.shares.push_back(share);
  }
  return passage;
}

struct Almanac {
  Watch watch;
  std::int64_t start_utc_s;
  Place place;
  Passage sun, earth;

  double hours(std::size_t steps) const { return watch.step_h * static_cast<double>(steps); }
  std::string utc(std::size_t step) const { return core::utc_text(start_utc_s + std::llround(3600 * hours(step))); }
};

Json windows_of(const Almanac& almanac, const Passage& passage) {
  Json windows = Json::array();
  for (const auto& [first, steps, in_view] : passage.spells) {
    if (!in_view) continue;
    windows.push_back({{"from_utc", almanac.utc(first)},
                       {"to_utc", almanac.utc(first + steps)},
                       {"duration_h", almanac.hours(steps)}});
  }
  return windows;
}

// A column for each name.
Json steps_of(const Almanac& almanac) {
  Json columns{{"time_h", Json::array()}};
  for (std::size_t step = 0; step < almanac.sun.shares.size(); ++step) columns["time_h"].push_back(almanac.hours(step));
  for (const Passage* passage : {&almanac.sun, &almanac.earth}) {
    const std::string name = core::lower_case(passage->name);
    columns.update({{name + "_azimuth_deg", passage->azimuths_deg},
                    {name + "_elevation_deg", passage->elevations_deg},
                    {name + "_in_view", passage->shares}});
  }
  return columns;
}

void write_steps(const Almanac& almanac, std::ostream& file) {
  const Json columns = steps_of(almanac);
  file << "utc";
  for (const auto& [name, values] : columns.items()) file << ',' << name;
  for (std::size_t step = 0; step < almanac.sun.shares.size(); ++step) {
    file << '\n' << almanac.utc(step);
    for (const Json& values : columns) file << fmt::format(",{:.4f}", values[step].get<double>());
  }
  file << '\n';
}

// Spread by the golden ratio, since even steps would fall in with the lunar day.
report::Series track_of(const Passage& passage, int colour) {
  constexpr std::size_t kMostDots = 360;
  const std::size_t steps = passage.shares.size();
  report::Series dots{passage.name, {}, report::Mark::kDots, colour};
  for (std::size_t dot = 0; dot < std::min(steps, kMostDots); ++dot) {
    const double spread = std::fmod(std::numbers::phi * static_cast<double>(dot), 1) * static_cast<double>(steps);
    const std::size_t step = steps <= kMostDots ? dot : static_cast<std::size_t>(spread);
    dots.points.emplace_back(passage.azimuths_deg[step], passage.elevations_deg[step]);
  }
  return dots;
}

std::vector<report::Plot> plots_of(const Almanac& almanac) {
  constexpr int kWidth_px = 960, kHeight_px = 280, kSunColour = 1, kEarthColour = 0, kGroundColour = 2;
  constexpr double kMostDaysByStep = 800, kLunarDay_h = 708.7;
  report::Series horizon{"Horizon", {}, report::Mark::kLine, kGroundColour};
  for (int half_deg = 0; half_deg <= 720; ++half_deg) {
    horizon.points.emplace_back(half_deg / 2.0, almanac.place.horizon_deg(half_deg / 2.0));
  }
  std::vector<report::Plot> plots{
      {.title = "The horizon, the Sun and the Earth",
       .x_label = "azimuth from true north (deg)",
       .y_label = "elevation (deg)",
       .series = {track_of(almanac.sun, kSunColour), track_of(almanac.earth, kEarthColour), horizon},
       .least_y_span = 1,
       .width_px = kWidth_px,
       .height_px = kHeight_px}};
  // Over years each day's rising and setting would fill the plot.
  const bool by_month = almanac.watch.days > kMostDaysByStep;
  const auto together = by_month ? static_cast<std::size_t>(std::ceil(kLunarDay_h / almanac.watch.step_h)) : 1;
  for (const auto& [passage, colour] : {std::pair(&almanac.sun, kSunColour), std::pair(&almanac.earth, kEarthColour)}) {
    report::Series line{.colour = colour};
    for (std::size_t step = 0; step + together <= passage->shares.size(); step += together) {
      const double* first = &passage->shares[step];
      line.points.emplace_back(almanac.hours(step) / 24,
                               100 * std::accumulate(first, first + together, 0.0) / static_cast<double>(together));
    }
    plots.push_back(
        {.title = fmt::format("The {}'s disc in view{}", passage->name, by_month ? ", by the lunar day" : ""),
         .x_label = "days from " + almanac.utc(0),
         .y_label = "%",
         .series = {line},
         .least_y_span = 100,
         .width_px = kWidth_px,
         .height_px = kHeight_px});
  }
  return plots;
}

void write_almanac(const Almanac& almanac, const std::string& title, const std::vector<std::string>& notes,
                   const std::filesystem::path& path) {
  const std::string extension = core::extension_of(path);
  if (extension == ".csv") return core::write_stream(path, [&](std::ostream& file) { write_steps(almanac, file); });
  const std::vector<report::Plot> plots = plots_of(almanac);
  if (extension == ".svg") return core::write_text(path, to_svg(plots, 1, notes));
  report::Page page("The sky over " + title, notes.front());
  const auto percent = [](const Passage& passage) { return fmt::format("{:.1f}", 100 * passage.share_of_time()); };
  const auto longest_h = [&](const Passage& passage) {
    return fmt::format("{:.0f}", almanac.watch.step_h * passage.longest_steps(false));
  };
  page.figures({{"Sun in view", percent(almanac.sun), "%"},
                {"Longest night", longest_h(almanac.sun), "h"},
                {"Earth in view", percent(almanac.earth), "%"},
                {"Longest without the Earth", longest_h(almanac.earth), "h"}});
  for (const report::Plot& plot : plots) page.plots({plot});
  page.write(path);
}

}  // namespace

std::size_t Watch::steps() const {
  for (const auto& [name, value, range] : {std::tuple("days", days, kDays), std::tuple("step_h", step_h, kSteps_h),
                                           std::tuple("height_m", height_m, kEyeHeights_m)}) {
    if (value >= range.low && value <= range.high) continue;
    throw core::InputError("{} is {}; give a number from {} to {}", name, value, range.low, range.high);
  }
  const double count = std::max(1.0, std::ceil(24 * days / step_h - 1e-9));
  if (count > kMostTimeSteps) {
    throw core::InputError("{} days by {} h are {:.0f} steps, over the limit of {}; give fewer days or a longer step",
                           days, step_h, count, kMostTimeSteps);
  }
  return static_cast<std::size_t>(count);
}

Json horizon_knowledge(const terrain::Terrain& terrain) {
  light::warn_of_unknown_horizon(terrain);
  return {{"far_horizon", terrain.has_surround() ? "known" : "unknown"},
          {"known_reach_km", light::known_reach_m(terrain) / 1000}};
}

Json watch_sky(const scenario::Scenario& scenario, const SkyRequest& request) {
  const Watch& watch = request.watch;
  const std::size_t steps = watch.steps();
  const std::string extension = core::extension_of(request.out);
  if (!request.out.empty() && extension != ".svg" && extension != ".html" && extension != ".csv") {
    throw core::InputError("{}: cannot tell the format; end the name with .svg, .html or .csv", request.out.string());
  }
  const terrain::Terrain ground = scenario::load_ground(scenario);
  core::will_write({request.out});
  const Vec2 at_m = request.at_m ? Vec2(request.at_m->data()) : scenario.vehicles.front().rover.start_m;
  autonomy::require_on_map(ground, at_m, "the place");
  const terrain::HeightGrid underfoot = ground.scenery({at_m, terrain::kFineCell_m, 1, 1});
  if (underfoot.validity.front() == terrain::Validity::kNoGo) {
    throw core::InputError("the place [{}, {}] is in a hole of the map, where the DEM has no data; choose another",
                           at_m.x(), at_m.y());
  }

  const light::Relief relief(ground, light::focus_on(ground.bounds(), Box2(at_m)));
  const sky::Sky sky = sky_of(scenario, ground);
  const Place place{{relief, at_m, watch.height_m, kHorizonHeadings}, ground.placement().north_rad_at(at_m)};
  const Almanac almanac{watch, scenario.world.time_utc_s, place,
                        passage_of("Sun", watch.track(sky, sky::Body::kSun), place),
                        passage_of("Earth", watch.track(sky, sky::Body::kEarth), place)};
  const auto& [sun, earth] = std::tie(almanac.sun, almanac.earth);
  const auto at_start = [](const Passage& passage) {
    return Json{{"azimuth_deg", passage.azimuths_deg.front()},
                {"elevation_deg", passage.elevations_deg.front()},
                {"in_view", passage.shares.front()}};
  };
  Json result{
      {"at_m", core::json_array(at_m)},
      {"ground_m", underfoot.heights_m.front()},
      {"height_m", watch.height_m},
      {"from_utc", almanac.utc(0)},
      {"to_utc", almanac.utc(steps)},
      {"sun_share", sun.share_of_time()},
      {"mean_sunlight", std::accumulate(sun.shares.begin(), sun.shares.end(), 0.0) / static_cast<double>(steps)},
      {"longest_day_h", watch.step_h * sun.longest_steps(true)},
      {"longest_night_h", watch.step_h * sun.longest_steps(false)},
      {"earth_share", earth.share_of_time()},
      {"longest_without_earth_h", watch.step_h * earth.longest_steps(false)},
      {"sun", at_start(sun)},
      {"earth", at_start(earth)}};
  result.update(horizon_knowledge(ground));
  for (const auto& [key, passage] : {std::pair("sun_windows", &sun), std::pair("earth_windows", &earth)}) {
    Json windows = windows_of(almanac, *passage);
    if (request.with_lists || windows.size() <= kMostWindowsShown) result[key] = std::move(windows);
  }
  for (int azimuth_deg = 0; request.with_lists && azimuth_deg < 360; ++azimuth_deg) {
    result["horizon_deg"].push_back(place.horizon_deg(azimuth_deg));
  }
  if (request.with_steps) result["steps"] = steps_of(almanac);

  if (!request.out.empty()) {
    std::vector notes{fmt::format("At [{:g}, {:g}] m, {:g} m above the ground, for {:g} days from {}.", at_m.x(),
                                  at_m.y(), watch.height_m, watch.days, almanac.utc(0))};
    if (!ground.has_surround()) notes.emplace_back("The far horizon is unknown, since there is no terrain.surround.");
    write_almanac(almanac, scenario.title, notes, request.out);
  }
  return result;
}

}  // namespace hadley::inspect
