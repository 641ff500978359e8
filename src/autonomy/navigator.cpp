#include "autonomy/navigator.hpp"

#include <utility>

#include "autonomy/hazard_map.hpp"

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

void Navigator::rely_on_sensors(bool sensing) {
  if (sensing == chart_.sensing()) return;
  chart_.rely_on_sensors(sensing);
  planner_.forget_maps();
  homing_.forget_maps();
}

void Navigator::notice(const Box2& area_m) {
  planner_.notice(area_m);
  homing_.notice(area_m);
}

messages::Route Navigator::answer(const messages::RouteRequest& request) {
  if (request.blocked_m) notice(chart_.block(*request.blocked_m));
  return planner_.plan({request.from_m, request.heading_rad}, request.goal_m);
}

messages::HazardMap Navigator::hazard_map(const Vec2& rover_m) const {
  return hazard_map_of(chart_.survey(core::box_around(rover_m, sensor_reach_m(chart_.mobility()))), rover_m);
}

}  // namespace hadley::autonomy
