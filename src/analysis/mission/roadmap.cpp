#include "mission/roadmap.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "autonomy/energy_model.hpp"
#include "autonomy/grid_path.hpp"
#include "core/error.hpp"
#include "core/progress.hpp"
#include "drive/driver.hpp"

namespace hadley::mission {
namespace {

constexpr double kUsualLatticeNodes = 1000, kMostLatticeNodes = 100'000;
constexpr double kMapNodes = 1e6;
constexpr double kLeastLatticeCell_m = 4;
// In cells of the lattice, which so joins each node to eight.
constexpr double kLongestEdge = 1.5;
// Of a metre, on ground that a rover would choose to stop on.
constexpr float kMostRestingCost = 4;

std::optional<Vec2> nearest_clear(const autonomy::CostMap& map, const Vec2& place_m, double reach_m,
                                  float most_cost = kMostRestingCost) {
  const int own = map.node_at(place_m);
  if (own >= 0 && map.unit_cost[own] < most_cost) return place_m;
  std::optional<Vec2> nearest_m;
  autonomy::visit_disc(map.grid, place_m, reach_m, [&](int node, double distance_m) {
    if (map.unit_cost[node] >= most_cost || distance_m > reach_m) return;
    nearest_m = map.place_of(node);
    reach_m = distance_m;
  });
  return nearest_m;
}

// Failing that, wherever the rover may stand at all.
Vec2 best_stand(const autonomy::CostMap& map, const Vec2& place_m, double reach_m) {
  if (const auto clear_m = nearest_clear(map, place_m, reach_m)) return *clear_m;
  return nearest_clear(map, place_m, reach_m, autonomy::kForbidden).value_or(place_m);
}

// With its ends, and points no further apart than `step_m`.
std::vector<Vec2> line_between(const Vec2& from_m, const Vec2& to_m, double step_m) {
  const int steps = std::max(1, static_cast<int>(std::ceil((to_m - from_m).norm() / step_m)));
  std::vector<Vec2> points_m;
  for (int step = 0; step <= steps; ++step) points_m.emplace_back(from_m + (to_m - from_m) * step / steps);
  return points_m;
}

class RoadmapMaker {
 public:
  RoadmapMaker(const drive::Plan& plan, Roadmap& roadmap, const autonomy::Chart& chart, const Box2& area_m)
      : rover_(*plan.vehicles.front().rover),
        mobility_(chart.mobility()),
        roadmap_(roadmap),
        area_m_(area_m),
        map_(chart.cost_map(area_m, std::max(mobility_.cell_m(), std::sqrt(area_m.volume() / kMapNodes)), mobility_)),
        soils_(plan.terrain->soils(map_.grid)) {
    for (const soil::Soil& soil : plan.soils) models_.emplace_back(rover_, soil, plan.world.gravity_m_s2);
  }

  // Or gives one that is already within `apart_m`.
  int add_node(const Vec2& place_m, double apart_m) {
    if (const std::vector<int> near = nodes_near(place_m, apart_m); !near.empty()) return near.front();
    const double reach_m = std::max(map_.grid.cell_m, mobility_.half_length_m);
    const auto rise_m = [&](const Vec2& way) {
      return height_m(place_m + reach_m * way) - height_m(place_m - reach_m * way);
    };
    roadmap_.normals.push_back(Vec3(-rise_m(Vec2::UnitX()), -rise_m(Vec2::UnitY()), 2 * reach_m).normalized());
    roadmap_.places_m.push_back(place_m);
    const int node = static_cast<int>(roadmap_.places_m.size()) - 1;
    nodes_by_square_[square_of(place_m)].push_back(node);
    return node;
  }

  // Each gives way to a hazard, or is left out.
  void add_nodes_near(std::span<const Vec2> places_m) {
    for (const Vec2& place_m : places_m) {
      if (const auto clear_m = nearest_clear(map_, place_m, roadmap_.cell_m / 4))
        add_node(*clear_m, roadmap_.cell_m / 3);
    }
  }

  void add_lattice() {
    const terrain::Grid lattice = autonomy::grid_over(area_m_, roadmap_.cell_m);
    std::vector<Vec2> places_m;
    terrain::for_nodes_in(lattice, area_m_, [&](const Vec2& node_m, std::size_t) { places_m.push_back(node_m); });
    add_nodes_near(places_m);
  }

