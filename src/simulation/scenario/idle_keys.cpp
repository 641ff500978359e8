#include "scenario/idle_keys.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "core/log.hpp"
#include "scenario/rover_changes.hpp"
#include "soil/soil.hpp"
#include "terrain_io/feature_file.hpp"
#include "vehicle/idle_keys.hpp"

namespace hadley::scenario {
namespace {

using core::IdleKey;

// A key whose value goes against another key's choice.
struct Contradiction {
  IdleKey idle;
  std::string chooser;
};

bool is_overridden(const Scenario& scenario, const std::string& key) {
  return std::ranges::any_of(scenario.overrides, [&](const std::string& one) { return IdleKey{key}.is_set_by(one); });
}

std::vector<Contradiction> contradictions(const Scenario& scenario) {
  std::vector<Contradiction> found;
  const auto needs = [&](const std::string& key, bool asked, const std::string& chooser, std::string_view value) {
    found.push_back({{key, fmt::format("without {} = {}; set that, or leave it out", chooser, value), asked}, chooser});
  };
  const auto add_spare_keys = [&](const std::string& table, const char* name_key, const drive::CommandTable& command) {
    for (const auto& [key, owner, changed] : command.spare_keys) {
      needs(table + key, changed, table + name_key, fmt::format("\"{}\"", owner));
    }
  };
  const terrain::Settings& terrain = scenario.terrain;
  if (terrain.source != terrain::Source::kDem) {
    for (const auto& [key, asked] :
         {std::pair("path", !terrain.path.empty()),
          std::pair("centre_lat_lon_deg", terrain.centre_lat_lon_deg.has_value()),
          std::pair("window_m", terrain.window_m.has_value()), std::pair("cell_m", terrain.cell_m.has_value()),
          std::pair("height_range_m", terrain.height_range_m.has_value())}) {
      needs(fmt::format("terrain.{}", key), asked, "terrain.source", "\"dem\"");
    }
  }
  if (terrain.source != terrain::Source::kPlane) {
    needs("terrain.slope_deg", terrain.slope_rad != 0, "terrain.source", "\"plane\"");
  }
  if (scenario.link.to != drive::LinkEnd::kLander) {
    needs("link.lander_m", scenario.link.lander_m.has_value(), "link.to", "\"lander\"");
    needs("link.lander_height_m", scenario.link.lander_height_m != drive::LinkSettings().lander_height_m, "link.to",
          "\"lander\"");
  }
  if (!scenario.has_track()) {
    found.push_back({{"track", "without track.lanes, on a level plane that has no detail or features; leave it out",
                      scenario.track.lanes > 0 || !scenario.track.cone_rows.empty()},
                     "terrain"});
  }
  for (std::size_t vehicle = 0; vehicle < scenario.vehicles.size(); ++vehicle) {
    const drive::DriverSettings& driver = scenario.vehicles[vehicle].driver;
    const std::string table = key_prefix(vehicle) + "driver.";
    if (!driver.route.empty() || !driver.itinerary.places_m.empty()) {
      const std::string route = table + (driver.route.empty() ? "waypoints_m" : "route");
      found.push_back({{table + "goal_m", fmt::format("with {}; keep one", route), driver.goal_m.has_value()}, route});
    }
    if (driver.kind != messages::Mode::kScript) {
      needs(table + "script", driver.script != drive::DriverSettings().script, table + "kind", "\"script\"");
    }
    for (std::size_t i = 0; i < driver.orders.size(); ++i) {
      add_spare_keys(fmt::format("{}orders.{}.", table, i), "name", driver.orders[i].command);
    }
  }
  for (std::size_t i = 0; i < scenario.events.size(); ++i) {
    const drive::Event &event = scenario.events[i], plain;
    const std::string keys = fmt::format("events.{}.", i);
    if (!event.when.near_m)
      needs(keys + "within_m", event.when.within_m != plain.when.within_m, keys + "near_m", "[x, y]");
    add_spare_keys(keys, "do", event.command);
  }
  return found;
}

// Keys that a file may well keep for another use, but that nobody would override in this one.
class UnusedKeys {
 public:
  UnusedKeys(const Scenario& scenario, Use use, std::vector<IdleKey>& idle)
      : scenario_(scenario), use_(use), idle_(idle) {}

