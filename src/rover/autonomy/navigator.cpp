#include "autonomy/navigator.hpp"

#include <utility>

#include "autonomy/obstacles.hpp"

namespace hadley::autonomy {

Navigator::Navigator(const terrain::Terrain& terrain, const Mobility& mobility, Method method, EnergyModel energy,
                     const Vec2& base_m, const std::shared_ptr<const CostMap>& true_map)
    : chart_(terrain, mobility),
      planner_(chart_, method, true_map),
      homing_(chart_, std::move(energy), base_m, true_map) {}

Navigator::Navigator(const Navigator& other) : chart_(other.chart_), planner_(other.planner_), homing_(other.homing_) {
  planner_.use(chart_);
  homing_.use(chart_);
}

void Navigator::rely_on(Senses senses) {
  if (senses == chart_.senses()) return;
  chart_.rely_on(senses);
  planner_.forget_maps();
  homing_.forget_maps();
}

void Navigator::notice(const Box2& area_m) {
  planner_.notice(area_m);
  homing_.notice(area_m);
}

messages::Route Navigator::answer(const messages::RouteRequest& request) {
  if (request.blocked_m) {
    notice(chart_.block(*request.blocked_m));
  } else if (request.goal_m) {
    planner_.note_lost(request.from_m, *request.goal_m);
  }
  const FlatPose from{request.from_m, request.heading_rad};
  return or_unblocked(planner_.plan(from, request.goal_m), from, request.goal_m);
}

std::optional<messages::Route> Navigator::review(const FlatPose& from, int route_point) {
  std::optional<messages::Route> route = planner_.review(from, route_point);
  return route ? or_unblocked(*std::move(route), from, Vec2(goal_m())) : route;
}

// Where the rover was stopped once, it may pass the next time. That is worth trying if there is no other way.
messages::Route Navigator::or_unblocked(messages::Route route, const FlatPose& from,
                                        const std::optional<Vec2>& goal_m) {
  const Box2 area_m = route.points_m.empty() ? chart_.unblock() : Box2();
  if (area_m.isEmpty()) return route;
  notice(area_m);
  return planner_.plan(from, goal_m);
}

messages::HazardMap Navigator::hazard_map(const Vec2& rover_m) const {
  return hazard_map_of(chart_.survey(core::box_around(rover_m, sensor_reach_m(chart_.mobility()))), rover_m);
}

}  // namespace hadley::autonomy
