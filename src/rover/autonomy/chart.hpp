#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "autonomy/cost_map.hpp"
#include "autonomy/obstacles.hpp"
#include "autonomy/sensor_map.hpp"

namespace hadley::autonomy {

// A lidar sees all round, with or without cameras. Cameras alone see only ahead.
enum class Senses { kNone, kCameras, kLidar };

// All that one rover knows of the ground: the truth, or, while it relies on its sensors, the DEM and what they saw.
class Chart {
 public:
  Chart(const terrain::Terrain& terrain, const Mobility& mobility);

  const terrain::Terrain& terrain() const { return terrain_; }
  const Mobility& mobility() const { return mobility_; }
  Senses senses() const { return senses_; }
  bool sensing() const { return senses_ != Senses::kNone; }
  void rely_on(Senses senses) { senses_ = senses; }

  // These return the area in which maps made before are now out of date.
  Box2 add(const Sighting& sighting);
  // Something stopped the rover there.
  Box2 block(const Vec2& place_m);
  // Forgets all such places; empty if there were none.
  Box2 unblock();

  // At the sensors' cell.
  Survey survey(const Box2& area_m) const;
  std::vector<Obstacle> obstacles_near(const std::vector<Vec2>& places_m, double reach_m) const;
  // None if nothing has been seen.
  std::optional<std::vector<Obstacle>> seen_obstacles() const;

  // `limits` may differ from the rover's usual ones. A map coarser than 0.5 m has nothing from the sensors.
  CostMap cost_map(const Box2& area_m, double cell_m, const Mobility& limits) const;
  // Brings part of a map up to date. With `by_table`, holes that Bao says to bypass are hazards as well.
  void refresh(CostMap& map, const Box2& area_m, const Mobility& limits, bool by_table = false) const;

 private:
  double least_stone_m() const { return 0.4 * mobility_.max_rock_m; }
  std::vector<Obstacle> obstacles_in(const Box2& area_m) const;
  CostMap costs_of(Survey survey, const Mobility& limits) const;
  void patch(CostMap& map, const Box2& area_m, const Mobility& limits, bool by_table) const;

  const terrain::Terrain& terrain_;
  Mobility mobility_;
  Senses senses_ = Senses::kNone;
  SensorMap seen_;
  std::deque<Vec2> blocked_m_;
};

// How far from a sensor its points are mapped.
inline constexpr int kSensedCells = 88;
inline double sensor_reach_m(const Mobility& mobility) { return kSensedCells * mobility.sensed_cell_m(); }

// How far away a rover with no goal is given one.
inline constexpr double kPickedGoal_m = 115;

// The true terrain round a place, as far out as such a goal needs.
CostMap local_map(const terrain::Terrain& terrain, const Mobility& mobility, const Vec2& centre_m);

// A place within a few rover lengths of `wanted_m` where the rover stands clear of hazards; `wanted_m` itself
// if that is clear, or if none is.
Vec2 clear_place_near(const terrain::Terrain& terrain, const Mobility& mobility, const Vec2& wanted_m);

// A place near the map's centre from which the rover can drive over 100 m, or else as far as it can anywhere near.
// `central` is the local map of the centre.
Vec2 place_with_room(const terrain::Terrain& terrain, const Mobility& mobility, const CostMap& central);

}  // namespace hadley::autonomy
