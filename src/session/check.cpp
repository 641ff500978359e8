#include "session/check.hpp"

#include <fmt/core.h>

#include "autonomy/chart.hpp"
#include "autonomy/planner.hpp"
#include "drive/simulation.hpp"
#include "scenario/events.hpp"
#include "session/recorded_topics.hpp"

namespace hadley::session {
namespace {

constexpr std::size_t kMostCheckedLegs = 20;

// On the true terrain, from each waypoint to the next. Of a far one, only the first stretch is planned.
void check_way(const drive::Plan& plan, int vehicle, std::vector<std::string>& warnings) {
  const drive::VehiclePlan& own = plan.vehicles[vehicle];
  std::vector<Vec2> goals_m = own.waypoints_m ? *own.waypoints_m : std::vector<Vec2>();
  if (goals_m.empty() && own.settings.driver.goal_m) goals_m.push_back(*own.settings.driver.goal_m);
  goals_m.resize(std::min(goals_m.size(), kMostCheckedLegs));

  const autonomy::Chart chart(*plan.terrain, plan.mobility(vehicle));
  autonomy::Planner planner(chart);
  autonomy::FlatPose from{own.settings.rover.start_m, own.settings.rover.heading_rad};
  for (const Vec2& goal_m : goals_m) {
    const Vec2 way_m = goal_m - from.place_m;
    const messages::Route route = planner.plan(from, goal_m);
    if (route.points_m.empty()) {
      warnings.push_back(fmt::format("{} has no route from [{:g}, {:g}] to [{:g}, {:g}]: {}", own.settings.name,
                                     from.place_m.x(), from.place_m.y(), goal_m.x(), goal_m.y(), route.reason));
      return;
    }
    from = {goal_m, std::atan2(way_m.y(), way_m.x())};
  }
}

}  // namespace

std::vector<std::string> check(const scenario::Setup& setup) {
  recorded_topics(setup);
  std::vector<std::string> warnings = scenario::idle_events(setup.scenario);
  drive::Simulation simulation(setup.plan);
  if (simulation.ready()) simulation.step({});
  if (!simulation.fault().empty())
    warnings.push_back(fmt::format("the run breaks down at once: {}", simulation.fault()));
  for (int vehicle = 0; vehicle < std::ssize(setup.plan.vehicles); ++vehicle) {
    const messages::VehicleState& state = simulation.state()[vehicle];
    const std::string& name = setup.info.vehicles[vehicle].name;
    if (state.outcome != messages::Outcome::kRunning && state.outcome != messages::Outcome::kFault) {
      warnings.push_back(fmt::format("{} starts with the outcome {}", name, name_of(state.outcome)));
    }
    if (state.chassis_contact)
      warnings.push_back(fmt::format("{} starts with its chassis on the ground or a rock", name));
    check_way(setup.plan, vehicle, warnings);
  }
  return warnings;
}

}  // namespace hadley::session
