#include "autonomy/planner.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "autonomy/fan.hpp"
#include "autonomy/speeds.hpp"
#include "autonomy/start.hpp"

namespace hadley::autonomy {
namespace {

constexpr double kLongestWhole_m = 300;
constexpr double kLeg_m = 180;
constexpr double kNextLegAhead_m = 30;
constexpr double kCoarseCellsAcross = 500;
// In steps: how much of a route over unsure ground is to be driven, and how little of that may be left.
constexpr int kHorizonSteps = 28, kRenewalSteps = 12, kArcRenewalSteps = 5;
// A route is planned afresh once what is left of it has grown dearer by this many steps of easy driving.
constexpr float kWorseSteps = 4;
// It is timed afresh when its speed within these steps is out by this share.
constexpr int kTimedSteps = 3;
constexpr double kSpeedTolerance = 0.2;
constexpr std::size_t kMostDeadEnds = 64;

// The reachable node, clear of hazards, with the lowest score.
template <class Score>
std::optional<Vec2> best_place(CostMap& map, const Mobility& mobility, const Vec2& from_m, Score score) {
  const TightSpot start(map, mobility, from_m);
  GridSearch search(map, map.node_at(from_m));
  const std::vector<float>& costs = search.all_costs();
  std::optional<Vec2> best_m;
  double best = std::numeric_limits<double>::infinity();
  for (int node = 0; node < std::ssize(costs); ++node) {
    if (costs[node] == kForbidden || map.caution[node] > 5) continue;
    const double value = score(map.place_of(node), costs[node]) + 10 * map.caution[node];
    if (value >= best) continue;
    best = value;
    best_m = map.place_of(node);
  }
  return best_m;
}

}  // namespace

Planner::Planner(const Chart& chart, Method method, std::shared_ptr<const CostMap> true_map)
    : chart_(&chart), method_(method), true_map_(std::move(true_map)) {}

messages::Route Planner::plan(const FlatPose& from, const std::optional<Vec2>& goal_m) {
  turning_back_ = false;
  route_.goal_m = goal_m.value_or(from.place_m);
  if (!chart_->terrain().bounds().contains(from.place_m)) {
    return remember({.goal_m = route_.goal_m, .reason = "the rover is off the map"});
  }
  if (const std::optional<Vec2> chosen_m = goal_m ? goal_m : pick_goal(from))
    return remember(route_to(from, *chosen_m));
  return remember({.goal_m = from.place_m, .reason = reason_for(Obstruction::kStartWalledIn, chart_->mobility())});
}

CostMap Planner::true_map_round(const Vec2& place_m) const {
  const Box2 needed_m = core::box_around(place_m, kPickedGoal_m + 5).intersection(chart_->terrain().bounds());
  if (true_map_ && extent_of(true_map_->grid).contains(needed_m)) return *true_map_;
  return outing_map(chart_->terrain(), chart_->mobility(), place_m);
}

// A goal is picked on the true terrain, so that it can be reached; finding the way is still up to the chart.
std::optional<Vec2> Planner::pick_goal(const FlatPose& from) {
  const Mobility& mobility = chart_->mobility();
  CostMap map = true_map_round(from.place_m);
  true_map_.reset();
  const Vec2 heading = core::direction_of(from.heading_rad);
  // Far enough first, then easy to reach, and ahead rather than behind.
  auto goal_m = best_place(map, mobility, from.place_m, [&](const Vec2& place_m, double cost) {
    const Vec2 way_m = place_m - from.place_m;
    return 100 * std::max(0.0, kPickedGoal_m - way_m.norm()) + cost - 20 * heading.dot(way_m.normalized());
  });
  if (!goal_m || (*goal_m - from.place_m).norm() < 3 * mobility.half_length_m) return std::nullopt;
  if (!chart_->sensing()) leg_ = {*goal_m, *goal_m, mobility, std::move(map), method_ == Method::kArcs};
  return goal_m;
}

std::optional<Planner::Leg> Planner::make_leg(const Vec2& from_m, const Vec2& goal_m, bool wide,
                                              const Mobility& limits) {
  const double cell_m = wide ? 0.5 : limits.cell_m();
  const double distance_m = (goal_m - from_m).norm();
  if (distance_m <= kLongestWhole_m) {
    return Leg{goal_m, goal_m, limits,
               chart_->cost_map(box_of(from_m, goal_m, wide ? kWideDetour_m : kDetour_m), cell_m, limits)};
  }
  CostMap coarse = chart_->cost_map(box_of(from_m, goal_m, std::max(kWideDetour_m, distance_m / 4)),
                                    std::max(2.0, distance_m / kCoarseCellsAcross), limits);
  Way way(coarse, limits, from_m, goal_m);
  obstruction_ = way.obstruction();
  if (obstruction_ != Obstruction::kNone) return std::nullopt;
  const std::vector<Vec2> path_m = way.path_from(from_m);
  const Vec2 beyond_m =
      *std::ranges::find_if(path_m, [&](const Vec2& point_m) { return (point_m - from_m).norm() >= kLeg_m; });
  const Vec2 aim_m = from_m + kLeg_m * (beyond_m - from_m).normalized();
  CostMap map = chart_->cost_map(box_of(from_m, aim_m, wide ? kWideDetour_m : 2 * kDetour_m), cell_m, limits);
  const auto end_m =
      best_place(map, limits, from_m, [&](const Vec2& place_m, double) { return (place_m - aim_m).norm(); });
  obstruction_ = Obstruction::kNoneOnThisMap;
  if (!end_m || (*end_m - from_m).norm() < kDetour_m) return std::nullopt;
  return Leg{goal_m, *end_m, limits, std::move(map)};
}

void Planner::catch_up(const Vec2& place_m) {
  if (leg_->by_fan) notice(core::box_around(place_m, 1.5 * fan_reach_m(chart_->mobility())));
  chart_->refresh(leg_->map, std::exchange(stale_m_, {}), leg_->limits, leg_->by_fan);
}

// The map in hand is tried first, then a new one, then a wider one. What sensors say is a little unsure, so a rover
// that relies on them then tries again with its margins used up. Where a fan cannot get out, A* has the last word.
messages::Route Planner::route_to(const FlatPose& from, const Vec2& goal_m) {
  const Mobility& mobility = chart_->mobility();
  if (!chart_->terrain().bounds().contains(goal_m)) {
    return {.goal_m = goal_m, .reason = reason_for(Obstruction::kGoalOffMap, mobility)};
  }
  if (leg_ && leg_->goal_m == goal_m &&
      (leg_->end_m == goal_m || (leg_->end_m - from.place_m).norm() > kNextLegAhead_m)) {
    if (auto route = route_on_leg(from)) return *std::move(route);
  }
  std::vector tries{std::pair(mobility, method_)};
  if (chart_->sensing()) tries.emplace_back(mobility.daring(), method_);
  if (method_ == Method::kArcs) tries.emplace_back(tries.back().first, Method::kAStar);
  for (const auto& [limits, method] : tries) {
    for (const bool wide : {false, true}) {
      leg_ = make_leg(from.place_m, goal_m, wide, limits);
      if (leg_) leg_->by_fan = method == Method::kArcs;
      stale_m_ = {};
      if (auto route = leg_ ? route_on_leg(from) : std::nullopt) return *std::move(route);
      if (obstruction_ != Obstruction::kNoneOnThisMap) break;
      if (leg_ && extent_of(leg_->map.grid).contains(chart_->terrain().bounds())) break;
    }
  }
  leg_.reset();
  if (obstruction_ == Obstruction::kNone) obstruction_ = Obstruction::kStartWalledIn;
  return {.goal_m = goal_m, .reason = reason_for(obstruction_, mobility)};
}

std::optional<messages::Route> Planner::route_on_leg(const FlatPose& from) {
  catch_up(from.place_m);
  const Mobility& limits = leg_->limits;
  Way way(leg_->map, limits, from.place_m, leg_->end_m);
  obstruction_ = way.obstruction();
  if (obstruction_ != Obstruction::kNone) return std::nullopt;

  messages::Route route{.goal_m = leg_->goal_m, .reaches_goal = leg_->end_m == leg_->goal_m};
  route.points_m = leg_->by_fan
                       ? next_arc(way, from)
                       : search_arcs(way, limits, from, short_sighted() ? kHorizonSteps * limits.step_m() : HUGE_VAL);
  if (route.points_m.empty()) {
    // The way is too crooked for the rover, which a wider map may mend; no map gives a fan room to move.
    if (!leg_->by_fan) obstruction_ = Obstruction::kNoneOnThisMap;
    return std::nullopt;
  }
  route.speeds_m_s = time_along(route.points_m);
  if ((route.points_m.back() - leg_->end_m).norm() > limits.step_m()) {
    // The rest of the way is only to be shown.
    const std::vector<Vec2> rest_m = way.path_from(route.points_m.back());
    for (std::size_t i = 2 - (rest_m.size() - 1) % 2; i < rest_m.size(); i += 2) route.points_m.push_back(rest_m[i]);
    route.speeds_m_s.resize(route.points_m.size(), 0);
  }
  return route;
}

std::vector<Vec2> Planner::next_arc(Way& way, const FlatPose& from) {
  const Mobility& limits = leg_->limits;
  const Survey near = chart_->survey(core::box_around(from.place_m, 1.3 * fan_reach_m(limits)));
  std::optional<Arc> arc = choose_arc(way, find_obstacles(near), limits, from, curvature_per_m_, dead_ends_);
  if (!arc) return {};
  turning_back_ = arc->instruction == Instruction::kTurnBack;
  curvature_per_m_ = arc->curvature_per_m;
  if (turning_back_) dead_ends_.push_back(from);
  if (dead_ends_.size() > kMostDeadEnds) dead_ends_.erase(dead_ends_.begin());
  return std::move(arc->points_m);
}

messages::Route Planner::remember(messages::Route route) {
  cautions_.clear();
  for (std::size_t i = 0; i < route.speeds_m_s.size() && route.speeds_m_s[i] > 0; ++i) {
    cautions_.push_back(leg_->map.caution[leg_->map.node_at(route.points_m[i])]);
  }
  return route_ = std::move(route);
}

std::vector<double> Planner::time_along(std::span<const Vec2> points_m) {
  Mobility limits = leg_->limits;
  limits.cruise_m_s = timed_for_m_s_ = cruise_m_s_;
  return speeds_along(points_m, leg_->map, limits);
}

void Planner::adopt(const messages::Route& route) {
  const bool whole = route.reaches_goal && !chart_->sensing() && method_ == Method::kAStar;
  route_ = route;
  cautions_.assign(whole ? 0 : route.points_m.size(), kForbidden);
  leg_.reset();
}

bool Planner::has_worsened(int route_point) const {
  float dearer = 0;
  for (std::size_t i = route_point + 1; i < cautions_.size(); ++i) {
    // One that was forbidden already is in a tight spot, which the route was meant to squeeze through.
    if (cautions_[i] == kForbidden) continue;
    dearer += std::max(0.0F, leg_->map.caution[leg_->map.node_at(route_.points_m[i])] - cautions_[i]);
  }
  return dearer > kWorseSteps;
}

std::optional<messages::Route> Planner::review(const FlatPose& from, int route_point) {
  const int driven = static_cast<int>(cautions_.size());
  const int steps_left = driven - 1 - route_point;
  if (steps_left < 0) return std::nullopt;
  const auto replan = [&] { return remember(route_to(from, Vec2(route_.goal_m))); };
  if (!leg_) return replan();
  if (leg_->end_m != leg_->goal_m && (leg_->end_m - from.place_m).norm() <= kNextLegAhead_m) return replan();
  bool mistimed = timed_for_m_s_ != cruise_m_s_;
  if (!short_sighted() && !mistimed) return std::nullopt;

  catch_up(from.place_m);
  const int renewal_steps = !leg_->by_fan ? kRenewalSteps : turning_back_ ? 0 : kArcRenewalSteps;
  const bool running_out = driven < std::ssize(route_.points_m) && steps_left <= renewal_steps;
  if (running_out || has_worsened(route_point)) return replan();

  const std::vector<double> speeds_m_s = time_along(std::span(route_.points_m).first(driven).subspan(route_point));
  for (int step = 1; step <= std::min(kTimedSteps, steps_left); ++step) {
    mistimed = mistimed || std::abs(route_.speeds_m_s[route_point + step] / speeds_m_s[step] - 1) > kSpeedTolerance;
  }
  if (!mistimed) return std::nullopt;
  route_.points_m.erase(route_.points_m.begin(), route_.points_m.begin() + route_point);
  cautions_.erase(cautions_.begin(), cautions_.begin() + route_point);
  route_.speeds_m_s = speeds_m_s;
  route_.speeds_m_s.resize(route_.points_m.size(), 0);
  return route_;
}

}  // namespace hadley::autonomy