  void join_neighbours() {
    core::Progress progress("Mapping", static_cast<double>(roadmap_.places_m.size()));
    for (int node = 0; node < std::ssize(roadmap_.places_m); ++node, progress.advance()) join_to_later(node);
  }

  // For a way that perhaps only the rover's own cells show.
  void add_chain(int from, int to, std::span<const Vec2> path_m) {
    const auto points = static_cast<std::size_t>(std::max(4.0, roadmap_.cell_m / mobility_.cell_m()));
    for (; path_m.size() > points + points / 2; path_m = path_m.subspan(points - 1)) {
      const int next = add_node(path_m[points - 1], drive::kGoalRadius_m);
      add_edges(std::exchange(from, next), next, path_m.first(points), true);
    }
    add_edges(from, to, path_m, true);
  }

 private:
  using Square = std::pair<int, int>;

  Square square_of(const Vec2& place_m) const {
    const Vec2 squares = (place_m / (kLongestEdge * roadmap_.cell_m)).array().floor();
    return {static_cast<int>(squares.x()), static_cast<int>(squares.y())};
  }
  std::vector<int> nodes_near(const Vec2& place_m, double reach_m) {
    std::vector<int> nodes;
    const auto [column, row] = square_of(place_m);
    for (int square = 0; square < 9; ++square) {
      for (const int node : nodes_by_square_[{column + square % 3 - 1, row + square / 3 - 1}]) {
        if ((roadmap_.places_m[node] - place_m).norm() <= reach_m) nodes.push_back(node);
      }
    }
    return nodes;
  }
  int map_node(const Vec2& place_m) const {
    const Box2 mapped_m = terrain::area_of(map_.grid);
    return map_.node_at(place_m.cwiseMax(mapped_m.min()).cwiseMin(mapped_m.max()));
  }
  // The nearest node's, carried on along its slope.
  double height_m(const Vec2& place_m) const {
    const int node = map_node(place_m), columns = map_.grid.columns;
    const auto at = [&](int other) {
      return map_.heights_m[std::clamp<std::ptrdiff_t>(other, 0, std::ssize(map_.heights_m) - 1)];
    };
    const Vec2 gradient =
        Vec2(at(node + 1) - at(node - 1), at(node + columns) - at(node - columns)) / (2 * map_.grid.cell_m);
    return at(node) + gradient.dot(place_m - map_.place_of(node));
  }

  void join_to_later(int node) {
    const Vec2 from_m = roadmap_.places_m[node];
    const auto forbidden = [&](const Vec2& place_m) {
      return map_.unit_cost[map_node(place_m)] == autonomy::kForbidden;
    };
    std::vector<int> blocked;
    for (const int other : nodes_near(from_m, kLongestEdge * roadmap_.cell_m)) {
      if (other <= node) continue;
      const std::vector<Vec2> line_m = line_between(from_m, roadmap_.places_m[other], map_.grid.cell_m / 2);
      std::ranges::any_of(line_m, forbidden) ? blocked.push_back(other) : add_edges(node, other, line_m);
    }
    if (!blocked.empty()) join_round_hazards(node, blocked);
  }

  void join_round_hazards(int node, const std::vector<int>& others) {
    const Vec2 from_m = roadmap_.places_m[node];
    Box2 window_m(from_m);
    for (const int other : others) window_m.extend(roadmap_.places_m[other]);
    window_m = terrain::widened(window_m, roadmap_.cell_m / 3);
    autonomy::CostMap window = autonomy::forbidden_map(
        autonomy::grid_over(terrain::widened(window_m, 2 * map_.grid.cell_m), map_.grid.cell_m));
    window.datum_m = map_.datum_m;
    window.paste(map_, window_m);
    autonomy::GridSearch search(window, window.node_at(from_m));
    for (const int other : others) {
      std::vector<Vec2> path_m;
      for (const int step : search.way_from(window.node_at(roadmap_.places_m[other])))
        path_m.push_back(window.place_of(step));
      if (path_m.size() > 1) add_edges(other, node, path_m);
    }
  }

