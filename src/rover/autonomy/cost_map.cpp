#include "autonomy/cost_map.hpp"

#include <algorithm>
#include <numbers>

namespace hadley::autonomy {
namespace {

// About what roughness and stones add once ground is seen. With less, routes would seek out the unknown.
constexpr float kUnseenCost = 0.3F;
constexpr float kDarkCost = 1, kHiddenCost = 3;
// A metre costs 1, plus each of these times the square of how near that limit is.
constexpr double kSeverityWeight = 3, kJoltWeight = 3, kCrowdingWeight = 2;

float cost_of(Sight sight) {
  if (sight == Sight::kSeen) return 0;
  return sight == Sight::kHidden ? kHiddenCost : sight == Sight::kDark ? kDarkCost : kUnseenCost;
}

double ample_room_m(const Mobility& mobility) { return mobility.berth_m + 1.5 * mobility.half_width_m; }

class CostMapMaker {
 public:
  CostMapMaker(const Survey& survey, const Mobility& mobility)
      : survey_(survey),
        mobility_(mobility),
        map_{survey.grid(), std::vector<float>(survey.grid().size()), std::vector<float>(survey.grid().size(), 1),
             std::vector<Traversability>(survey.grid().size()), survey.ground.heights_m.front()} {
    std::ranges::transform(survey.ground.heights_m, map_.heights_m.begin(),
                           [&](double height_m) { return static_cast<float>(height_m - map_.datum_m); });
  }

  // Slope and roughness are judged over the wheelbase, as the rover feels them.
  void add_ground() {
    const Grid& grid = map_.grid;
    const int reach = std::max(1, static_cast<int>(std::lround(mobility_.half_length_m / grid.cell_m)));
    const double steepest = std::tan(mobility_.max_slope_rad) + 1e-9;
    // On a coarse grid a bend between nodes says nothing about the belly.
    const double highest_hump_m =
        0.6 * mobility_.clearance_m * std::max(1.0, core::square(grid.cell_m / mobility_.half_length_m));
    const double rough_speed_m_s = mobility_.rough_speed_m_s();
    for (int row = 0; row < grid.rows; ++row) {
      for (int column = 0; column < grid.columns; ++column) {
        const std::size_t node = grid.index(column, row);
        Traversability& footing = map_.footing[node];
        footing.barred = survey_.ground.validity[node] == terrain::Validity::kNoGo;
        if (std::min({column, row, grid.columns - 1 - column, grid.rows - 1 - row}) < reach || footing.barred) {
          footing.room_m = 0;
          continue;
        }
        const auto height = [&](int east, int north) { return map_.heights_m[grid.index(column + east, row + north)]; };
        const Vec2 before(height(-reach, 0), height(0, -reach));
        const Vec2 after(height(reach, 0), height(0, reach));
        footing.slope = static_cast<float>((after - before).norm() / (2 * reach * grid.cell_m));
        const double hump_m = ((after + before).array() / 2 - height(0, 0)).abs().maxCoeff();
        const double severity = std::max(footing.slope / steepest, hump_m / highest_hump_m);
        map_.unit_cost[node] +=
            static_cast<float>(kSeverityWeight * core::square(std::clamp(2 * severity - 1, 0.0, 2.0)));
        // Just past the limit it is only the centre that must not come here, so the wheels may.
        if (severity > 1)
          footing.room_m = static_cast<float>(0.8 * mobility_.half_width_m * std::max(0.0, 3 - 2 * severity));
        footing.barred = mobility_.strict && severity > 1;
        const Sight sight = survey_.sight[node];
        footing.speed_m_s =
            static_cast<float>(rough_speed_m_s / (sight == Sight::kSeen ? std::clamp(severity, 0.01, 2.0) : 2));
        map_.unit_cost[node] += cost_of(sight);
      }
    }
  }

  void add_stones() {
    // One rock may come as several stones, so a node takes the worst of them and not their sum.
    std::vector<float> jolts(map_.grid.size());
    for (const Stone& stone : survey_.stones) {
      if (stone.height_m > mobility_.max_rock_m) {
        add_obstacle(stone);
        continue;
      }
      const auto jolt = static_cast<float>(kJoltWeight * core::square(stone.height_m / mobility_.max_rock_m));
      // Any faster, and a wheel that meets it would be thrown higher than its own radius.
      const auto speed_m_s =
          static_cast<float>(mobility_.wheel_radius_m * std::sqrt(mobility_.gravity_m_s2 / stone.height_m));
      visit_disc(map_.grid, stone.centre_m, stone.radius_m + 1.2 * mobility_.half_width_m, [&](int node, double) {
        jolts[node] = std::max(jolts[node], jolt);
        map_.footing[node].speed_m_s = std::min(map_.footing[node].speed_m_s, speed_m_s);
      });
    }
    std::ranges::transform(map_.unit_cost, jolts, map_.unit_cost.begin(), std::plus());
  }

