#include "traverse/settings.hpp"

#include <utility>

#include "messages/rates.hpp"

namespace hadley::traverse {

void declare(core::Keys& keys, Settings& settings) {
  keys.texts("rovers", settings.rovers, "Built-in rovers or files, of which each episode draws one");
  keys.texts("soils", settings.soils, "The same of soils");
  keys.choice("action", settings.action, {"speed_steer", "wheels"},
              "One speed and the steer, or a speed for each wheel");
  keys.choice("observation", settings.observation, {"relief", "lidar", "none", "camera", "depth"},
              "What it sees of the terrain");
  for (const auto& [key, pixels] :
       {std::pair("camera_width", &settings.camera_width), std::pair("camera_height", &settings.camera_height)}) {
    keys.require(settings.has_camera() || !keys.given(key), key, "has no effect unless observation is camera or depth");
    keys.integer(key, *pixels, {16, 2048}, "In pixels");
  }
  keys.number("step_s", settings.step_s, {messages::kTick_s, 10}, "How long an action is held");
  keys.number("episode_s", settings.episode_s, {messages::kTick_s, 1e5}, "The time allowed");
  keys.number("goal_distance_m", settings.goal_distance_m, {1, 2000}, "From the start");
  keys.number("goal_radius_m", settings.goal_radius_m, {0.1, 100}, "How near counts as there");
  keys.angle("heading_spread_deg", settings.heading_spread_rad, {0, 180}, "It starts facing within this of the goal");
  keys.number("pool_m", settings.pool_m, {32, 2048}, "Side of the square, at the map's centre, that stretches lie in");
  keys.flag("end_on_collision", settings.end_on_collision, "Fail on reaching a hazard, or on scraping the chassis");
  keys.table("reward", [&](core::Keys& weights) {
    for (std::size_t term = 0; term < kTermNames.size(); ++term) {
      weights.number(kTermNames[term], settings.reward[term], {-1e9, 1e9}, "Its weight");
    }
  });
  keys.require(settings.goal_distance_m > settings.goal_radius_m, "goal_distance_m", "must be over goal_radius_m");
}

void declare(core::Keys& keys, Choices& choices) {
  keys.numbers("start_m", choices.start_m, {-1e7, 1e7}, "Its x and y");
  keys.numbers("goal_m", choices.goal_m, {-1e7, 1e7}, "Its x and y");
  keys.number("heading_deg", choices.heading_deg, {-360, 360}, "Anticlockwise from +x");
  keys.text("rover", choices.rover, "One of the task's rovers");
  keys.text("soil", choices.soil, "One of the task's soils");
}

}  // namespace hadley::traverse
