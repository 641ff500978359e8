#include "autonomy/blind_spots.hpp"

#include <algorithm>

namespace hadley::autonomy {
namespace {

// In steps of easy driving, for each of the samples across the rover that is on unseen ground.
constexpr float kBlindCost = 1.5F;
// What was in view and stayed dark has at least no sunlit rock on it, and may never be seen any better.
constexpr float kBlindnessInShadow = 0.25F;
// Even along its own track. Otherwise it would shunt to and fro, where one wide turn is quicker.
constexpr float kBlindnessInReverse = 2;
// The tangent of half the angle ahead that costs nothing. The rover must be free to go on, however little it sees.
constexpr double kFreeSpread = 0.25;

double rise_along(const CostMap& map, const Vec2& place_m, const Vec2& half_way_m) {
  const int behind = map.node_at(place_m - half_way_m), ahead = map.node_at(place_m + half_way_m);
  return behind < 0 || ahead < 0 ? 0 : (map.heights_m[ahead] - map.heights_m[behind]) / (2 * half_way_m.norm());
}

}  // namespace

void add_blind_spots(const Survey& survey, CostMap& map) {
  map.sees_only_ahead = true;
  for (std::size_t node = 0; node < survey.sight.size(); ++node) {
    const Sight sight = survey.sight[node];
    if (sight == Sight::kSeen || sight == Sight::kDriven) continue;
    map.footing[node].blindness = sight == Sight::kUnseen ? 1 : kBlindnessInShadow;
  }
}

float blind_cost(const CostMap& map, const Mobility& mobility, const FlatPose& from, const FlatPose& after, int gear) {
  const double reach_m = fan_reach_m(mobility) - mobility.half_body_m + mobility.cell_m();
  if (!map.sees_only_ahead || (after.place_m - from.place_m).norm() > reach_m) return 0;
  const Vec2 heading = core::direction_of(after.heading_rad), left(-heading.y(), heading.x());
  const Vec2 end_m = after.place_m + gear * mobility.half_body_m * heading;
  // On soft soil its slip angle is about the slope that it crosses, and it goes a wheelbase before it has steered back.
  const double half_m = mobility.half_width_m;
  const double slide_m = -2 * mobility.half_length_m * rise_along(map, after.place_m, half_m * left);
  const double right_m = std::min(0.0, slide_m) - half_m, left_m = std::max(0.0, slide_m) + half_m;

  const Eigen::Rotation2Dd to_rover(-from.heading_rad);
  float blindness = gear < 0 ? kBlindnessInReverse : 0;
  for (const double share : {0.0, 1.0 / 3, 2.0 / 3, 1.0}) {
    const Vec2 place_m = end_m + std::lerp(right_m, left_m, share) * left;
    const int node = map.node_at(place_m);
    if (node < 0 || map.footing[node].blindness == 0) continue;
    const Vec2 from_nose_m = to_rover * (place_m - from.place_m) - Vec2(mobility.half_body_m, 0);
    const bool straight_on = from_nose_m.x() > 0 && std::abs(from_nose_m.y()) < half_m + kFreeSpread * from_nose_m.x();
    if (!straight_on) blindness += map.footing[node].blindness;
  }
  return kBlindCost * blindness * static_cast<float>(mobility.step_m());
}

}  // namespace hadley::autonomy
