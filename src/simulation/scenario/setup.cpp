#include "scenario/setup.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>

#include "autonomy/chart.hpp"
#include "autonomy/waypoints.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "drive/sky_view.hpp"
#include "scenario/build_id.hpp"
#include "scenario/events.hpp"
#include "scenario/ground.hpp"
#include "scenario/outside_files.hpp"
#include "scenario/rover_changes.hpp"
#include "scenario/setup_steps.hpp"
#include "soil/steady.hpp"
#include "soil/stress.hpp"
#include "terrain_io/load.hpp"

namespace hadley::scenario {
namespace {

// Reads the document `key` from the recording that the scenario came from, or else from `open`, and keeps its
// resolved text for the next recording.
template <class Read>
auto resolve(Scenario& scenario, const std::string& key, const std::function<core::Document()>& open, Read read) {
  const auto recorded = scenario.documents.find(key);
  core::Document document =
      recorded == scenario.documents.end() ? open() : core::Document::parse(recorded->second, "the recorded " + key);
  auto result = read(document);
  scenario.documents[key] = document.text();
  return result;
}

template <class Settings>
Settings resolve_settings(Scenario& scenario, const std::string& key, std::string_view kind, const std::string& name) {
  return resolve(
      scenario, key, [&] { return core::Document::open(kind, name); },
      [](core::Document& document) { return core::read<Settings>(document); });
}

// Reading a rover costs as much as seconds of a study's run, so a plain built-in one is read only once.
std::shared_ptr<const vehicle::Rover> resolve_rover(Scenario& scenario, std::size_t index) {
  const drive::RoverSettings& rover = scenario.vehicles[index].rover;
  const std::string key = "rover/" + scenario.vehicles[index].name;
  const auto read = [&] {
    return resolve(scenario, key, [&] { return open_rover(scenario, index); }, vehicle::read_rover);
  };
  if (scenario.documents.contains(key) || !rover.changes.empty() || !core::is_built_in("rover", rover.model))
    return read();

  static std::mutex mutex;
  static std::map<std::string, std::pair<std::shared_ptr<const vehicle::Rover>, std::string>> known;
  const std::scoped_lock lock(mutex);
  auto& [made, text] = known[rover.model];
  if (!made) {
    made = read();
    text = scenario.documents[key];
  }
  scenario.documents[key] = text;
  return made;
}

using Waypoints = std::shared_ptr<const std::vector<autonomy::Waypoint>>;

// The file is read once. A recording keeps the places, in metres.
Waypoints waypoints_in(Scenario& scenario, const terrain::Terrain& terrain, const std::string& key,
                       const std::filesystem::path& file) {
  if (file.empty()) return nullptr;
  const auto open = [&] {
    const auto& site_deg = scenario.sensors.sky.site_lat_lon_deg;
    const auto itinerary = autonomy::Itinerary::of(autonomy::read_waypoints(file, terrain, site_deg));
    return core::Document::parse(core::to_toml(itinerary), file.string());
  };
  const auto read = [](core::Document& document) { return core::read<autonomy::Itinerary>(document); };
  return std::make_shared<std::vector<autonomy::Waypoint>>(resolve(scenario, key, open, read).waypoints());
}

Waypoints waypoints_of(Scenario& scenario, const terrain::Terrain& terrain, const drive::VehicleSettings& vehicle) {
  const autonomy::Itinerary& itinerary = vehicle.driver.itinerary;
  if (const Waypoints route = waypoints_in(scenario, terrain, "route/" + vehicle.name, vehicle.driver.route))
    return std::make_shared<std::vector<autonomy::Waypoint>>(itinerary.timed(*route));
  const std::vector<autonomy::Waypoint> listed = itinerary.waypoints();
  if (listed.empty()) return nullptr;
  for (std::size_t i = 0; i < listed.size(); ++i) {
    autonomy::require_on_map(terrain, listed[i].place_m,
                             fmt::format("row {} of {}'s driver.waypoints_m", i + 1, vehicle.name));
  }
  return std::make_shared<std::vector<autonomy::Waypoint>>(listed);
}

// What set_up has chosen goes into the scenario's text, so that a recording need not choose again.
void record_choice(Scenario& scenario, const std::string& assignment) {
  core::Document resolved = core::Document::parse(scenario.documents["scenario"], scenario.title);
  resolved.set(assignment);
  scenario.documents["scenario"] = resolved.text();
}

void fit_duration(Scenario& scenario, const drive::Plan& plan) {
  if (scenario.duration_given) return;
  const double ample_s = std::min(kLongestDuration_s, ample_duration_s(scenario, plan));
  if (ample_s <= scenario.duration_s) return;
  scenario.duration_s = ample_s;
  record_choice(scenario, fmt::format("duration_s={}", ample_s));
}

bool is_hole(const terrain::Terrain& terrain, const Vec2& place_m) {
  const Vec2 node_m = terrain::kFineCell_m * (place_m / terrain::kFineCell_m).array().round();
  return terrain.heights({node_m, terrain::kFineCell_m, 1, 1}).validity.front() == terrain::Validity::kNoGo;
}

// Whether a side of `one`'s footprint separates it from `other`'s.
bool stands_clear(const drive::VehiclePlan& one, const drive::VehiclePlan& other) {
  const auto pose_of = [](const drive::RoverSettings& rover) {
    return Eigen::Translation2d(rover.start_m) * Eigen::Rotation2Dd(rover.heading_rad);
  };
  const auto footprint_of = [](const vehicle::Rover& rover) {
    return Box2(rover.bounds_m.min().head<2>(), rover.bounds_m.max().head<2>());
  };
  const Eigen::Isometry2d to_one = pose_of(one.settings.rover).inverse() * pose_of(other.settings.rover);
  return !footprint_of(*one.rover).intersects(footprint_of(*other.rover).transformed(to_one));
}

void check_places(const drive::Plan& plan, std::size_t index) {
  const drive::VehicleSettings& vehicle = plan.vehicles[index].settings;
  const std::string prefix = index == 0 ? "" : fmt::format("others ({}) ", vehicle.name);
  const Vec2& start_m = vehicle.rover.start_m;
  autonomy::require_on_map(*plan.terrain, start_m, prefix + "rover.start_m");
  if (vehicle.driver.goal_m) autonomy::require_on_map(*plan.terrain, *vehicle.driver.goal_m, prefix + "driver.goal_m");
  if (is_hole(*plan.terrain, start_m)) {
    throw core::InputError(
        "{}rover.start_m [{}, {}] is in a hole of the map, where the DEM has no data; choose another", prefix,
        start_m.x(), start_m.y());
  }
  for (const drive::VehiclePlan& other : std::span(plan.vehicles).first(index)) {
    if (!stands_clear(other, plan.vehicles[index]) && !stands_clear(plan.vehicles[index], other)) {
      throw core::InputError("{}rover.start_m is on top of {}; move it", prefix, other.settings.name);
    }
  }
}

// A default start gives way to a boulder, a crater's wall or a hole in the DEM. A script's does not, unless in a hole,
// because it may be there to meet them.
void choose_start(Scenario& scenario, drive::Plan& plan) {
  drive::VehicleSettings& vehicle = plan.vehicles.front().settings;
  const bool in_hole = is_hole(*plan.terrain, Vec2::Zero());
  if (vehicle.rover.start_given || (vehicle.driver.kind == messages::Mode::kScript && !in_hole)) return;
  const autonomy::Mobility mobility = plan.mobility(0);
  Vec2 wanted_m = Vec2::Zero();
  if (in_hole || (!vehicle.driver.goal_m && !plan.vehicles.front().waypoints)) {
    const auto map = std::make_shared<autonomy::CostMap>(autonomy::local_map(*plan.terrain, mobility, Vec2::Zero()));
    wanted_m = autonomy::place_with_room(*plan.terrain, mobility, *map);
    plan.vehicles.front().true_map = map;
  }
  vehicle.rover.start_m = autonomy::clear_place_near(*plan.terrain, mobility, wanted_m);
  if (vehicle.rover.start_m.isZero()) return;

  const std::string assignment =
      fmt::format("rover.start_m=[{}, {}]", vehicle.rover.start_m.x(), vehicle.rover.start_m.y());
  core::inform("The map's centre is no place to start from; using " + assignment);
  record_choice(scenario, assignment);
  scenario.vehicles.front() = vehicle;
}

// Every vehicle carries sensors like those of the first.
sensors::Plan set_up_sensors(Scenario& scenario, const drive::Plan& plan) {
  const vehicle::OwnSensors& own = plan.vehicles.front().rover->file.sensors;
  for (const std::string& assignment : own_sensor_settings(scenario, own)) {
    core::Document change = core::Document::parse(assignment, "the rover");
    scenario.sensors = core::read(change, scenario.sensors);
    record_choice(scenario, assignment);
  }
  for (const std::string& assignment : take_own_cameras(scenario, own)) record_choice(scenario, assignment);
  const auto open = [&] { return open_lidar(scenario, own.lidar); };
  const auto read = [](core::Document& document) { return core::read<sensors::LidarModel>(document); };
  sensors::Plan sensors = plan_sensors(scenario.sensors, resolve(scenario, "lidar", open, read), plan, scenario.seed);
  sensors.varied_soil = scenario.terrain.detail;
  return sensors;
}

drive::LinkSettings link_of(const Scenario& scenario, const drive::Plan& plan) {
  drive::LinkSettings link = scenario.link;
  if (link.to != drive::LinkEnd::kLander) return {link.to};
  link.lander_m = link.lander_m.value_or(plan.vehicles.front().settings.rover.start_m);
  autonomy::require_on_map(*plan.terrain, *link.lander_m, "link.lander_m");
  return link;
}

std::shared_ptr<const light::Lighting> lighting_of(const Scenario& scenario, const drive::Plan& plan) {
  Box2 places_m;
  if (plan.link.lander_m) places_m.extend(*plan.link.lander_m);
  for (const drive::VehiclePlan& vehicle : plan.vehicles) {
    places_m.extend(vehicle.settings.rover.start_m);
    for (const autonomy::Waypoint& waypoint : vehicle.itinerary()) places_m.extend(waypoint.place_m);
  }
  const sky::Sky sky = sky_of(scenario, *plan.terrain);
  return std::make_shared<light::Lighting>(plan.terrain, sky, light::focus_on(plan.terrain->bounds(), places_m));
}

drive::Plan make_plan(Scenario& scenario) {
  drive::Plan plan{
      .world = scenario.world,
      .terrain = std::make_shared<terrain::Terrain>(terrain_io::load_terrain(scenario.terrain, scenario.seed)),
      .ruts = scenario.ruts,
      .by_stereo = scenario.sensors.stereo.enabled,
      .seed = scenario.seed};
  std::vector<std::string> soils = plan.terrain->patch_soils();
  soils.insert(soils.begin(), scenario.soil);
  for (const std::string& soil : soils) {
    plan.soils.push_back(
        resolve_settings<soil::Soil>(scenario, fmt::format("soil/{}", plan.soils.size()), "soil", soil));
  }
  for (const drive::VehicleSettings& vehicle : scenario.vehicles) {
    plan.vehicles.push_back({vehicle, resolve_rover(scenario, plan.vehicles.size())});
    plan.vehicles.back().waypoints = waypoints_of(scenario, *plan.terrain, vehicle);
    if (plan.vehicles.size() == 1) choose_start(scenario, plan);
    check_places(plan, plan.vehicles.size() - 1);
    for (const soil::Soil& soil : plan.soils) {
      for (const vehicle::RoverWheel& wheel : plan.vehicles.back().rover->wheels)
        soil::require_bearing(soil, wheel.tyre);
    }
  }
  plan.link = link_of(scenario, plan);
  plan.lighting = lighting_of(scenario, plan);
  const auto feels_sunlight = [](const drive::VehiclePlan& vehicle) { return drive::feels_sunlight(*vehicle.rover); };
  if (plan.link.to == drive::LinkEnd::kEarth || std::ranges::any_of(plan.vehicles, feels_sunlight))
    light::warn_of_unknown_horizon(*plan.terrain);
  plan_events(scenario, plan);
  fit_duration(scenario, plan);
  return plan;
}

}  // namespace

Setup set_up(Scenario scenario) {
  const OutsideFiles outside(scenario);
  // Not in the braces: if it throws there, GCC 12 destroys the default scenario twice.
  Setup setup;
  setup.plan = make_plan(scenario);
  setup.sensors = set_up_sensors(scenario, setup.plan);
  if (setup.plan.ticks_per_step() > 1) {
    if (scenario.motion.resolved(cueing::AlgorithmKind::kOff).algorithm != cueing::AlgorithmKind::kOff) {
      throw core::InputError("motion.algorithm needs a world.step_s of 0.001; leave one of them out");
    }
  } else if (scenario.motion.algorithm != cueing::AlgorithmKind::kOff) {
    setup.rig = resolve_settings<rig::Rig>(scenario, "rig", "rig", scenario.rig);
  }
  if (const Corridor& corridor = scenario.assessment.corridor; corridor.width_m) {
    const Waypoints own =
        corridor.waypoints_m.empty()
            ? waypoints_in(scenario, *setup.plan.terrain, "corridor", corridor.route)
            : std::make_shared<std::vector<autonomy::Waypoint>>(autonomy::Itinerary{corridor.waypoints_m}.waypoints());
    setup.best_route_m = best_route_m(setup.plan, (own ? own : setup.plan.vehicles.front().waypoints).get());
  }
  setup.scenario = std::move(scenario);
  setup.info = {.title = setup.scenario.title,
                .step_s = messages::kTick_s,
                .every_tick = setup.scenario.record_every_tick,
                .documents = setup.scenario.documents,
                .provenance = {{"build", build_id()},
                               {"instruction set", std::string(soil::instruction_set())},
                               {"terrain files", setup.plan.terrain->fingerprint()},
                               {"terrain reader", setup.scenario.terrain.first_reader ? "1" : "2"}},
                .scene_json = scene_json(setup)};
  for (const drive::VehiclePlan& vehicle : setup.plan.vehicles) setup.info.vehicles.push_back(vehicle.info());
  for (const sensors::CameraSettings& camera : setup.scenario.sensors.running_cameras())
    setup.info.cameras.push_back(camera.name);
  outside.announce();
  return setup;
}

Setup set_up_to_steer(Scenario scenario) {
  scenario.motion.algorithm = cueing::AlgorithmKind::kOff;
  scenario.assessment = {};
  scenario.duration_given = true;
  drive::VehicleSettings& vehicle = scenario.vehicles.front();
  // No start is searched for a script.
  vehicle.driver = {.kind = messages::Mode::kScript, .speed_m_s = vehicle.driver.speed_m_s};
  vehicle.rover.cold_start = false;
  Setup setup = set_up(std::move(scenario));
  setup.plan.vehicles.front().settings.driver.kind = messages::Mode::kExternal;
  setup.plan.by_stereo = false;
  return setup;
}

}  // namespace hadley::scenario
