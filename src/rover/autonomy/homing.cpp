#include "autonomy/homing.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "autonomy/way.hpp"

namespace hadley::autonomy {
namespace {

// The warning comes with this much more in the battery than the way home is expected to take, and stays until there is
// clearly more again.
constexpr double kReserve = 1.3, kAllClear = 1.5;
// The model counts for as much as this length of real driving.
constexpr double kTrustedModel_m = 10;
constexpr double kLeastMargin_m = 40;
constexpr double kMostNodes = 600'000;
constexpr double kSamePlace_m = 0.01;
constexpr std::size_t kMostTrackPoints = 2000;
// In nodes: how far along the last way home the rover joins it again.
constexpr std::ptrdiff_t kRejoinNodes = 60;

// The sensors are blind close to the rover, and unseen ground costs more. But ground that it has driven over is known,
// so the way home does not go round it. What the map forbids stays forbidden.
void trust_track(CostMap& map, const std::vector<Vec2>& track_m) {
  for (std::size_t i = 1; i < track_m.size(); ++i) {
    const Vec2 leg_m = track_m[i] - track_m[i - 1];
    const int steps = steps_along(leg_m, map.grid.cell_m);
    for (int step = 0; step <= steps; ++step) {
      const Vec2 place_m = track_m[i - 1] + leg_m * step / steps;
      if (!area_of(map.grid).contains(place_m)) continue;
      if (float& cost = map.unit_cost[map.node_at(place_m)]; cost != kForbidden) cost = 1;
    }
  }
}

// The direct line, if it is no dearer than `path`, whose steps are held to eight directions.
std::optional<GridPath> straightened(const GridPath& path, const CostMap& map) {
  const auto cost_of = [&](const std::vector<Vec2>& points_m) {
    double cost = 0;
    for (std::size_t i = 1; i < points_m.size(); ++i) {
      const auto step_m = static_cast<float>((points_m[i] - points_m[i - 1]).norm());
      cost += map.cost(map.node_at(points_m[i - 1]), map.node_at(points_m[i]), step_m);
    }
    return cost;
  };
  const Vec2 line_m = path.points_m.back() - path.points_m.front();
  const int steps = steps_along(line_m, map.grid.cell_m);
  GridPath direct;
  for (int step = 0; step < steps; ++step) direct.add(path.points_m.front() + line_m * step / steps, map);
  direct.add(path.points_m.back(), map);
  const double cost = cost_of(direct.points_m);
  if (std::isfinite(cost) && cost <= cost_of(path.points_m)) return direct;
  return std::nullopt;
}

std::vector<Vec2> corners_of(const std::vector<Vec2>& path_m) {
  std::vector<Vec2> corners_m;
  for (std::size_t i = 0; i < path_m.size(); ++i) {
    const bool end = i == 0 || i + 1 == path_m.size();
    if (end || !(path_m[i + 1] - path_m[i]).isApprox(path_m[i] - path_m[i - 1], 1e-6)) corners_m.push_back(path_m[i]);
  }
  return corners_m;
}

}  // namespace

Homing::Homing(const Chart& chart, EnergyModel energy, const Vec2& base_m, std::shared_ptr<const CostMap> true_map)
    : chart_(&chart), energy_(std::move(energy)), base_m_(base_m), true_map_(std::move(true_map)), visited_m_(base_m) {}

void Homing::log(const Vec3& place_m, double driving_wh, double battery_share) {
  const Vec3 step_m = place_m - place_m_.value_or(place_m);
  expected_wh_ += energy_.driving_wh(step_m.head<2>().norm(), step_m.z());
  travelled_m_ += step_m.norm();
  visited_m_.extend(place_m.head<2>());
  standing_ = step_m.norm() < kSamePlace_m;
  if ((track_m_.empty() || !standing_) && track_m_.size() < kMostTrackPoints) track_m_.emplace_back(place_m.head<2>());
  place_m_ = place_m;
  driven_wh_ = driving_wh;
  left_wh_ = battery_share * energy_.capacity_wh();
}

// With a turn about and a start from rest, and at a speed that allows for slip and bends.
double Homing::energy_wh(double driving_wh, double length_m) const {
  const Mobility& mobility = chart_->mobility();
  const double turning_m = 2 * core::kPi / mobility.most_curvature_per_m();
  // Softer soil, steering and levelling all add to each metre, uphill or down.
  const double unforeseen_wh_per_m = std::max(0.0, driven_wh_ - expected_wh_) / (travelled_m_ + kTrustedModel_m);
  return driving_wh + energy_.driving_wh(turning_m, 0) + unforeseen_wh_per_m * (length_m + turning_m) +
         energy_.idling_wh((length_m + turning_m) / (0.6 * mobility.cruise_m_s));
}

// The way that it came is always there to go back by.
bool Homing::battery_in_question() const {
  const double climbing_wh =
      energy_.driving_wh(travelled_m_, travelled_m_ * std::tan(chart_->mobility().max_slope_rad));
  return warning_ || left_wh_ < kAllClear * energy_wh(climbing_wh, travelled_m_);
}

GridPath Homing::path_home(const Vec2& from_m) {
  const Mobility& mobility = chart_->mobility();
  const Box2& bounds_m = chart_->terrain().bounds();
  const auto covers = [&](const CostMap& map) {
    return area_of(map.grid).contains(widened(visited_m_, kLeastMargin_m / 4).intersection(bounds_m));
  };
  const Box2 area_m = widened(visited_m_, std::max(kLeastMargin_m, visited_m_.diagonal().norm() / 4));
  if (map_ && covers(*map_)) {
    chart_->refresh(*map_, stale_m_, mobility);
  } else if (true_map_ && !chart_->sensing() && covers(*true_map_)) {
    map_ = *true_map_;
  } else if (area_m.volume() / core::square(mobility.cell_m()) <= kMostNodes) {
    map_ = chart_->cost_map(area_m, mobility.cell_m(), mobility);
  } else {
    map_.reset();
  }
  true_map_.reset();
  stale_m_ = {};
  if (!bounds_m.contains(from_m)) return {.obstruction = Obstruction::kStartOnHazard};
  if (!map_ && (from_m - base_m_).norm() > kLeastMargin_m) return far_path_home(from_m);

  std::optional<CostMap> near;
  if (!map_) near = chart_->cost_map(box_of(from_m, base_m_, kLeastMargin_m), mobility.cell_m(), mobility);
  CostMap& map = map_ ? *map_ : *near;
  if (chart_->sensing()) trust_track(map, track_m_);
  const GridPath path = find_path_on(map, mobility, from_m, base_m_);
  if (path.obstruction == Obstruction::kNoneOnThisMap) return far_path_home(from_m);
  return path.points_m.empty() ? path : straightened(path, map).value_or(path);
}

// The whole way is searched only each time the rover has driven a good share of it, so that the work keeps in step with
// the drive. In between, the last way is joined.
GridPath Homing::far_path_home(const Vec2& from_m) {
  const Mobility& mobility = chart_->mobility();
  std::optional<GridPath> path;
  if (far_path_ && travelled_m_ - searched_at_m_ < std::max(kLeastMargin_m, way_.length_m / 4)) {
    if (far_path_->points_m.empty()) return *far_path_;
    const std::vector<Vec2>& last_m = far_path_->points_m;
    const auto nearest = std::ranges::min_element(last_m, {}, [&](const Vec2& on_m) { return (on_m - from_m).norm(); });
    const std::ptrdiff_t join = std::min(nearest - last_m.begin() + kRejoinNodes, std::ssize(last_m) - 1);
    if ((last_m[join] - from_m).norm() < kWideDetour_m) {
      CostMap map = chart_->cost_map(box_of(from_m, last_m[join], kLeastMargin_m / 2), mobility.cell_m(), mobility);
      path = find_path_on(map, mobility, from_m, last_m[join]);
      path->points_m.insert(path->points_m.end(), last_m.begin() + join + 1, last_m.end());
      path->heights_m.insert(path->heights_m.end(), far_path_->heights_m.begin() + join + 1,
                             far_path_->heights_m.end());
    }
  }
  if (!path || path->obstruction != Obstruction::kNone) {
    path = find_long_path(*chart_, mobility, from_m, base_m_);
    path->forbidden = {};
    searched_at_m_ = travelled_m_;
  }
  far_path_ = std::make_shared<GridPath>(*path);
  return *std::move(path);
}

void Homing::find_way() {
  const Mobility& mobility = chart_->mobility();
  const Vec2 from_m = place_m_->head<2>();
  GridPath path = path_home(from_m);
  found_from_m_ = place_m_;
  way_ = {.points_m = corners_of(path.points_m), .reason = reason_for(path.obstruction, mobility)};
  if (path.points_m.empty()) {
    for (const Vec2& end_m : {from_m, base_m_}) {
      path.points_m.push_back(end_m);
      path.heights_m.push_back(chart_->terrain().source_heights({end_m, mobility.cell_m(), 1, 1}).heights_m.front());
    }
  }
  way_.length_m = length_of(path.points_m);
  // Over a wheelbase at a time, since the wheels share out any finer ups and downs.
  way_wh_ = 0;
  for (std::size_t i = 1, behind = 0; i < path.points_m.size(); ++i) {
    const double run_m = (path.points_m[i] - path.points_m[behind]).norm();
    if (run_m < 2 * mobility.half_length_m && i + 1 < path.points_m.size()) continue;
    way_wh_ += energy_.driving_wh(run_m, path.heights_m[i] - path.heights_m[behind]);
    behind = i;
  }
}

messages::SafeReturn Homing::safe_return() {
  const double far_m = kSamePlace_m + (standing_ ? 0 : way_.length_m / 50);
  if (!found_from_m_ || (*place_m_ - *found_from_m_).norm() > far_m) find_way();

  messages::SafeReturn result = way_;
  const Vec3 back_m = *found_from_m_ - *place_m_;
  if (!result.points_m.empty() && back_m.norm() > kSamePlace_m)
    result.points_m.insert(result.points_m.begin(), place_m_->head<2>());
  result.length_m += back_m.head<2>().norm();
  result.energy_wh = energy_wh(way_wh_ + energy_.driving_wh(back_m.head<2>().norm(), back_m.z()), result.length_m);
  result.battery_wh = left_wh_;
  warning_ = result.warning = result.battery_wh < (warning_ ? kAllClear : kReserve) * result.energy_wh;
  return result;
}

}  // namespace hadley::autonomy