  // A few cells or a wheelbase at a time, since the wheels share out finer ups and downs, and cut the grid's corners.
  void add_edges(int from, int to, std::span<const Vec2> path_m, bool checked = false) {
    Edge out{from, to}, back{to, from};
    for (std::size_t i = 1, behind = 0; i < path_m.size(); ++i) {
      const double run_m = (path_m[i] - path_m[behind]).norm();
      if (run_m < 2 * std::max(mobility_.half_length_m, map_.grid.cell_m) && i + 1 < path_m.size()) continue;
      const double rise_m = height_m(path_m[i]) - height_m(path_m[behind]);
      drive_on(out, map_node(path_m[i]), run_m, rise_m);
      drive_on(back, map_node(path_m[i]), run_m, -rise_m);
      behind = i;
    }
    roadmap_.edges.insert(roadmap_.edges.end(), {out, back});
    roadmap_.checked.push_back(checked || map_.grid.cell_m <= mobility_.cell_m());
  }

  void drive_on(Edge& edge, int map_node, double run_m, double rise_m) const {
    const autonomy::EnergyModel& model = models_[soils_[map_node]];
    const vehicle::Motors& motors = rover_.file.motors;
    const double length_m = std::hypot(run_m, rise_m), motors_wh = model.driving_wh(run_m, rise_m);
    const double rims_m_s = std::min<double>(mobility_.cruise_m_s, map_.footing[map_node].speed_m_s);
    const double most_w = static_cast<double>(rover_.wheels.size()) * motors.power_w / motors.efficiency;
    edge.length_m += length_m;
    edge.motors_wh += motors_wh;
    edge.duration_s += std::max(model.rolled_m(run_m, rise_m) / rims_m_s, 3600 * motors_wh / most_w);
  }

