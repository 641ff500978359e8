#include "drive/settings.hpp"

#include <algorithm>
#include <cctype>

namespace hadley::drive {
namespace {

constexpr core::Range kPlace_m{-1e7, 1e7};

}  // namespace

messages::Tick WorldSettings::ticks_per_step(double longest_s) const {
  for (const messages::Tick ticks : {20, 10, 5, 2}) {
    if (messages::time_at(ticks) <= std::min(step_s, longest_s) + 1e-9) return ticks;
  }
  return 1;
}

void declare(core::Keys& keys, WorldSettings& settings) {
  keys.number("gravity_m_s2", settings.gravity_m_s2, {0.01, 30}, "The Moon's is 1.62");
  keys.time("time_utc", settings.time_utc_s, "When the drive starts, which places the Sun and the Earth");
  keys.number("step_s", settings.step_s, {0.001, 0.02},
              "Of a headless run; rounded down to 1, 2, 5, 10 or 20 ms. Over 1 ms there is no rig");
  keys.integer("substeps", settings.substeps, {1, 16}, "Physics steps in each step");
  keys.number("delay_s", settings.delay_s, {0, 10}, "Of the live link, each way; 1.3 for a driver on the Earth");
}

void declare(core::Keys& keys, LinkSettings& settings) {
  if (keys.given("lander_m")) settings.to = LinkEnd::kLander;
  keys.choice("to", settings.to, {"none", "earth", "lander"},
              "Commands need a line of sight from there, and a mission drives only with one");
  keys.numbers("lander_m", settings.lander_m, kPlace_m, "Where the lander stands; by default at the rover's start");
  keys.number("lander_height_m", settings.lander_height_m, {0, 1000}, "Of its antenna");
}

void declare(core::Keys& keys, RoverSettings& settings) {
  keys.built_in_or_path("model", "rover", settings.model, "A built-in rover or a file");
  keys.texts("changes", settings.changes,
             "To the model, as KEY=VALUE. Any [key of a rover](#rover) in this table, such as mass_kg, is added here");
  settings.start_given = keys.given("start_m");
  keys.numbers("start_m", settings.start_m, kPlace_m,
               "x and y from the map's centre. If not given, it may move off bad ground");
  keys.angle("heading_deg", settings.heading_rad, {-360, 360}, "Anticlockwise from the map's x");
  keys.flag("levelling", settings.levelling, "Whether the suspension starts out levelling the body, if it can");
  keys.flag("cold_start", settings.cold_start, "Starts with power, levelling, lidar and lights off");
  keys.flag("headlights", settings.headlights, "Whether they start out on");
  keys.number("battery_share", settings.battery_share, {0, 1}, "How full the battery starts out");
  declare(keys, settings.axles);
}

void declare(core::Keys& keys, DriverSettings& settings) {
  if (keys.given("script")) settings.kind = messages::Mode::kScript;
  keys.choice("kind", settings.kind, {messages::kModeNames.begin(), messages::kModeNames.end()},
              "Who drives at first. With a script, the default is script");
  keys.numbers("goal_m", settings.goal_m, kPlace_m, "Reached within 1 m. Without it, the autopilot picks one");
  keys.path("route", settings.route, "Waypoints in a table or a GIS file, in place of goal_m");
  std::vector<std::vector<double>>& places_m = settings.itinerary.places_m;
  keys.rows("waypoints_m", places_m, {kPlace_m, kPlace_m}, "The same as places, x and y");
  keys.require(places_m.empty() || settings.route.empty(), "waypoints_m", "cannot go with route; keep one");
  keys.require(places_m.size() <= autonomy::kMostWaypoints, "waypoints_m", "may have 10,000 places");
  declare_dwells(keys, settings.itinerary, settings.route.empty() ? places_m.size() : autonomy::kMostWaypoints);
  keys.choice("planner", settings.planner, autonomy::method_names(), "A* over arcs, or the best of a fan of arcs");
  keys.number("speed_m_s", settings.speed_m_s, {0.001, 100}, "Cruising speed of the autopilot and the keyboard");
  keys.flag("face_sun", settings.face_sun, "While the autopilot waits, it turns its panels to the Sun if it can");
  keys.rows("script", settings.script, {{0, 1e7}, {-100, 100}, {-1, 1}},
            "time_s, speed_m_s (0 brakes) and steer (1 is left), each held until the next");
  keys.require(std::ranges::is_sorted(settings.script, {}, [](const auto& row) { return row.front(); }), "script",
               "goes back in time; put its rows in order");
  keys.flag("script_ramps", settings.script_ramps, "Speed and steer move evenly from each row to the next");
  keys.require(!settings.script_ramps || settings.script.empty() || settings.script.back().front() <= 7200, "script",
               "may last 7200 s with script_ramps; shorten it");
  keys.tables_of("orders", settings.orders, 10'000);
  keys.number("step_s", settings.step_s, {0.02, 10}, "For an external driver in lockstep: how long each command lasts");
  keys.require(messages::tick_at(settings.step_s) % 20 == 0, "step_s",
               "must be a multiple of 0.02, the period of /odom");
}

void declare(core::Keys& keys, VehicleSettings& settings) {
  keys.text("name", settings.name, "Of a further vehicle, whose topics are under /NAME/");
  const auto in_topic = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  keys.require(!settings.name.empty() && settings.name.size() <= 64 && std::ranges::all_of(settings.name, in_topic) &&
                   std::isalpha(static_cast<unsigned char>(settings.name[0])) != 0,
               "name", "must be a letter followed by letters, digits and underscores");
  keys.table_of("rover", settings.rover);
  keys.table_of("driver", settings.driver);
}

}  // namespace hadley::drive
