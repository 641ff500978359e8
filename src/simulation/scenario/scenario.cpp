#include "scenario/scenario.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "scenario/idle_keys.hpp"
#include "scenario/rover_changes.hpp"
#include "scenario/script.hpp"
#include "soil/soil.hpp"
#include "terrain_io/fetch.hpp"
#include "vehicle/own_sensors.hpp"

namespace hadley::scenario {
namespace {

void change_soil(const std::vector<std::string>& overrides, Scenario& scenario) {
  std::vector<std::string> of_soil;
  for (const std::string& assignment : overrides) {
    if (changes_soil(assignment)) of_soil.push_back(assignment.substr(assignment.find('.') + 1));
  }
  if (!of_soil.empty()) scenario.documents["soil/0"] = soil::changed_soil(scenario.soil, of_soil).text();
}

void declare_vehicles(core::Keys& keys, std::vector<drive::VehicleSettings>& vehicles) {
  keys.table_of("rover", vehicles.front().rover);
  keys.table_of("driver", vehicles.front().driver);
  std::vector<drive::VehicleSettings> others;
  keys.tables_of("others", others, messages::kMaxVehicles - 1);
  for (drive::VehicleSettings& other : others) {
    keys.require(other.name != "hadley" && std::ranges::count(vehicles, other.name, &drive::VehicleSettings::name) == 0,
                 "others", fmt::format("uses the name {}, which is taken; rename it", other.name));
    vehicles.push_back(std::move(other));
  }
  constexpr std::size_t kMostScripted = 2'000'000;
  keys.require(
      count_scripted(vehicles) <= kMostScripted, "driver",
      fmt::format(
          "scripts and orders make over {} commands in all, the limit; shorten the ramps, which make 100 a second",
          kMostScripted));
}

// A built-in scenario's duration was chosen for its own trip.
bool changes_trip_but_not_duration(const std::vector<std::string>& overrides) {
  const auto is_set = [&](const char* key) { return std::ranges::count(overrides, key, core::key_of) > 0; };
  return !is_set("duration_s") &&
         std::ranges::any_of(std::array{"driver.goal_m", "driver.route", "driver.waypoints_m", "driver.speed_m_s"},
                             is_set);
}

std::set<std::string> sensor_keys_in(const core::Document& document) {
  std::set<std::string> keys{"lidar.model", "stereo.samples", "stereo.motion_blur", "cameras"};
  for (const vehicle::SensorKey& key : vehicle::sensor_keys()) keys.insert(fmt::format("{}.{}", key.table, key.name));
  for (int camera = 0; camera < messages::kMaxCameras && document.has(fmt::format("cameras.{}", camera)); ++camera) {
    for (const core::KeyDescription& row : core::describe<sensors::CameraSettings>())
      keys.insert(fmt::format("cameras.{}.{}", camera, row.key));
  }
  std::erase_if(keys, [&](const std::string& key) { return !document.has(key); });
  return keys;
}

Scenario read_scenario(core::Document& document, std::string title) {
  std::set<std::string> sensor_keys_given = sensor_keys_in(document);
  auto scenario = core::read<Scenario>(document);
  scenario.sensor_keys_given = std::move(sensor_keys_given);
  // It names the run's folder, and a recording's could be anything.
  std::ranges::replace(title, '/', '_');
  scenario.title = std::move(title);
  scenario.documents["scenario"] = document.text();
  return scenario;
}

void use_dem(bool built_in, core::Document& document) {
  document.set_text("terrain.source", "dem");
  // A built-in goal belongs to the built-in ground.
  if (built_in) document.erase("driver.goal_m");
}

void use_site(const terrain_io::FetchedSite& site, core::Document& document) {
  document.set_text("terrain.path", site.path.string());
  if (!site.surround.empty()) document.set_text("terrain.surround", site.surround.string());
  if (!site.daytime_utc.empty() && !document.has("world.time_utc")) document.set("world.time_utc=" + site.daytime_utc);
}

// What an override plainly means for the keys that it does not name.
void apply_implied_keys(const std::vector<std::string>& overrides, bool built_in, core::Document& document) {
  std::set<std::string> keys;
  for (const std::string& assignment : overrides) keys.insert(core::key_of(assignment));
  if (keys.contains("terrain.path") && !keys.contains("terrain.source")) use_dem(built_in, document);
  const std::array ways{"driver.goal_m", "driver.route", "driver.waypoints_m"};
  if (std::ranges::none_of(ways, [&](const char* way) { return keys.contains(way); })) return;
  for (const char* way : ways) document.erase(way);
  document.erase("driver.dwells_s");
  document.erase("driver.departures_s");
  // A built-in script would drive past the waypoints.
  if (built_in && document.has("driver.script") && !keys.contains("driver.goal_m") && !keys.contains("driver.kind") &&
      !keys.contains("driver.script")) {
    document.erase("driver.script");
    document.set_text("driver.kind", "autopilot");
  }
}

// With a built-in scenario, all that is read follows from what the user has named.
std::vector<std::filesystem::path> own_paths_of(const std::string& name, const std::vector<std::string>& overrides) {
  const bool built_in = core::is_built_in("scenario", name);
  std::vector paths{std::filesystem::path(name).parent_path()};
  for (const std::string& assignment : overrides) {
    std::string value(core::trimmed(assignment.substr(assignment.find('=') + 1)));
    if (value.starts_with('"') || value.starts_with('\'')) value = value.substr(1, value.size() - 2);
    std::error_code ignored;
    const bool is_model = core::key_of(assignment) == "rover.model" && std::filesystem::is_directory(value, ignored);
    if (!is_model && !std::filesystem::is_regular_file(value, ignored)) continue;
    paths.emplace_back(value);
    if (built_in) paths.push_back(paths.back().parent_path());
  }
  return paths;
}

}  // namespace

void declare(core::Keys& keys, Scenario& scenario) {
  keys.format(1);
  keys.text("description", scenario.description, "What the scenario is for");
  keys.integer("seed", scenario.seed, {0, 0x1p53}, "Of the ground, its craters and its rocks");
  scenario.duration_given = keys.given("duration_s");
  keys.number("duration_s", scenario.duration_s, {0.001, kLongestDuration_s},
              "An upper bound; a run also ends at its goal. If not given, it grows to fit the route or the script");
  keys.table("world", [&](core::Keys& world) {
    declare(world, scenario.world);
    declare_world(world, scenario.sensors);
  });
  keys.table("terrain", [&](core::Keys& terrain) {
    declare(terrain, scenario.terrain);
    if (const auto& site_deg = scenario.sensors.sky.site_lat_lon_deg) {
      scenario.terrain.site_lat_lon_deg = {site_deg->x(), site_deg->y()};
    }
    terrain.built_in_or_path("soil", "soil", scenario.soil, "A built-in soil or a file");
    terrain.flag("ruts", scenario.ruts, "Whether wheels leave tracks that later wheels feel");
  });
  keys.table_of("track", scenario.track);
  keys.flag("record_every_tick", scenario.record_every_tick, "Records the wheels and joints at 1 kHz");
  declare_vehicles(keys, scenario.vehicles);
  keys.table_of("link", scenario.link);
  keys.table_of("mission", scenario.mission);
  keys.table_of("dataset", scenario.dataset);
  keys.table_of("handle", scenario.handle);
  keys.tables_of("events", scenario.events, drive::kMostEvents);
  keys.table("record", [&](core::Keys& record) {
    record.texts("only", scenario.record.only, "Records only these topics, and those that replay needs; all if empty");
    record.texts("skip", scenario.record.skip, "Leaves these topics out. A name such as /stereo means all under it");
  });
  declare(keys, scenario.sensors);
  keys.table("motion", [&](core::Keys& motion) {
    motion.built_in_or_path("rig", "rig", scenario.rig, "A built-in rig or a file");
    declare(motion, scenario.motion);
  });
  declare(keys, scenario.assessment);
}

std::string key_prefix(std::size_t vehicle) { return vehicle == 0 ? "" : fmt::format("others.{}.", vehicle - 1); }

bool changes_soil(const std::string& assignment) { return core::key_of(assignment).starts_with("soil."); }

core::Document open_document(const std::string& name, const std::vector<std::string>& overrides,
                             const std::string& dem) {
  core::Document document = core::Document::open("scenario", name);
  const bool built_in = core::is_built_in("scenario", name);
  if (!dem.empty()) {
    use_dem(built_in, document);
    document.set_text("terrain.path", dem);
    if (const auto site = terrain_io::site_named(dem)) use_site(*site, document);
  }
  apply_implied_keys(overrides, built_in, document);
  std::vector<std::string> others = overrides;
  std::erase_if(others, changes_soil);
  set_with_rover_changes(document, others);
  return document;
}

Scenario load(const std::string& name, const std::vector<std::string>& overrides, const std::string& dem) {
  core::Document document = open_document(name, overrides, dem);
  std::string title = std::filesystem::path(name).stem();
  if (core::is_built_in("scenario", name))
    title = dem.empty() ? core::lower_case(name) : std::filesystem::path(dem).stem().string();
  Scenario scenario = read_scenario(document, std::move(title));
  change_soil(overrides, scenario);
  if (!dem.empty()) scenario.overrides = {"terrain.path=" + dem};
  scenario.overrides.insert(scenario.overrides.end(), overrides.begin(), overrides.end());
  scenario.own_paths = own_paths_of(name, scenario.overrides);
  if (core::is_built_in("scenario", name) && changes_trip_but_not_duration(overrides)) scenario.duration_given = false;
  warn_of_contradictions(scenario);
  return scenario;
}

Scenario from_recording(const messages::RunInfo& info) {
  const auto text = info.documents.find("scenario");
  if (text == info.documents.end()) throw core::InputError("the recording holds no scenario");
  core::Document document = core::Document::parse(text->second, "the recorded scenario");
  Scenario scenario = read_scenario(document, info.title);
  scenario.documents = info.documents;
  const auto reader = info.provenance.find("terrain reader");
  scenario.terrain.first_reader = reader == info.provenance.end() || reader->second == "1";
  return scenario;
}

void replace_rig(Scenario& scenario, const std::string& assignment) {
  core::Document document = core::Document::parse(scenario.documents["scenario"], "the recorded scenario");
  document.set(assignment);
  scenario.rig = core::read<Scenario>(document).rig;
  scenario.documents["scenario"] = document.text();
  scenario.documents.erase("rig");
}

}  // namespace hadley::scenario