  const vehicle::Rover& rover_;
  const autonomy::Mobility& mobility_;
  Roadmap& roadmap_;
  const Box2 area_m_;
  const autonomy::CostMap map_;
  const std::vector<std::uint8_t> soils_;
  std::vector<autonomy::EnergyModel> models_;
  std::map<Square, std::vector<int>> nodes_by_square_;
};

double lattice_cell_m(const Box2& area_m, const scenario::MissionSettings& settings) {
  const double finest_m = std::sqrt(area_m.volume() / kMostLatticeNodes);
  if (settings.cell_m && *settings.cell_m < finest_m) {
    throw core::InputError(
        "mission.cell_m makes over {:.0f} places to wait at; choose {:.2g} m or more, or less reach_m",
        kMostLatticeNodes, 1.05 * finest_m);
  }
  return settings.cell_m.value_or(std::max(kLeastLatticeCell_m, std::sqrt(area_m.volume() / kUsualLatticeNodes)));
}

// Tells whether the pair is open. A closed one takes for ever.
bool check_pair(const autonomy::Chart& chart, Roadmap& roadmap, std::size_t pair) {
  constexpr double kMostDetour = 1.3;
  Edge &out = roadmap.edges[2 * pair], &back = roadmap.edges[2 * pair + 1];
  if (roadmap.checked[pair]) return std::isfinite(out.duration_s);
  roadmap.checked[pair] = true;
  const autonomy::Mobility& mobility = chart.mobility();
  const Vec2 &from_m = roadmap.places_m[out.from], &to_m = roadmap.places_m[out.to];
  const double reach_m = station_reach_m(mobility);
  const double margin_m =
      std::max(reach_m, std::min(autonomy::kDetour_m, roadmap.cell_m / 3)) + autonomy::edge_effect_m(mobility);
  autonomy::CostMap map = chart.cost_map(autonomy::box_of(from_m, to_m, margin_m), mobility.cell_m(), mobility);
  const auto clear_m = [&](const Vec2& place_m) { return best_stand(map, place_m, reach_m); };
  const std::vector<Vec2> path_m = autonomy::find_path_on(map, mobility, clear_m(from_m), clear_m(to_m)).points_m;
  if (!path_m.empty() && autonomy::length_of(path_m) <= kMostDetour * out.length_m + reach_m) return true;
  out.duration_s = back.duration_s = HUGE_VAL;
  return false;
}

class NoPower final : public Forecast {
  PowerFlow standing(int /*node*/, int /*edge*/, int /*step*/) override { return {}; }
  PowerFlow driving(int /*edge*/, int /*step*/) override { return {}; }
};

// In one endless step, so that it never waits.
Solution search_ground(const Roadmap& roadmap) {
  constexpr double kEndless_s = 1e12;
  Problem problem{static_cast<int>(roadmap.places_m.size()), roadmap.edges};
  for (const Station& station : roadmap.stations) problem.stations.push_back({station.node});
  problem.step_s = 2 * (problem.deadline_s = kEndless_s);
  NoPower no_power;
  return search(problem, no_power);
}

}  // namespace

std::string name_of_station(std::size_t index, const Vec2& place_m) {
  return fmt::format("station {} at [{:.0f}, {:.0f}]", index + 1, place_m.x(), place_m.y());
}

Vec2 beside_hazards(const autonomy::Chart& chart, const Vec2& place_m, double reach_m) {
  const autonomy::Mobility& mobility = chart.mobility();
  const Box2 area_m = core::box_around(place_m, reach_m + autonomy::edge_effect_m(mobility));
  return best_stand(chart.cost_map(area_m, mobility.cell_m(), mobility), place_m, reach_m);
}

Roadmap make_roadmap(const drive::Plan& plan, const autonomy::Chart& chart, const scenario::MissionSettings& settings) {
  const drive::VehiclePlan& vehicle = plan.vehicles.front();
  const std::vector<autonomy::Waypoint> stations = vehicle.itinerary();

  // The autopilot's own path to each station shows that there is one, and how far round it goes.
  std::vector<std::vector<Vec2>> paths_m;
  Vec2 here_m = vehicle.settings.rover.start_m;
  Box2 area_m(here_m);
  for (const autonomy::Waypoint& station : stations) {
    const Vec2 to_m = beside_hazards(chart, station.place_m, station_reach_m(chart.mobility()));
    const autonomy::GridPath path = autonomy::find_long_path(chart, chart.mobility(), here_m, to_m);
    if (path.points_m.empty()) {
      return {.reason = fmt::format("there is no route to {}: {}", name_of_station(paths_m.size(), station.place_m),
                                    autonomy::reason_for(path.obstruction, chart.mobility()))};
    }
    for (const Vec2& point_m : paths_m.emplace_back(path.points_m)) area_m.extend(point_m);
    here_m = to_m;
  }
  area_m = terrain::widened(area_m, settings.reach_m).intersection(plan.terrain->bounds());

  Roadmap roadmap{.cell_m = lattice_cell_m(area_m, settings)};
  RoadmapMaker maker(plan, roadmap, chart, area_m);
  maker.add_node(vehicle.settings.rover.start_m, 0);
  for (const auto& [place_m, dwell_s, departure_s, name] : stations)
    roadmap.stations.push_back({maker.add_node(place_m, drive::kGoalRadius_m), dwell_s, departure_s});
  for (std::size_t index = 0; index < stations.size(); ++index) {
    const int from = index == 0 ? 0 : roadmap.stations[index - 1].node, to = roadmap.stations[index].node;
    maker.add_nodes_near(line_between(roadmap.places_m[from], roadmap.places_m[to], roadmap.cell_m));
    if (from != to) maker.add_chain(from, to, paths_m[index]);
  }
  maker.add_lattice();
  maker.join_neighbours();
  return roadmap;
}

std::vector<int> edges_of(const std::vector<Move>& moves) {
  std::vector<int> edges;
  for (const Move& move : moves) {
    if (move.edge != kNoEdge) edges.push_back(move.edge);
  }
  return edges;
}

std::vector<int> quickest_way(const Roadmap& roadmap) {
  return edges_of(search_ground(roadmap).moves.value_or(std::vector<Move>()));
}

bool confirm_edges(const autonomy::Chart& chart, Roadmap& roadmap, const std::vector<int>& edges) {
  constexpr double kRoundCells = 2;
  std::vector<Vec2> doubtful_m;
  for (const int edge : edges) {
    if (!check_pair(chart, roadmap, edge / 2)) doubtful_m.push_back(roadmap.places_m[roadmap.edges[edge].to]);
  }
  for (int edge = 0; edge < std::ssize(roadmap.edges); ++edge) {
    const auto is_near = [&](const Vec2& place_m) {
      return (roadmap.places_m[roadmap.edges[edge].to] - place_m).norm() <= kRoundCells * roadmap.cell_m;
    };
    if (std::ranges::any_of(doubtful_m, is_near)) check_pair(chart, roadmap, edge / 2);
  }
  return doubtful_m.empty();
}

}  // namespace hadley::mission
