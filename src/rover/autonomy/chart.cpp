#include "autonomy/chart.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "autonomy/blind_spots.hpp"
#include "autonomy/way.hpp"

namespace hadley::autonomy {
namespace {

constexpr std::size_t kMostBlocked = 256;
constexpr double kCoarsestSensed_m = 0.5;
// Larger areas are surveyed in parts, so that memory stays small and the unseen is passed over.
constexpr int kCellsAcrossPart = 256;
constexpr int kObstacleMarginCells = 20;

std::vector<Box2> parts_of(const Box2& area_m, double side_m) {
  std::vector<Box2> parts_m;
  if (area_m.isEmpty()) return parts_m;
  const Eigen::Array2i counts = (area_m.sizes() / side_m).array().cast<int>() + 1;
  for (int north = 0; north < counts.y(); ++north) {
    for (int east = 0; east < counts.x(); ++east) {
      const Vec2 corner_m = area_m.min() + side_m * Vec2(east, north);
      parts_m.push_back(Box2(corner_m, corner_m + Vec2::Constant(side_m)).intersection(area_m));
    }
  }
  return parts_m;
}

constexpr double kRoom_m = 120;
constexpr int kMostRegions = 200;

// Of the nodes that are `untried` and not forbidden: the one at `centre_m`, unless it is a tight spot, or else a near
// and easy one.
std::optional<int> best_node(const CostMap& map, const Vec2& centre_m, const std::vector<bool>& untried) {
  constexpr float kTightSpot = 6;
  constexpr double kDetourPerCost_m = 100;
  const int centre = map.node_at(centre_m);
  if (centre >= 0 && untried[centre] && map.unit_cost[centre] < kTightSpot) return centre;
  std::optional<int> best;
  double least_m = HUGE_VAL;
  for (int node = 0; node < std::ssize(map.unit_cost); ++node) {
    if (!untried[node] || kDetourPerCost_m * map.unit_cost[node] >= least_m) continue;
    const double remoteness_m = (map.place_of(node) - centre_m).norm() + kDetourPerCost_m * map.unit_cost[node];
    if (remoteness_m < least_m) std::tie(best, least_m) = std::pair(node, remoteness_m);
  }
  return best;
}

CostMap map_round(const terrain::Terrain& terrain, const Mobility& mobility, const Vec2& centre_m, double reach_m,
                  double cell_m) {
  return Chart(terrain, mobility).cost_map(core::box_around(centre_m, reach_m), cell_m, mobility);
}

struct LargestRegion {
  Vec2 place_m = Vec2::Zero();
  double room_m = 0;

