#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry.hpp"
#include "core/keys.hpp"

// The learning task: drive to a goal across a stretch of terrain that is drawn for each episode.
namespace hadley::traverse {

enum class Action { kSpeedSteer, kWheels };
enum class Observation { kRelief, kLidar, kNone, kCamera, kDepth };

// What a step's reward is made of.
enum Term { kProgress, kEnergy, kTime, kSlip, kNearHazard, kGoal, kFailure };
inline constexpr auto kTermNames = std::to_array<std::string_view>(
    {"progress_m", "energy_wh", "time_s", "slip_s", "near_hazard_s", "goal", "failure"});
using Terms = std::array<double, kTermNames.size()>;

struct Settings {
  std::vector<std::string> rovers, soils;  // empty for the scenario's own
  Action action = Action::kSpeedSteer;
  Observation observation = Observation::kRelief;
  std::int64_t camera_width = 64, camera_height = 48;
  double step_s = 0.1, episode_s = 60;
  double goal_distance_m = 30, goal_radius_m = 2;
  double heading_spread_rad = core::radians(45);
  double pool_m = 512;
  bool end_on_collision = true;
  Terms reward{1, 0, 0, 0, 0, 10, -10};

  bool has_camera() const { return observation == Observation::kCamera || observation == Observation::kDepth; }
};

// What a reset may choose, in place of drawing it.
struct Choices {
  std::optional<Vec2> start_m, goal_m;
  std::optional<double> heading_deg;
  std::string rover, soil;
};

void declare(core::Keys& keys, Settings& settings);
void declare(core::Keys& keys, Choices& choices);

}  // namespace hadley::traverse