  void add_all() {
    add_ground();
    add_soil();
    for (std::size_t vehicle = 0; vehicle < scenario_.vehicles.size(); ++vehicle) {
      add_driver(vehicle);
      add_rover(vehicle);
    }
    add_sensors();
    add_motion();
    add_mission();
    add_dataset();
    if (use_ != Use::kAny && use_ != Use::kCockpit && (use_ != Use::kRealTime || unattended())) {
      idle_.push_back({"world.delay_s", "without a live link in real time; use hadley drive, or leave it out",
                       scenario_.world.delay_s > 0});
    }
    if (use_ != Use::kAny && use_ != Use::kCockpit) {
      idle_.push_back({"handle", "without a person at a handle; use hadley drive, or leave it out",
                       scenario_.handle.law != input::Law::kOff});
    }
  }

 private:
  void needs(const std::string& key, std::string_view what, bool asked = true) {
    idle_.push_back({key, fmt::format("without {}; set that, or leave it out", what), asked});
  }

  // No command comes but the scenario's own.
  bool unattended() const {
    const auto external = [](const auto& vehicle) { return vehicle.driver.kind == messages::Mode::kExternal; };
    return (use_ == Use::kHeadless || use_ == Use::kRealTime) && std::ranges::none_of(scenario_.vehicles, external);
  }
  template <class Type>
  bool has_event() const {
    return std::ranges::any_of(scenario_.events, [](const drive::Event& event) { return event.command.is<Type>(); });
  }

  void add_ground() {
    const terrain::Settings& own = scenario_.terrain;
    const bool on_dem = own.source == terrain::Source::kDem;
    if (on_dem) idle_.push_back({"terrain.size_m", "on a DEM; give terrain.window_m to open a part of it"});
    const auto overridden = [&](const char* key) { return is_overridden(scenario_, fmt::format("terrain.{}", key)); };
    if (own.features.empty() ||
        std::ranges::none_of(std::array{"source", "size_m", "slope_deg", "detail", "rock_scale", "boulders_per_ha"},
                             overridden)) {
      return;
    }
    const auto base = terrain_io::read_features(own.features).base;
    if (std::error_code ignored; !base || (on_dem && !equivalent(own.path, base->settings.path, ignored))) return;
    const std::string cause =
        fmt::format("while the <base> of {} gives the ground; change it there, or take it out", own.features.string());
    idle_.insert(idle_.end(),
                 {{"terrain.source", cause, own.source != base->settings.source},
                  {"terrain.size_m", cause, own.size_m != base->settings.size_m},
                  {"terrain.slope_deg", cause, std::abs(own.slope_rad - base->settings.slope_rad) > 1e-9},
                  {"terrain.detail", cause, own.detail != base->settings.detail},
                  {"terrain.rock_scale", cause, own.rock_scale != base->settings.rock_scale},
                  {"terrain.boulders_per_ha", cause, own.boulders_per_ha != base->settings.boulders_per_ha}});
  }

  void add_soil() {
    if (!is_overridden(scenario_, "soil")) return;
    core::Document document = core::Document::parse(scenario_.documents.at("soil/0"), scenario_.soil);
    const auto soil = core::read<soil::Soil>(document);
    if (!soil.hard_friction) needs("soil.hard_slip_m_s_n", "soil.hard_friction", soil.hard_slip_m_s_n > 0);
    for (const std::string& assignment : scenario_.overrides) {
      const std::string key = core::key_of(assignment);
      if (soil.hard_friction && changes_soil(assignment) && !key.starts_with("soil.hard_")) {
        idle_.push_back({key, "on hard ground; choose another terrain.soil, or change soil.hard_friction"});
      }
    }
    if (soil.bulldozing) return;
    needs("soil.heap_ratio", "soil.bulldozing = true", soil.heap_ratio > 0);
    needs("soil.unit_weight_n_m3", "soil.bulldozing = true");
  }

