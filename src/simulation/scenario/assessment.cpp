#include "scenario/assessment.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <sstream>

#include <fmt/format.h>

#include "core/text.hpp"
#include "messages/command_types.hpp"

namespace hadley::scenario {
namespace {

constexpr std::size_t kMostTaskCommands = 1000;

struct PassKey {
  const char *name, *measure, *help;
  const char* words;           // for the driver; {1} is the limit in per cent
  const char* none = nullptr;  // the same for a limit of 0
};

constexpr auto kPassKeys = std::to_array<PassKey>({
    {"max_time_s", "time_s", "From setting off to the goal, or to the end", "Take at most {} s"},
    {"max_energy_wh", "energy_wh", "Drawn from the battery", "Use at most {} Wh"},
    {"max_speed_m_s", "top_speed_m_s", "At any moment", "Stay under {} m/s"},
    {"max_final_speed_m_s", "final_speed_m_s", "On reaching the goal, or at the end", "Arrive at under {} m/s"},
    {"max_tilt_deg", "top_tilt_deg", "Of the body against the vertical, at any moment", "Never tilt over {} degrees"},
    {"max_mean_slip", "mean_slip", "Over time and wheels", "Keep the mean slip under {1:g} %"},
    {"max_bogged_s", "bogged_s", "With a mean slip over 0.6, at under a quarter of the speed that is asked for",
     "Spin the wheels for at most {} s", "Never spin the wheels"},
    {"max_vibration_m_s2", "vibration_m_s2", "At the seat, weighted as in ISO 2631-1",
     "Keep the seat's vibration under {} m/s²"},
    {"max_off_route_m", "most_off_route_m", "From the corridor's best route, at any moment",
     "Stay within {} m of the best route"},
    {"max_outside_corridor_m", "outside_corridor_m", "Driven outside the corridor",
     "Drive at most {} m outside the corridor", "Stay in the corridor"},
    {"max_collisions", "collisions", "Times that the chassis meets ground or rock",
     "Hit at most {} things with the chassis", "Hit nothing with the chassis"},
    {"max_recoveries", "recoveries", "Times that the rover is put back on good ground", "Use Recover at most {} times",
     "Do not use Recover"},
});

void require_command(core::Keys& keys, std::string_view key, const std::string& name) {
  if (messages::find_command_type(name) != nullptr) return;
  std::vector<std::string> known;
  known.reserve(messages::kCommandSpecs.size());
  for (const cmd::Spec& spec : messages::kCommandSpecs) known.emplace_back(spec.name);
  keys.require(false, key,
               fmt::format("has {:.60}, which is no command; did you mean {}?", name,
                           *core::nearest_word(name.substr(0, 60), known)));
}

void declare_pass(core::Keys& keys, Assessment& assessment) {
  keys.flag("goal", assessment.needs_goal, "Whether a drive must reach its goal to pass");
  for (const auto& [name, measure, help, words, none] : kPassKeys) {
    std::optional<double> limit;
    keys.number(name, limit, {0, 1e9}, help);
    if (limit) assessment.limits[measure] = *limit;
    keys.require(!limit || !std::string_view(name).ends_with("_m") || assessment.corridor.width_m, name,
                 "needs a corridor; give corridor.width_m");
  }
}

}  // namespace

bool is_plain_name(std::string_view name) {
  const auto plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '-'; };
  return !name.empty() && name.size() <= 40 && std::isalpha(static_cast<unsigned char>(name[0])) != 0 &&
         std::ranges::all_of(name, plain);
}

bool Assessment::has_criteria() const {
  return needs_goal || !limits.empty() ||
         std::ranges::any_of(tasks, [](const Task& task) { return task.max_s.has_value(); });
}

