#pragma once

#include <memory>
#include <optional>

#include "autonomy/homing.hpp"
#include "autonomy/planner.hpp"
#include "messages/simulation.hpp"

namespace hadley::autonomy {

// One rover's chart, and the two that plan on it. For one thread, off the tick.
class Navigator {
 public:
  Navigator(const terrain::Terrain& terrain, const Mobility& mobility, Method method, EnergyModel energy,
            const Vec2& base_m, const std::shared_ptr<const CostMap>& true_map = {});
  Navigator(const Navigator& other);
  Navigator& operator=(const Navigator&) = delete;

  void rely_on(Senses senses);
  void set_cruise(double speed_m_s) { planner_.set_cruise(speed_m_s); }
  void see(const Sighting& sighting) { notice(chart_.add(sighting)); }

  void adopt(const messages::Route& route) { planner_.adopt(route); }
  messages::Route answer(const messages::RouteRequest& request);
  std::optional<messages::Route> review(const FlatPose& from, int route_point);

  const Vec2& goal_m() const { return planner_.goal_m(); }
  const Chart& chart() const { return chart_; }
  Homing& homing() { return homing_; }
  messages::HazardMap hazard_map(const Vec2& rover_m) const;

 private:
  void notice(const Box2& area_m);
  messages::Route or_unblocked(messages::Route route, const FlatPose& from, const std::optional<Vec2>& goal_m);

  Chart chart_;
  Planner planner_;
  Homing homing_;
};

}  // namespace hadley::autonomy