  void add_driver(std::size_t vehicle) {
    using enum messages::Mode;
    const drive::DriverSettings& driver = scenario_.vehicles[vehicle].driver;
    const std::string table = key_prefix(vehicle) + "driver.";
    const auto kind = [&](std::string_view name) { return fmt::format("{}kind = \"{}\"", table, name); };
    if (driver.kind != kScript) needs(table + "script_ramps", kind("script"), driver.script_ramps);
    if (driver.kind != kExternal && unattended()) needs(table + "step_s", kind("external"));
    if (driver.kind != kScript || !unattended() || has_event<cmd::GoTo>() || has_event<cmd::ReturnToBase>()) return;
    const bool in_script =
        std::ranges::count(driver.script, driver.speed_m_s, [](const auto& row) { return row[1]; }) > 0;
    idle_.push_back(
        {table + "speed_m_s",
         fmt::format("on a script, which has its own speeds; change {}script, as in [[0, {}, 0]], or set {}", table,
                     driver.speed_m_s, kind("autopilot")),
         !in_script});
    needs(table + "planner", kind("autopilot"));
  }

  void add_rover(std::size_t vehicle) {
    const drive::VehicleSettings& settings = scenario_.vehicles[vehicle];
    const std::string prefix = key_prefix(vehicle), &model = settings.rover.model;
    const std::string no_axles = fmt::format("on {}, which has no free axles; use a rover such as shrew", model);
    const bool poses = std::ranges::any_of(
        settings.driver.orders, [](const drive::Order& order) { return !order.command.is<cmd::Steering>(); });
    std::vector<IdleKey> of_axles{{prefix + "rover.yaw_gain_per_s", no_axles},
                                  {prefix + "rover.sensor_noise", no_axles, settings.rover.axles.sensor_noise > 0},
                                  {prefix + "rover.auto_inchworm", no_axles, settings.rover.axles.auto_inchworm},
                                  {prefix + "driver.orders", no_axles, poses}};
    const IdleKey levelling{prefix + "rover.levelling",
                            fmt::format("on {}, whose suspension cannot level; use a rover such as lrv", model),
                            settings.rover.levelling};
    const auto overridden = [&](const IdleKey& idle) { return is_overridden(scenario_, idle.key); };
    const auto in_model = [&](const IdleKey& idle) { return is_overridden(scenario_, prefix + "rover." + idle.key); };
    if (!overridden(levelling) && std::ranges::none_of(of_axles, overridden) &&
        std::ranges::none_of(vehicle::idle_keys({}), in_model)) {
      return;
    }
    core::Document document = open_rover(scenario_, vehicle);
    const auto rover = vehicle::read_rover(document);
    for (IdleKey& idle : vehicle::idle_keys(*rover)) {
      idle_.push_back({prefix + "rover." + idle.key, std::move(idle.cause_and_cure), idle.asked});
    }
    if (!rover->frame) idle_.insert(idle_.end(), of_axles.begin(), of_axles.end());
    // A force of 0 is a way to switch levelling off.
    if (rover->file.levelling.force_n == 0 && !is_overridden(scenario_, prefix + "rover.levelling.force_n")) {
      idle_.push_back(levelling);
    }
  }

  // Python and `scan` read a sensor whether or not it is enabled.
  void add_sensors() {
    if (use_ == Use::kAny || use_ == Use::kStepped || use_ == Use::kDataset) return;
    const sensors::Settings& sensors = scenario_.sensors;
    const bool lidar = sensors.lidar.enabled || !unattended() || has_event<cmd::LidarOn>();
    const auto add_table = [&](std::string_view prefix, std::string_view enabling_key) {
      for (const std::string& assignment : scenario_.overrides) {
        const std::string key = core::key_of(assignment);
        const bool shared = key == "lidar.detail_m" && sensors.has_cameras();
        if (key.starts_with(prefix) && key != enabling_key && !shared)
          needs(key, fmt::format("{} = true", enabling_key));
      }
    };
    if (!lidar) add_table("lidar.", "lidar.enabled");
    if (!sensors.stereo.enabled) add_table("stereo.", "stereo.enabled");
    if (!sensors.imu.enabled) add_table("imu.", "imu.enabled");
    if (!sensors.odometry.enabled) add_table("odometry.", "odometry.enabled");
    if (!sensors.has_cameras()) add_table("lamps.", "stereo.enabled");
  }

