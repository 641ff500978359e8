#include "autonomy/homing.hpp"

#include <algorithm>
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

std::vector<Vec2> corners_of(const std::vector<Vec2>& path_m) {
  std::vector<Vec2> corners_m;
  for (std::size_t i = 0; i < path_m.size(); ++i) {
    const bool end = i == 0 || i + 1 == path_m.size();
    if (end || !(path_m[i + 1] - path_m[i]).isApprox(path_m[i] - path_m[i - 1])) corners_m.push_back(path_m[i]);
  }
  return corners_m;
}

}  // namespace

Homing::Homing(const Chart& chart, EnergyModel energy, const Vec2& base_m, std::shared_ptr<const CostMap> true_map)
    : chart_(&chart), energy_(std::move(energy)), base_m_(base_m), true_map_(std::move(true_map)), visited_m_(base_m) {}

void Homing::log(double time_s, const Vec3& place_m, double used_wh) {
  const Vec3 step_m = place_m - place_m_.value_or(place_m);
  expected_wh_ += energy_.driving_wh(step_m.head<2>().norm(), step_m.z());
  travelled_m_ += step_m.norm();
  visited_m_.extend(place_m.head<2>());
  place_m_ = place_m;
  time_s_ = time_s;
  used_wh_ = used_wh;
}

// With a turn about and a start from rest, and at a speed that allows for slip and bends.
double Homing::energy_wh(double driving_wh, double length_m) const {
  const Mobility& mobility = chart_->mobility();
  const double turning_m = 2 * core::kPi / mobility.most_curvature_per_m();
  // Softer soil, steering and levelling all add to each metre, uphill or down.
  const double unforeseen_wh_per_m =
      std::max(0.0, used_wh_ - energy_.idling_wh(time_s_) - expected_wh_) / (travelled_m_ + kTrustedModel_m);
  return driving_wh + energy_.driving_wh(turning_m, 0) + unforeseen_wh_per_m * (length_m + turning_m) +
         energy_.idling_wh((length_m + turning_m) / (0.6 * mobility.cruise_m_s));
}

// The way that it came is always there to go back by.
bool Homing::battery_in_question() const {
  const double climbing_wh =
      energy_.driving_wh(travelled_m_, travelled_m_ * std::tan(chart_->mobility().max_slope_rad));
  return warning_ || energy_.capacity_wh() - used_wh_ < kAllClear * energy_wh(climbing_wh, travelled_m_);
}

void Homing::find_way() {
  const Mobility& mobility = chart_->mobility();
  const Vec2 from_m = place_m_->head<2>();
  const auto covers = [&](const CostMap& map) {
    return extent_of(map.grid).contains(grown(visited_m_, kLeastMargin_m / 4).intersection(chart_->terrain().bounds()));
  };
  if (map_ && covers(*map_)) {
    chart_->refresh(*map_, stale_m_, mobility);
  } else if (true_map_ && !chart_->sensing() && covers(*true_map_)) {
    map_ = *true_map_;
  } else {
    const Box2 area_m = grown(visited_m_, std::max(kLeastMargin_m, visited_m_.diagonal().norm() / 4));
    double cell_m = mobility.cell_m();
    while (area_m.volume() / core::square(cell_m) > kMostNodes) cell_m *= 2;
    map_ = chart_->cost_map(area_m, cell_m, mobility);
  }
  true_map_.reset();
  stale_m_ = {};
  found_from_m_ = place_m_;

  Way way(*map_, mobility, from_m, base_m_);
  const bool found = way.obstruction() == Obstruction::kNone;
  const std::vector<Vec2> path_m = found ? way.path_from(from_m) : std::vector{from_m, base_m_};
  way_ = {.points_m = found ? corners_of(path_m) : std::vector<Vec2>(),
          .length_m = length_of(path_m),
          .reason = reason_for(way.obstruction(), mobility)};
  // Over a wheelbase at a time, since the wheels share out any finer ups and downs.
  const auto stride = static_cast<std::size_t>(std::ceil(2 * mobility.half_length_m / map_->grid.cell_m));
  const auto height_m = [&](std::size_t i) { return map_->heights_m[std::max(0, map_->node_at(path_m[i]))]; };
  way_wh_ = 0;
  for (std::size_t i = 0; i + 1 < path_m.size(); i += stride) {
    const std::size_t next = std::min(i + stride, path_m.size() - 1);
    way_wh_ += energy_.driving_wh((path_m[next] - path_m[i]).norm(), height_m(next) - height_m(i));
  }
}

messages::SafeReturn Homing::safe_return() {
  const double far_m = std::max(4 * chart_->mobility().step_m(), way_.length_m / 50);
  if (!map_ || (*place_m_ - *found_from_m_).norm() > far_m) find_way();

  messages::SafeReturn result = way_;
  const Vec3 back_m = *found_from_m_ - *place_m_;
  if (!result.points_m.empty() && back_m.norm() > 0.01)
    result.points_m.insert(result.points_m.begin(), place_m_->head<2>());
  result.length_m += back_m.head<2>().norm();
  result.energy_wh = energy_wh(way_wh_ + energy_.driving_wh(back_m.head<2>().norm(), back_m.z()), result.length_m);
  result.battery_wh = std::max(0.0, energy_.capacity_wh() - used_wh_);
  warning_ = result.warning = result.battery_wh < (warning_ ? kAllClear : kReserve) * result.energy_wh;
  return result;
}

}  // namespace hadley::autonomy
