#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "autonomy/chart.hpp"
#include "autonomy/energy_model.hpp"
#include "autonomy/grid_path.hpp"
#include "messages/navigation.hpp"

namespace hadley::autonomy {

// Keeps the way back to where a rover started, and watches that its battery can make it.
class Homing {
 public:
  // `true_map` is as for a Planner.
  Homing(const Chart& chart, EnergyModel energy, const Vec2& base_m, std::shared_ptr<const CostMap> true_map = {});

  // About once a second. What the rover has really drawn for driving corrects the model.
  void log(const Vec3& place_m, double driving_wh, double battery_share);
  // False while the battery would do for a far longer and steeper way than there can be; cheap.
  bool battery_in_question() const;
  // From the place last logged.
  messages::SafeReturn safe_return();

  void notice(const Box2& area_m) { stale_m_.extend(area_m); }
  // For a copy, which goes with a copy of the chart.
  void use(const Chart& chart) { chart_ = &chart; }
  void forget_maps() {
    map_.reset();
    far_path_.reset();
    found_from_m_.reset();
  }

 private:
  GridPath path_home(const Vec2& from_m);
  GridPath far_path_home(const Vec2& from_m);
  void find_way();
  double energy_wh(double driving_wh, double length_m) const;

  const Chart* chart_;
  EnergyModel energy_;
  Vec2 base_m_;
  std::shared_ptr<const CostMap> true_map_;

  std::optional<Vec3> place_m_;
  Box2 visited_m_;
  std::vector<Vec2> track_m_;  // the first places that were logged
  double left_wh_ = energy_.capacity_wh(), driven_wh_ = 0, expected_wh_ = 0, travelled_m_ = 0;

  std::optional<CostMap> map_;
  Box2 stale_m_;
  // Once the rover has gone further than one map holds: the way, and the distance driven when it was last found whole.
  std::shared_ptr<const GridPath> far_path_;
  double searched_at_m_ = 0;
  bool standing_ = false;
  // The way is found again only when the rover has moved on from here.
  std::optional<Vec3> found_from_m_;
  messages::SafeReturn way_;
  double way_wh_ = 0;
  bool warning_ = false;
};

}  // namespace hadley::autonomy