  // Tries the map's regions from the centre outwards, until one has room enough.
  void look_in(const CostMap& map) {
    std::vector<bool> untried(map.grid.size(), true);
    for (int region = 0; region < kMostRegions && room_m < kRoom_m; ++region) {
      const std::optional<int> start = best_node(map, Vec2::Zero(), untried);
      if (!start) return;
      const Vec2 start_m = map.place_of(*start);
      GridSearch search(map, *start);
      const std::vector<float>& costs = search.all_costs();
      double reach_m = 0;
      for (int node = 0; node < std::ssize(costs) && reach_m < kRoom_m; ++node) {
        if (costs[node] == kForbidden) continue;
        untried[node] = false;
        reach_m = std::max(reach_m, (map.place_of(node) - start_m).norm());
      }
      if (reach_m >= std::min(kRoom_m, 1.2 * room_m)) *this = {start_m, reach_m};
    }
  }
};

}  // namespace

Chart::Chart(const terrain::Terrain& terrain, const Mobility& mobility)
    : terrain_(terrain), mobility_(mobility), seen_(terrain, mobility.sensed_cell_m()) {}

Box2 Chart::add(const Sighting& sighting) {
  const Box2 in_view_m = sighting.outlook ? seen_.add(*sighting.outlook, mobility_) : Box2();
  return seen_.add(sighting).merged(in_view_m);
}

Box2 Chart::block(const Vec2& place_m) {
  if (blocked_m_.size() == kMostBlocked) blocked_m_.pop_front();
  blocked_m_.push_back(place_m);
  return core::box_around(place_m, edge_effect_m(mobility_));
}

Box2 Chart::unblock() {
  Box2 area_m;
  for (const Vec2& place_m : std::exchange(blocked_m_, {}))
    area_m.extend(core::box_around(place_m, edge_effect_m(mobility_)));
  return area_m;
}

Survey Chart::survey(const Box2& area_m) const {
  // Its corners are nodes of every grid that is thinned from it.
  const Grid grid = grid_over(area_of(grid_over(area_m, kCoarsestSensed_m)), mobility_.sensed_cell_m());
  return sensing() ? seen_.survey(grid, least_stone_m()) : true_survey(terrain_, grid, least_stone_m());
}

std::vector<Obstacle> Chart::obstacles_in(const Box2& area_m) const {
  std::vector<Obstacle> obstacles =
      find_obstacles(survey(widened(area_m, kObstacleMarginCells * mobility_.sensed_cell_m()))).list;
  // One on the line between two areas belongs to just one of them.
  std::erase_if(obstacles, [&](const Obstacle& obstacle) {
    const Vec2 place_m = obstacle.place_m.head<2>();
    return !area_m.contains(place_m) || (place_m.array() == area_m.max().array()).any();
  });
  return obstacles;
}

std::vector<Obstacle> Chart::obstacles_near(const std::vector<Vec2>& places_m, double reach_m) const {
  const double side_m = 2 * reach_m;
  std::map<std::pair<double, double>, std::vector<Vec2>> places_by_square;
  for (const Vec2& place_m : places_m) {
    const Vec2 first = ((place_m.array() - reach_m) / side_m).floor();
    for (const double east : {0, 1}) {
      for (const double north : {0, 1}) places_by_square[{first.x() + east, first.y() + north}].push_back(place_m);
    }
  }
  std::vector<Obstacle> obstacles;
  for (const auto& [square, near_m] : places_by_square) {
    const Vec2 corner_m = side_m * Vec2(square.first, square.second);
    for (const Obstacle& obstacle : obstacles_in({corner_m, corner_m + Vec2::Constant(side_m)})) {
      const auto within = [&](const Vec2& place_m) { return (obstacle.place_m.head<2>() - place_m).norm() <= reach_m; };
      if (std::ranges::any_of(near_m, within)) obstacles.push_back(obstacle);
    }
  }
  return obstacles;
}

std::optional<std::vector<Obstacle>> Chart::seen_obstacles() const {
  const std::vector<Box2> squares_m = seen_.seen_squares();
  if (squares_m.empty()) return std::nullopt;
  std::vector<Obstacle> obstacles;
  for (const Box2& square_m : squares_m) std::ranges::copy(obstacles_in(square_m), std::back_inserter(obstacles));
  return obstacles;
}

CostMap Chart::costs_of(Survey survey, const Mobility& limits) const {
  for (const Vec2& place_m : blocked_m_) survey.stones.push_back({place_m, 0.5 * limits.half_width_m, HUGE_VAL});
  CostMap map = make_cost_map(survey, limits);
  if (senses_ == Senses::kCameras) add_blind_spots(survey, map);
  return map;
}

CostMap Chart::cost_map(const Box2& area_m, double cell_m, const Mobility& limits) const {
  // A little past the terrain's edge, so that the edge itself is on the map.
  const Grid grid = grid_over(area_m.intersection(widened(terrain_.bounds(), limits.half_length_m + cell_m)), cell_m);
  if (!sensing()) return costs_of(true_survey(terrain_, grid, least_stone_m()), limits);
  CostMap map = costs_of(prior_survey(terrain_, grid), limits);
  refresh(map, area_of(grid), limits);
  return map;
}

void Chart::refresh(CostMap& map, const Box2& area_m, const Mobility& limits, bool by_table) const {
  if (map.grid.cell_m > kCoarsestSensed_m) return;
  const std::vector<Box2> seen_m = seen_.seen_squares();
  const double side_m = kCellsAcrossPart * mobility_.sensed_cell_m();
  const std::vector<Box2> parts_m = parts_of(area_m.intersection(area_of(map.grid)), side_m);
  for (const Box2& part_m : parts_m) {
    const auto touches = [&](const Box2& square_m) { return square_m.intersects(part_m); };
    if (!sensing() || parts_m.size() == 1 || std::ranges::any_of(seen_m, touches)) patch(map, part_m, limits, by_table);
  }
}

void Chart::patch(CostMap& map, const Box2& area_m, const Mobility& limits, bool by_table) const {
  Survey fine = survey(widened(area_m, edge_effect_m(limits)));
  if (by_table) {
    for (const Obstacle& obstacle : find_obstacles(fine).list) {
      if (obstacle.type != ObstacleType::kHole || obstacle.verdict != Verdict::kBypass) continue;
      fine.stones.push_back({obstacle.place_m.head<2>(), std::sqrt(obstacle.area_m2 / core::kPi), HUGE_VAL});
    }
  }
  const auto stride = static_cast<int>(std::lround(map.grid.cell_m / fine.grid().cell_m));
  map.paste(costs_of(fine.thinned(stride), limits), area_m);
}

CostMap local_map(const terrain::Terrain& terrain, const Mobility& mobility, const Vec2& centre_m) {
  return map_round(terrain, mobility, centre_m, kPickedGoal_m + 25, mobility.cell_m());
}

Vec2 clear_place_near(const terrain::Terrain& terrain, const Mobility& mobility, const Vec2& wanted_m) {
  const CostMap map = map_round(terrain, mobility, wanted_m, 5 + 8 * mobility.half_length_m, mobility.cell_m());
  const std::optional<int> node = best_node(map, wanted_m, std::vector(map.grid.size(), true));
  return !node || *node == map.node_at(wanted_m) ? wanted_m : map.place_of(*node);
}

Vec2 place_with_room(const terrain::Terrain& terrain, const Mobility& mobility, const CostMap& central) {
  LargestRegion best;
  best.look_in(central);
  Box2 searched_m = area_of(central.grid);
  for (const auto& [reach_m, cell_m] : {std::pair(500.0, 1.0), {3000, 10}}) {
    if (best.room_m >= kRoom_m || searched_m.contains(terrain.bounds())) break;
    best.look_in(map_round(terrain, mobility, Vec2::Zero(), reach_m, cell_m));
    searched_m = core::box_around(Vec2::Zero(), reach_m);
  }
  return best.place_m;
}

}  // namespace hadley::autonomy
