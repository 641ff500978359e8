#include <algorithm>
#include <map>

#include <fmt/ranges.h>

#include "core/authorship.hpp"
#include "core/csv_cell.hpp"
#include "core/files.hpp"
#include "core/ranges.hpp"
#include "mission/outputs.hpp"
#include "report/geojson.hpp"

namespace hadley::mission {
namespace {

std::optional<report::InverseProjection> projection_of(const scenario::Setup& setup) {
  return report::InverseProjection::of(*setup.plan.terrain, setup.scenario.sensors.sky.site_lat_lon_deg);
}

std::string plan_csv(const scenario::Setup& setup, const Schedule& schedule) {
  const auto projection = projection_of(setup);
  std::string text = "what,name,start_utc,start_h,duration_h,x_m,y_m,lat_deg,lon_deg,distance_m,battery_share\n";
  for (const Activity& step : schedule.activities) {
    const Vec2& place_m = step.places_m.back();
    const std::string lat_lon =
        projection ? fmt::format("{:.7f}", fmt::join(projection->lat_lon_deg(place_m), ",")) : ",";
    text += fmt::format("{},{},{},{:.4f},{:.4f},{:.2f},{:.2f},{},{:.1f},{:.4f}\n", step.name(),
                        core::csv_cell(step.own_name(setup.plan)), utc_text(setup.plan, step.start_s),
                        step.start_s / 3600, (step.end_s - step.start_s) / 3600, place_m.x(), place_m.y(), lat_lon,
                        step.distance_m, step.end_battery_share);
  }
  return text;
}

// A line for each leg, and a point for each wait and station.
std::string plan_geojson(const scenario::Setup& setup, const Schedule& schedule) {
  const auto on_ground = [&](const Vec2& place_m) {
    const Vec2 node_m = terrain::kFineCell_m * (place_m / terrain::kFineCell_m).array().round();
    const terrain::HeightGrid node = setup.plan.terrain->heights({node_m, terrain::kFineCell_m, 1, 1});
    return Vec3(place_m.x(), place_m.y(), node.heights_m.front());
  };
  report::GeoJson drawing(setup.scenario.title, projection_of(setup));
  for (const Activity& step : schedule.activities) {
    const core::Json properties{{"what", step.name()},
                                {"name", step.own_name(setup.plan)},
                                {"start_utc", utc_text(setup.plan, step.start_s)},
                                {"duration_h", (step.end_s - step.start_s) / 3600},
                                {"distance_m", step.distance_m},
                                {"battery_share", step.end_battery_share}};
    if (step.kind == Activity::Kind::kDrive) {
      drawing.add_line(core::transformed(step.places_m, on_ground), properties);
    } else {
      drawing.add_point(on_ground(step.places_m.front()), properties);
    }
  }
  return drawing.text();
}

std::string draws_csv(const std::vector<Draw>& draws) {
  std::string text =
      "draw,rock_seed,friction_deg,duration_h,distance_m,energy_wh,min_battery_share,link_lost_m,failure\n";
  for (int number = 0; const Draw& draw : draws) {
    text += fmt::format("{},{},{:.2f},{:.4f},{:.1f},{:.2f},{:.4f},{:.1f},{}\n", ++number, draw.rock_seed,
                        core::degrees(draw.friction_rad), draw.duration_s / 3600, draw.totals.distance_m,
                        draw.totals.energy_wh, draw.totals.min_battery_share, draw.totals.link_lost_m,
                        core::csv_cell(draw.failure));
  }
  return text;
}

std::string name_of_leg(int number) { return fmt::format("leg-{}.toml", number); }

// A scenario's file cannot hold an override of the soil.
bool needs_soil_file(const scenario::Setup& setup) {
  return std::ranges::any_of(setup.scenario.overrides, scenario::changes_soil);
}
constexpr const char* kSoilFile = "soil.toml";

// Their texts, by name.
using Files = std::map<std::string, std::string>;

// The mission's own scenario, with another way to go.
class ScenarioMaker {
 public:
  ScenarioMaker(const scenario::Setup& setup, Files& files) : setup_(setup), files_(files) {
    if (needs_soil_file(setup)) add(kSoilFile, setup.scenario.documents.at("soil/0"));
  }

