#include "engine/check.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "autonomy/chart.hpp"
#include "autonomy/planner.hpp"
#include "core/error.hpp"
#include "core/progress.hpp"
#include "engine/engine.hpp"
#include "scenario/events.hpp"

namespace hadley::engine {
namespace {

// Asks the autopilot's own planner for every leg in turn, on the true terrain, as a run would.
void check_way(const scenario::Setup& setup, int vehicle, std::vector<std::string>& warnings) {
  const drive::VehiclePlan& own = setup.plan.vehicles[vehicle];
  const autonomy::Mobility mobility = setup.plan.mobility(vehicle);
  const autonomy::Chart chart(*setup.plan.terrain, mobility);
  autonomy::Planner planner(chart);
  autonomy::FlatPose here{own.settings.rover.start_m, own.settings.rover.heading_rad};
  Vec2 from_m = here.place_m;
  double least_s = 0;
  core::Progress progress("Planning", static_cast<double>(own.itinerary().size()), "legs");
  for (const auto& [goal_m, dwell_s, departure_s, name] : own.itinerary()) {
    while ((goal_m - here.place_m).norm() >= drive::kGoalRadius_m) {
      const messages::Route route = planner.plan(here, goal_m);
      if (route.points_m.empty()) {
        warnings.push_back(fmt::format("{} has no route from [{:g}, {:g}] to [{:g}, {:g}]: {}", own.settings.name,
                                       from_m.x(), from_m.y(), goal_m.x(), goal_m.y(), route.reason));
        return;
      }
      least_s += std::max(0.0, autonomy::length_of(route.points_m) - 2 * drive::kGoalRadius_m) / mobility.cruise_m_s;
      here = planner.poses().back();
    }
    least_s = std::max(least_s + dwell_s, departure_s);
    from_m = goal_m;
    progress.advance();
  }
  const bool autopilot = setup.scenario.vehicles[vehicle].driver.kind == messages::Mode::kAutopilot;
  if (autopilot && least_s > setup.scenario.duration_s) {
    warnings.push_back(
        fmt::format("{} needs {:.0f} s or more for its route, and duration_s is {:g}; raise it, or leave it out",
                    own.settings.name, least_s, setup.scenario.duration_s));
  }
}

// On a caster, or on its body. The planner's map knows nothing of that drag.
bool drags_on_ground(const vehicle::Rover& rover) {
  return rover.wheels.size() < 3 ||
         std::ranges::any_of(rover.probes, [](const vehicle::Probe& probe) { return probe.caster.has_value(); });
}

// Where much of the ground is beyond a rover, it slips off its route, and is hemmed in.
bool starts_on_marginal_ground(const scenario::Setup& setup) {
  constexpr double kMostForbiddenShare = 0.15;  // twice that of the built-in plain, for Apollo's rover
  const autonomy::CostMap map = autonomy::local_map(*setup.plan.terrain, setup.plan.mobility(0),
                                                    setup.plan.vehicles.front().settings.rover.start_m);
  const auto forbidden = static_cast<double>(std::ranges::count(map.unit_cost, autonomy::kForbidden));
  return forbidden > kMostForbiddenShare * static_cast<double>(map.unit_cost.size());
}

// A run repeats exactly, so a rehearsal tells what the map cannot. Returns why the rover does not arrive, or nothing.
std::string rehearse_if_marginal(const scenario::Setup& setup) {
  if (!drags_on_ground(*setup.plan.vehicles.front().rover) && !starts_on_marginal_ground(setup)) return "";
  const core::WarningScope of_rehearsal;
  const Summary rehearsal = run(setup);
  using enum messages::Outcome;
  if (std::ranges::count(std::array{kNoRoute, kStuck, kRollover}, rehearsal.outcome) == 0) return "";
  return fmt::format(
      "this ground is too hard for the rover to reach a goal of the autopilot's own: it ends {} after {:.1f} m",
      name_of(rehearsal.outcome), rehearsal.final.totals.distance_m);
}

}  // namespace

void require_a_goal(const scenario::Setup& setup) {
  const drive::VehiclePlan& own = setup.plan.vehicles.front();
  if (own.settings.driver.kind != messages::Mode::kAutopilot || !own.itinerary().empty()) return;
  const autonomy::Chart chart(*setup.plan.terrain, setup.plan.mobility(0));
  const messages::Route route = autonomy::Planner(chart, autonomy::Method::kAStar, own.true_map)
                                    .plan({own.settings.rover.start_m, own.settings.rover.heading_rad}, {});
  const std::string reason = route.points_m.empty() ? route.reason : rehearse_if_marginal(setup);
  if (reason.empty()) return;
  throw core::InputError("{}; give driver.goal_m, or choose another rover.start_m, rover or ground", reason);
}

std::vector<std::string> check(const scenario::Setup& setup) {
  require_a_goal(setup);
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
    check_way(setup, vehicle, warnings);
  }
  return warnings;
}

}  // namespace hadley::engine