  CostMap finish() {
    spread_room();
    const double ample_m = ample_room_m(mobility_);
    for (std::size_t node = 0; node < map_.grid.size(); ++node) {
      const double crowding = std::max(0.0, (ample_m - map_.footing[node].room_m) / (ample_m - mobility_.berth_m));
      map_.unit_cost[node] =
          crowding > 1 ? kForbidden : map_.unit_cost[node] + static_cast<float>(kCrowdingWeight * crowding * crowding);
    }
    return std::move(map_);
  }

 private:
  // Exact wherever the rover could touch it; the sweeps are up to 8 % out.
  void add_obstacle(const Stone& stone) {
    const double reach_m = stone.radius_m + mobility_.berth_m + 1.5 * map_.grid.cell_m;
    visit_disc(map_.grid, stone.centre_m, reach_m, [&](int node, double distance_m) {
      float& room_m = map_.footing[node].room_m;
      room_m = std::min(room_m, static_cast<float>(distance_m - stone.radius_m));
      if (distance_m - stone.radius_m < mobility_.berth_m) map_.footing[node].by_rock = true;
      if (mobility_.strict && room_m <= 0) map_.footing[node].barred = true;
    });
  }

  // Two sweeps turn the room at the hazards into the distance from them.
  void spread_room() {
    const int columns = map_.grid.columns;
    const auto straight = static_cast<float>(map_.grid.cell_m);
    const float diagonal = std::numbers::sqrt2_v<float> * straight;
    const int first = columns + 1;
    const int last = static_cast<int>(map_.grid.size()) - 1 - first;
    const auto room_m = [&](int node) -> float& { return map_.footing[node].room_m; };
    for (const int way : {1, -1}) {
      for (int node = way > 0 ? first : last; node >= first && node <= last; node += way) {
        const int behind = node - way * columns;
        room_m(node) = std::min({room_m(node), room_m(behind) + straight, room_m(behind - 1) + diagonal,
                                 room_m(behind + 1) + diagonal, room_m(node - way) + straight});
      }
    }
  }

  const Survey& survey_;
  const Mobility& mobility_;
  CostMap map_;
};

}  // namespace

double CostMap::room_m(const Vec2& place_m) const {
  const Vec2 cells = (place_m - grid.origin_m) / grid.cell_m;
  if (cells.minCoeff() < 0 || cells.x() >= grid.columns - 1 || cells.y() >= grid.rows - 1) return 0;
  const int column = static_cast<int>(cells.x()), row = static_cast<int>(cells.y());
  const auto along = [&](int j) {
    const double west_m = footing[grid.index(column, j)].room_m, east_m = footing[grid.index(column + 1, j)].room_m;
    return west_m + (cells.x() - column) * (east_m - west_m);
  };
  return along(row) + (cells.y() - row) * (along(row + 1) - along(row));
}

// Three discs in a row cover the body.
double CostMap::body_room_m(const Mobility& mobility, const Vec2& place_m, const Vec2& heading, bool rocks_only) const {
  const double third_m = mobility.half_body_m / 3;
  const double radius_m =
      std::min(mobility.berth_m, std::sqrt(core::square(third_m) + core::square(mobility.half_width_m)));
  const Vec2 offset_m = 2 * third_m * heading;
  const auto room_at_m = [&](const Vec2& centre_m) {
    const int node = rocks_only ? node_at(centre_m) : -1;
    return node >= 0 && !footing[node].by_rock ? HUGE_VAL : room_m(centre_m);
  };
  return std::min({room_at_m(place_m - offset_m), room_at_m(place_m), room_at_m(place_m + offset_m)}) - radius_m;
}

void CostMap::paste(const CostMap& patch, const Box2& area_m) {
  const Box2 shared_m = area_m.intersection(area_of(grid)).intersection(area_of(patch.grid));
  if (shared_m.isEmpty()) return;
  const Grid part = grid_over(shared_m, grid.cell_m);
  const auto rise_m = static_cast<float>(patch.datum_m - datum_m);
  for (int row = 0; row < part.rows; ++row) {
    const int from = patch.node_at(part.node_m(0, row)), to = node_at(part.node_m(0, row));
    std::copy_n(&patch.unit_cost[from], part.columns, &unit_cost[to]);
    std::copy_n(&patch.footing[from], part.columns, &footing[to]);
    for (int i = 0; i < part.columns; ++i) heights_m[to + i] = patch.heights_m[from + i] + rise_m;
  }
}

double edge_effect_m(const Mobility& mobility) {
  return mobility.half_length_m + mobility.cell_m() + ample_room_m(mobility);
}

CostMap forbidden_map(const Grid& grid) {
  return {grid, std::vector<float>(grid.size()), std::vector(grid.size(), kForbidden),
          std::vector<Traversability>(grid.size(), {.room_m = 0, .barred = true})};
}

CostMap make_cost_map(const Survey& survey, const Mobility& mobility) {
  CostMapMaker maker(survey, mobility);
  maker.add_ground();
  maker.add_stones();
  return maker.finish();
}

}  // namespace hadley::autonomy