std::vector<std::string> Assessment::criteria() const {
  std::vector<std::string> sentences;
  if (needs_goal) sentences.emplace_back("Reach the goal");
  for (const PassKey& key : kPassKeys) {
    if (!limits.contains(key.measure)) continue;
    const double limit = limits.at(key.measure);
    sentences.push_back(limit == 0 && key.none != nullptr ? key.none
                                                          : fmt::format(fmt::runtime(key.words), limit, 100 * limit));
  }
  for (const Task& task : tasks) {
    if (task.max_s) sentences.push_back(fmt::format("Do the task {} within {} s", task.name, *task.max_s));
  }
  return sentences;
}

void declare(core::Keys& keys, Task& task) {
  keys.text("name", task.name, "Its time is reported as task_NAME_s");
  keys.require(is_plain_name(task.name), "name", "must be a letter followed by up to 39 letters, digits, - and _");
  std::vector<std::string> steps;
  keys.texts("steps", steps, "Commands to give in this order. Those in one text, between spaces, go in any order");
  std::size_t commands = 0;
  for (const std::string& step : steps) {
    std::istringstream words(core::lower_case(step));
    std::vector<std::string>& names = task.steps.emplace_back();
    for (std::string name; words >> name && ++commands <= kMostTaskCommands;) {
      require_command(keys, "steps", names.emplace_back(name));
    }
    if (commands > kMostTaskCommands) break;
  }
  keys.require(commands <= kMostTaskCommands, "steps",
               fmt::format("has over {} commands, the limit; split the task", kMostTaskCommands));
  keys.require(!steps.empty() && std::ranges::none_of(task.steps, &std::vector<std::string>::empty), "steps",
               R"(must name commands, as in ["power_on", "levelling_on lidar_on", "start_rover"])");
  keys.text("after", task.after, "The command that starts the clock, such as message. By default the task's first");
  task.after = core::lower_case(task.after);
  if (!task.after.empty()) require_command(keys, "after", task.after);
  keys.number("max_s", task.max_s, {0, 1e7}, "To pass, the task is done within this time");
}

void declare(core::Keys& keys, Assessment& assessment) {
  constexpr std::size_t kLongestBriefing = 4000;
  keys.text("briefing", assessment.briefing, "Shown to the driver before the drive, while the clock waits");
  keys.require(assessment.briefing.size() <= kLongestBriefing, "briefing",
               fmt::format("may have {} bytes; shorten it", kLongestBriefing));
  keys.flag("end_at_goal", assessment.end_at_goal, "A drive ends at its goal even while a cockpit is open");
  keys.table("corridor", [&](core::Keys& corridor) {
    corridor.number("width_m", assessment.corridor.width_m, {0.1, 1000},
                    "Of the driving area shown round the best route");
    corridor.path("route", assessment.corridor.route,
                  "The best route, as for driver.route. By default that route, or else the planner's to driver.goal_m");
    constexpr core::Range kOnAnyMap_m{-1e7, 1e7};
    corridor.rows("waypoints_m", assessment.corridor.waypoints_m, {kOnAnyMap_m, kOnAnyMap_m},
                  "The same as places, x and y. Without a width, only the debrief shows it");
    corridor.require(assessment.corridor.waypoints_m.empty() || assessment.corridor.route.empty(), "waypoints_m",
                     "cannot go with route; keep one");
    corridor.require(assessment.corridor.waypoints_m.size() <= 10'000, "waypoints_m", "may have 10,000 places");
    corridor.require(assessment.corridor.route.empty() || assessment.corridor.width_m, "route",
                     "needs corridor.width_m; give it");
  });
  keys.table("pass", [&](core::Keys& pass) { declare_pass(pass, assessment); });
  constexpr std::size_t kMostTasks = 20;
  keys.tables_of("tasks", assessment.tasks, kMostTasks);
  for (const Task& task : assessment.tasks) {
    keys.require(std::ranges::count(assessment.tasks, task.name, &Task::name) == 1, "tasks",
                 fmt::format("has two named {}; rename one", task.name));
  }
}

}  // namespace hadley::scenario