  void add_whole(const Schedule& schedule) const {
    core::Document document = with_waypoints(schedule.waypoints());
    document.set_text("description", fmt::format("The plan of {}, with its waits", setup_.scenario.title));
    document.set(fmt::format("world.step_s={}", setup_.plan.world.step_s));
    document.set("motion.algorithm=off");
    add("plan.toml", document.text());
  }

  void add_leg(const Activity& leg) const {
    const Vec2 ahead_m = leg.places_m[1] - leg.places_m[0];
    const auto waypoints =
        core::transformed(leg.places_m, [](const Vec2& place_m) { return autonomy::Waypoint{place_m}; });
    const Vec2 start_m = cleared(setup_.plan, {waypoints.front()}).front().place_m;
    core::Document document = with_waypoints({waypoints.begin() + 1, waypoints.end()});
    document.set_text("description", fmt::format("Leg {} of {}", leg.number, setup_.scenario.title));
    document.set("world.time_utc=" + utc_text(setup_.plan, leg.start_s));
    document.set(fmt::format("rover.start_m=[{}, {}]", start_m.x(), start_m.y()));
    document.set(fmt::format("rover.heading_deg={:.1f}", core::degrees(std::atan2(ahead_m.y(), ahead_m.x()))));
    document.set(fmt::format("rover.battery_share={:.4f}", leg.start_battery_share));
    // The cockpit needs the short step, and events are timed from the mission's start.
    for (const char* key : {"world.step_s", "events"}) document.erase(key);
    add(name_of_leg(leg.number), document.text());
  }

 private:
  core::Document with_waypoints(const std::vector<autonomy::Waypoint>& waypoints) const {
    core::Document document = core::Document::parse(setup_.scenario.documents.at("scenario"), setup_.scenario.title);
    for (const char* key : {"duration_s", "driver.kind", "driver.script", "driver.goal_m", "driver.route"})
      document.erase(key);
    const auto [places_m, dwells_s, departures_s, names] = autonomy::Itinerary::of(cleared(setup_.plan, waypoints));
    document.set(fmt::format("driver.waypoints_m={}", places_m));
    document.set(fmt::format("driver.dwells_s={}", dwells_s));
    document.set(fmt::format("driver.departures_s={}", departures_s));
    if (const auto& lander_m = setup_.plan.link.lander_m)
      document.set(fmt::format("link.lander_m=[{}, {}]", lander_m->x(), lander_m->y()));
    if (needs_soil_file(setup_)) document.set_text("terrain.soil", kSoilFile);
    return document;
  }

  void add(const std::string& name, const std::string& toml) const {
    files_[name] = "# Written by hadley mission.\n" + toml;
  }

  const scenario::Setup& setup_;
  Files& files_;
};

Files files_of(const scenario::Setup& setup, const Schedule& schedule, const std::vector<Draw>& draws) {
  Files files{{"plan.csv", plan_csv(setup, schedule)}, {"plan.geojson", plan_geojson(setup, schedule)}};
  if (!draws.empty()) files["draws.csv"] = draws_csv(draws);
  const ScenarioMaker maker(setup, files);
  maker.add_whole(schedule);
  for (const Activity& activity : schedule.activities) {
    if (activity.kind == Activity::Kind::kDrive) maker.add_leg(activity);
  }
  return files;
}

}  // namespace

std::vector<std::filesystem::path> plan_files_in(const std::filesystem::path& folder, const scenario::Setup& setup) {
  std::vector<std::filesystem::path> files{folder / "plan.csv", folder / "plan.geojson", folder / "plan.toml",
                                           folder / "draws.csv"};
  if (needs_soil_file(setup)) files.push_back(folder / kSoilFile);
  for (int leg = 1; exists(folder / name_of_leg(leg)); ++leg) files.push_back(folder / name_of_leg(leg));
  return files;
}

void write_plan_files(const scenario::Setup& setup, const Result& result, const std::filesystem::path& folder) {
  const Files files = result.planned.schedule ? files_of(setup, *result.planned.schedule, result.draws) : Files();
  for (const auto& [name, text] : files) core::write_text(folder / name, text);
  for (const std::filesystem::path& earlier : plan_files_in(folder, setup)) {
    const bool stale = !files.contains(earlier.filename()) && is_regular_file(earlier);
    if (stale && core::authorship_of(earlier) == core::Authorship::kOutput) std::filesystem::remove(earlier);
  }
}

}  // namespace hadley::mission