  void add_motion() {
    using enum cueing::AlgorithmKind;
    const bool real_time = use_ == Use::kCockpit || use_ == Use::kRealTime;
    const cueing::Settings motion = scenario_.motion.resolved(scenario_.world.ticks_per_step() > 1 ? kOff
                                                              : use_ == Use::kAny                  ? kAuto
                                                              : real_time                          ? kPredictive
                                                                                                   : kWashout);
    std::ranges::move(cueing::idle_keys(motion), std::back_inserter(idle_));
  }

  void add_mission() {
    if (scenario_.link.to == drive::LinkEnd::kNone) needs("mission.blind_m", "link.to");
    if (use_ == Use::kMission) {
      idle_.push_back({"duration_s", "on a mission; set mission.days"});
      idle_.push_back({"motion", "on a mission, which has no rig; leave it out"});
      idle_.push_back({"driver.script", "on a mission, which the autopilot drives; leave it out"});
    } else if (use_ != Use::kAny) {
      idle_.push_back({"mission", "but on a mission; use hadley mission, or leave it out"});
    }
  }

  void add_dataset() {
    if (use_ == Use::kAny) return;
    if (use_ != Use::kDataset) return idle_.push_back({"dataset", "but in hadley dataset; leave it out"});
    const auto add = [&](std::initializer_list<const char*> keys, const char* cause_and_cure) {
      for (const char* key : keys) idle_.push_back({key, cause_and_cure});
    };
    add({"duration_s", "rover.start_m", "rover.heading_deg", "driver.kind", "driver.goal_m", "driver.route",
         "driver.waypoints_m", "driver.script", "driver.planner", "others", "events"},
        "in a data set, which draws the poses of one rover; leave it out");
    if (scenario_.sensors.sky.sun_azimuth_elevation_deg) {
      add({"dataset.sun_elevation_deg", "dataset.night_share"},
          "while world.sun_azimuth_elevation_deg holds the Sun; keep one");
    }
    if (!scenario_.ruts) needs("dataset.tracks_share", "terrain.ruts = true", scenario_.dataset.tracks_share > 0);
    const terrain::Settings& ground = scenario_.terrain;
    if (ground.source == terrain::Source::kDem || !ground.features.empty() || !ground.surround.empty())
      add({"dataset.rockiness"}, "on ground that comes from a file; set terrain.rock_scale");
    if (!scenario_.sensors.cameras.empty()) add({"stereo"}, "in a data set of [[cameras]]; change those");
  }

  const Scenario& scenario_;
  Use use_;
  std::vector<IdleKey>& idle_;
};

void warn_of(const std::string& key, const IdleKey& idle) {
  core::warn(fmt::format("{} has no effect {}", key, idle.cause_and_cure));
}

}  // namespace

std::vector<IdleKey> idle_keys(const Scenario& scenario, Use use) {
  std::vector<IdleKey> idle;
  for (Contradiction& contradiction : contradictions(scenario)) idle.push_back(std::move(contradiction.idle));
  UnusedKeys(scenario, use, idle).add_all();
  return idle;
}

void refuse_idle_overrides(const Scenario& scenario, Use use) {
  core::refuse_idle(idle_keys(scenario, use), scenario.overrides);
}

Scenario load_for(Use use, const std::string& name, const std::vector<std::string>& overrides, const std::string& dem,
                  std::vector<std::filesystem::path> package_paths) {
  Scenario scenario = load(name, overrides, dem);
  scenario.model_access.package_paths = std::move(package_paths);
  refuse_idle_overrides(scenario, use);
  return scenario;
}

void warn_of_idle_overrides(const Scenario& scenario, Use use) {
  for (const IdleKey& idle : idle_keys(scenario, use)) {
    for (const std::string& assignment : scenario.overrides) {
      if (idle.asked && idle.is_set_by(assignment)) warn_of(core::key_of(assignment), idle);
    }
  }
}

void warn_of_contradictions(const Scenario& scenario) {
  for (const auto& [idle, chooser] : contradictions(scenario)) {
    const bool chosen =
        is_overridden(scenario, chooser) || (chooser == "terrain.source" && is_overridden(scenario, "terrain.path"));
    if (idle.asked && !chosen && !is_overridden(scenario, idle.key)) warn_of(idle.key, idle);
  }
}

}  // namespace hadley::scenario
