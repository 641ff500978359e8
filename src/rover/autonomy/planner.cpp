#include "autonomy/planner.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "autonomy/arc_search.hpp"
#include "autonomy/chart.hpp"
#include "autonomy/grid_path.hpp"

namespace hadley::autonomy {
namespace {

constexpr double kLongestWhole_m = 300;
constexpr double kLeg_m = 180;
constexpr double kNextLegAhead_m = 30;
constexpr double kWideDetourCells = 500;
// In steps: how much of a route over unsure ground is to be driven, and how little of that may be left.
constexpr int kHorizonSteps = 28, kRenewalSteps = 12, kArcRenewalSteps = 5;
// Cameras soon show more than the route was planned on, and only its first steps keep to what they have seen.
constexpr int kStepsByCameras = 3;
// A route is planned afresh once what is left of it has grown dearer by this many steps of easy driving.
constexpr float kWorseSteps = 4;
// It is timed afresh when its speed within these steps is out by this share.
constexpr int kTimedSteps = 3;
constexpr double kSpeedTolerance = 0.2;
constexpr std::size_t kMostDeadEnds = 64;
// A fan that has turned back this often within its own reach will not find the way.
constexpr int kMostDeadEndsNearby = 4;
// A rover that loses its route within these turning radii of the goal has missed it, and would circle.
constexpr double kMissRadii = 4, kWiderPerMiss = 1.3;
constexpr int kMostMisses = 6;

// A goal of its own is at least this far, or a quarter of the way across a smaller map.
constexpr double kNearestPickedGoal_m = 10;
constexpr float kMostGoalCost = 5;

// Far enough first, then clear of hazards and easy to reach, and ahead rather than behind. `costs` are from the rover.
Vec2 best_goal(const CostMap& map, const std::vector<float>& costs, const FlatPose& from, double wanted_m) {
  constexpr double kShortfallWeight = 100, kAheadWeight = 20, kUnitCostWeight = 10;  // in metres of easy driving
  const Vec2 heading = core::direction_of(from.heading_rad);
  Vec2 best_m = from.place_m;
  double best = HUGE_VAL;
  for (int node = 0; node < std::ssize(costs); ++node) {
    if (costs[node] == kForbidden || map.unit_cost[node] > kMostGoalCost) continue;
    const Vec2 way_m = map.place_of(node) - from.place_m;
    const double score = kShortfallWeight * std::max(0.0, wanted_m - way_m.norm()) + costs[node] -
                         kAheadWeight * heading.dot(way_m.normalized()) + kUnitCostWeight * map.unit_cost[node];
    if (score >= best) continue;
    best = score;
    best_m = map.place_of(node);
  }
  return best_m;
}

// The most at each point of a route: low on rough, steep or unseen ground, and falling in time to brake for it.
std::vector<double> speeds_along(std::span<const FlatPose> poses, const CostMap& map, const Mobility& mobility) {
  std::vector<double> speeds_m_s(poses.size());
  double speed_m_s = mobility.cruise_m_s;
  for (std::size_t i = poses.size(); i-- > 0;) {
    speed_m_s = std::min(mobility.cruise_m_s,
                         std::sqrt(core::square(speed_m_s) + 2 * mobility.braking_m_s2() * mobility.step_m()));
    visit_disc(map.grid, poses[i].place_m, mobility.step_m() / 2,
               [&](int node, double) { speed_m_s = std::min<double>(speed_m_s, map.footing[node].speed_m_s); });
    speeds_m_s[i] = speed_m_s;
  }
  return speeds_m_s;
}

bool can_steer_to(CostMap& map, const Mobility& mobility, const FlatPose& from, const Vec2& goal_m) {
  CostToGo way(map, mobility, from.place_m, goal_m);
  return way.obstruction() == Obstruction::kNone && !search_arcs(way, mobility, from).empty();
}

}  // namespace

Planner::Planner(const Chart& chart, Method method, std::shared_ptr<const CostMap> true_map)
    : chart_(&chart), method_(method), true_map_(std::move(true_map)) {}

messages::Route Planner::plan(const FlatPose& from, const std::optional<Vec2>& goal_m) {
  turning_back_ = false;
  if (goal_m != route_.goal_m) misses_ = 0;
  if (misses_ == kMostMisses) {
    misses_ = 0;
    return remember(
        {.goal_m = route_.goal_m,
         .reason = fmt::format("the rover does not steer as planned, and has missed the goal {} times", kMostMisses)});
  }
  route_.goal_m = goal_m.value_or(from.place_m);
  if (!chart_->terrain().bounds().contains(from.place_m)) {
    return remember({.goal_m = route_.goal_m, .reason = "the rover is off the map"});
  }
  return remember(goal_m ? route_to(from, *goal_m) : route_to_own_goal(from));
}

void Planner::note_lost(const Vec2& place_m, const Vec2& goal_m) {
  const bool moved = !poses_.empty() && (place_m - poses_.front().place_m).norm() > chart_->mobility().cell_m();
  // An arc in reverse is driven to its end, so that is no miss.
  if (!moved || turning_back_ || goal_m != route_.goal_m ||
      (goal_m - place_m).norm() > kMissRadii * steerable().turning_radius_m)
    return;
  ++misses_;
  leg_.reset();
}

Mobility Planner::steerable() const {
  Mobility limits = chart_->mobility();
  limits.turning_radius_m *= std::pow(kWiderPerMiss, std::max(0, misses_ - 1));
  return limits;
}

CostMap Planner::true_map_round(const Vec2& place_m) const {
  const Box2 needed_m = core::box_around(place_m, kPickedGoal_m + 5).intersection(chart_->terrain().bounds());
  if (true_map_ && area_of(true_map_->grid).contains(needed_m)) return *true_map_;
  return local_map(chart_->terrain(), chart_->mobility(), place_m);
}

// A goal is picked on the true terrain, among those that the rover can steer to; finding the way is still up to the
// chart.
messages::Route Planner::route_to_own_goal(const FlatPose& from) {
  const Mobility& mobility = chart_->mobility();
  CostMap map = true_map_round(from.place_m);
  true_map_.reset();
  const std::vector<float> costs = [&] {
    const RelaxedMargin start(map, mobility, from.place_m);
    return GridSearch(map, map.node_at(from.place_m)).all_costs();
  }();
  const double nearest_m = std::max(3 * mobility.half_length_m,
                                    std::min(kNearestPickedGoal_m, chart_->terrain().bounds().diagonal().norm() / 4));
  for (double wanted_m = kPickedGoal_m;;) {
    const Vec2 goal_m = best_goal(map, costs, from, wanted_m);
    const double distance_m = (goal_m - from.place_m).norm();
    if (distance_m < nearest_m) break;
    if (can_steer_to(map, mobility, from, goal_m)) {
      if (!chart_->sensing()) leg_ = {goal_m, goal_m, mobility, std::move(map), method_ == Method::kArcs};
      return route_to(from, goal_m);
    }
    if (wanted_m <= nearest_m + 1) break;
    wanted_m = std::max(nearest_m + 1, std::min(wanted_m, distance_m) / 2);
  }
  return {.goal_m = from.place_m,
          .reason = fmt::format("the autopilot finds no goal {:.0f} m away or more: {}", nearest_m,
                                reason_for(Obstruction::kStartWalledIn, mobility))};
}

// From where the rover has got to on the last leg.
Planner::Leg Planner::next_leg(const Vec2& from_m, double margin_m, const Mobility& limits) {
  auto& [way_m, start, end] = *long_way_;
  const std::vector<Vec2>& points_m = *way_m;
  const auto indices = [](std::size_t first, std::size_t last) { return std::views::iota(first, last + 1); };
  start = std::ranges::min(indices(start, end), {}, [&](std::size_t i) { return (points_m[i] - from_m).norm(); });
  const auto nodes = static_cast<std::size_t>(kLeg_m / limits.cell_m());
  const bool last = start + nodes + nodes / 2 >= points_m.size();
  end = last ? points_m.size() - 1 : start + nodes;
  Box2 area_m(from_m);
  for (const std::size_t i : indices(start, end)) area_m.extend(points_m[i]);
  CostMap map = chart_->cost_map(widened(area_m, margin_m), limits.cell_m(), limits);
  // It ends where the rover can arrive at any heading.
  const auto unit_cost = [&](std::size_t i) { return map.unit_cost[map.node_at(points_m[i])]; };
  if (!last) end = std::ranges::min(indices(end - nodes / 8, end), {}, unit_cost);
  return {points_m.back(), points_m[end], limits, std::move(map)};
}

void Planner::refresh_leg(const Vec2& place_m) {
  if (leg_->by_fan) notice(core::box_around(place_m, 1.5 * fan_reach_m(chart_->mobility())));
  chart_->refresh(leg_->map, std::exchange(stale_m_, {}), leg_->limits, leg_->by_fan);
}

// The long way in hand is tried first, or else a map round both ends; then a new long way, however far round it goes.
std::optional<messages::Route> Planner::route_within(const FlatPose& from, const Vec2& goal_m, const Mobility& limits,
                                                     Method method) {
  const auto route_on = [&](Leg leg) {
    leg_ = std::move(leg);
    leg_->by_fan = method == Method::kArcs;
    stale_m_ = {};
    return route_on_leg(from);
  };
  if (long_way_) {
    const std::vector<Vec2>& points_m = *long_way_->points_m;
    const bool on_it =
        points_m.back() == goal_m && (points_m[long_way_->leg_end] - from.place_m).norm() < 2 * kLongestWhole_m;
    if (auto route = on_it ? route_on(next_leg(from.place_m, kDetour_m, limits)) : std::nullopt) return route;
    long_way_.reset();
  }
  if ((goal_m - from.place_m).norm() <= kLongestWhole_m) {
    const Box2 area_m = box_of(from.place_m, goal_m, kDetour_m);
    if (auto route = route_on({goal_m, goal_m, limits, chart_->cost_map(area_m, limits.cell_m(), limits)}))
      return route;
    const bool wider_may_help =
        obstruction_ == Obstruction::kNoneOnThisMap || obstruction_ == Obstruction::kNoRoomToTurn;
    if (!wider_may_help || area_m.contains(chart_->terrain().bounds())) return std::nullopt;
  }
  GridPath path = find_long_path(*chart_, limits, from.place_m, goal_m);
  obstruction_ = path.obstruction;
  if (path.points_m.empty()) return std::nullopt;
  long_way_ = {std::make_shared<std::vector<Vec2>>(std::move(path.points_m))};
  auto route = route_on(next_leg(from.place_m, kDetour_m, limits));
  if (route || obstruction_ != Obstruction::kNoRoomToTurn) return route;
  return route_on(next_leg(from.place_m, kWideDetourCells * limits.cell_m(), limits));
}

// The map in hand is tried first. What sensors say is a little unsure, so a rover that relies on them then tries again
// with its margins used up. Where a fan cannot get out, A* has the last word.
messages::Route Planner::route_to(const FlatPose& from, const Vec2& goal_m) {
  const Mobility mobility = steerable();
  if (!chart_->terrain().bounds().contains(goal_m)) {
    return {.goal_m = goal_m, .reason = reason_for(Obstruction::kGoalOffMap, mobility)};
  }
  const auto nearby = [&](const FlatPose& pose) {
    return (pose.place_m - from.place_m).norm() < fan_reach_m(mobility);
  };
  const Method first = std::ranges::count_if(dead_ends_, nearby) < kMostDeadEndsNearby ? method_ : Method::kAStar;
  if (leg_ && leg_->by_fan && first == Method::kAStar) leg_.reset();
  if (leg_ && leg_->goal_m == goal_m &&
      (leg_->end_m == goal_m || (leg_->end_m - from.place_m).norm() > kNextLegAhead_m)) {
    if (auto route = route_on_leg(from)) return *std::move(route);
  }
  turning_back_ = false;
  std::vector tries{std::pair(mobility, first)};
  if (chart_->sensing()) tries.emplace_back(mobility.relaxed(), first);
  if (first == Method::kArcs) tries.emplace_back(tries.back().first, Method::kAStar);
  for (const auto& [limits, method] : tries) {
    if (auto route = route_within(from, goal_m, limits, method)) return *std::move(route);
  }
  forget_maps();
  return {.goal_m = goal_m, .reason = reason_for(obstruction_, mobility)};
}

std::optional<messages::Route> Planner::route_on_leg(const FlatPose& from) {
  refresh_leg(from.place_m);
  const Mobility& limits = leg_->limits;
  CostToGo way(leg_->map, limits, from.place_m, leg_->end_m);
  obstruction_ = way.obstruction();
  if (obstruction_ != Obstruction::kNone) return std::nullopt;

  messages::Route route{.goal_m = leg_->goal_m, .reaches_goal = leg_->end_m == leg_->goal_m};
  poses_ = leg_->by_fan
               ? next_arc(way, from)
               : search_arcs(way, limits, from, has_short_horizon() ? kHorizonSteps * limits.step_m() : HUGE_VAL);
  if (poses_.empty()) {
    // The way is too crooked for the rover, which a wider map may mend; no map gives a fan room to move.
    obstruction_ = leg_->by_fan ? Obstruction::kStartWalledIn : Obstruction::kNoRoomToTurn;
    return std::nullopt;
  }
  for (const FlatPose& pose : poses_) route.points_m.push_back(pose.ahead(limits.pivot_m).place_m);
  route.speeds_m_s = time_along(poses_);
  if ((poses_.back().place_m - leg_->end_m).norm() > limits.step_m()) {
    // The rest of the way is only to be shown.
    const std::vector<Vec2> rest_m = way.path_from(poses_.back().place_m);
    for (std::size_t i = 2 - (rest_m.size() - 1) % 2; i < rest_m.size(); i += 2) route.points_m.push_back(rest_m[i]);
    route.speeds_m_s.resize(route.points_m.size(), 0);
  }
  return route;
}

std::vector<FlatPose> Planner::next_arc(CostToGo& way, const FlatPose& from) {
  const Mobility& limits = leg_->limits;
  const Survey near = chart_->survey(core::box_around(from.place_m, 1.3 * fan_reach_m(limits)));
  std::optional<Arc> arc = choose_arc(way, find_obstacles(near), limits, from, curvature_per_m_, dead_ends_);
  if (!arc) return {};
  turning_back_ = arc->instruction == Instruction::kTurnBack;
  curvature_per_m_ = arc->curvature_per_m;
  if (turning_back_) dead_ends_.push_back(from);
  if (dead_ends_.size() > kMostDeadEnds) dead_ends_.erase(dead_ends_.begin());
  return std::move(arc->poses);
}

messages::Route Planner::remember(messages::Route route) {
  unit_costs_.clear();
  if (route.points_m.empty()) poses_.clear();
  for (const FlatPose& pose : poses_) unit_costs_.push_back(leg_->map.unit_cost[leg_->map.node_at(pose.place_m)]);
  return route_ = std::move(route);
}

std::vector<double> Planner::time_along(std::span<const FlatPose> poses) {
  Mobility limits = leg_->limits;
  limits.cruise_m_s = timed_for_m_s_ = cruise_m_s_;
  return speeds_along(poses, leg_->map, limits);
}

void Planner::adopt(const messages::Route& route) {
  const bool whole = route.reaches_goal && !chart_->sensing() && method_ == Method::kAStar;
  route_ = route;
  unit_costs_.assign(whole ? 0 : route.points_m.size(), kForbidden);
  leg_.reset();
}

bool Planner::has_worsened(int route_point) const {
  float dearer = 0;
  for (std::size_t i = route_point + 1; i < unit_costs_.size(); ++i) {
    // One that was forbidden already is in a tight spot, which the route was meant to squeeze through.
    if (unit_costs_[i] == kForbidden) continue;
    dearer += std::max(0.0F, leg_->map.unit_cost[leg_->map.node_at(poses_[i].place_m)] - unit_costs_[i]);
  }
  return dearer > kWorseSteps;
}

std::optional<messages::Route> Planner::review(const FlatPose& from, int route_point) {
  const int driven = static_cast<int>(unit_costs_.size());
  const int steps_left = driven - 1 - route_point;
  if (steps_left < 0) return std::nullopt;
  const auto replan = [&] { return remember(route_to(from, Vec2(route_.goal_m))); };
  if (!leg_) return replan();
  // Along the route, since the leg's end may be just across a trench.
  const double left_m = static_cast<double>(std::ssize(route_.points_m) - route_point) * leg_->limits.step_m();
  const bool near_end = std::max(left_m, (leg_->end_m - from.place_m).norm()) <= kNextLegAhead_m;
  if (leg_->end_m != leg_->goal_m && near_end) return replan();
  bool mistimed = timed_for_m_s_ != cruise_m_s_;
  if (!has_short_horizon() && !mistimed) return std::nullopt;

  refresh_leg(from.place_m);
  const int renewal_steps = !leg_->by_fan ? kRenewalSteps : turning_back_ ? 0 : kArcRenewalSteps;
  const bool running_out = driven < std::ssize(route_.points_m) && steps_left <= renewal_steps;
  const bool outdated = chart_->senses() == Senses::kCameras && !leg_->by_fan && route_point >= kStepsByCameras;
  if (running_out || outdated || has_worsened(route_point)) return replan();

  const std::vector<double> speeds_m_s = time_along(std::span(poses_).subspan(route_point));
  for (int step = 1; step <= std::min(kTimedSteps, steps_left); ++step) {
    mistimed = mistimed || std::abs(route_.speeds_m_s[route_point + step] / speeds_m_s[step] - 1) > kSpeedTolerance;
  }
  if (!mistimed) return std::nullopt;
  route_.points_m.erase(route_.points_m.begin(), route_.points_m.begin() + route_point);
  poses_.erase(poses_.begin(), poses_.begin() + route_point);
  unit_costs_.erase(unit_costs_.begin(), unit_costs_.begin() + route_point);
  route_.speeds_m_s = speeds_m_s;
  route_.speeds_m_s.resize(route_.points_m.size(), 0);
  return route_;
}

}  // namespace hadley::autonomy
