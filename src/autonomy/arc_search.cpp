#include "autonomy/arc_search.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <unordered_set>

namespace hadley::autonomy {
namespace {

constexpr int kHeadingBins = 48;
constexpr int kTurnSteps = 2;  // curvatures each side of straight
constexpr std::size_t kMaxWaypoints = 3'000'000;
// In metres of easy driving.
constexpr float kReverseFactor = 3;
constexpr float kGearChangeCost = 6;
constexpr float kSteeringChangeCost = 0.15F;
// For a step on which a corner of the body may touch a hazard. It is not forbidden, as a rover may start so.
constexpr float kBrushCost = 30;
// Leaning on the estimate a little gives up at most this share of the cost, for a far shorter search.
constexpr float kGreed = 1.08F;

struct Waypoint {
  FlatPose pose;
  float cost;
  int parent, gear, turn;
};

}  // namespace

std::vector<Vec2> search_arcs(Way& way, const Mobility& mobility, const FlatPose& from, double horizon_m) {
  const CostMap& map = way.map();
  const double step_m = mobility.step_m();
  const auto state_of = [&](const FlatPose& pose, int gear) {
    const auto bin = std::lround(core::wrap_angle(pose.heading_rad) / (2 * core::kPi) * kHeadingBins) + kHeadingBins;
    return (std::int64_t{map.node_at(pose.place_m)} * kHeadingBins + bin % kHeadingBins) * 2 + (gear > 0 ? 1 : 0);
  };
  // Some brush on the way into a tight spot cannot be helped, and the search would try everything else first.
  const double excused_m = map.room_m(way.goal_m()) < mobility.berth_m ? 2 * mobility.half_body_m : 0;
  const auto brushes = [&](const FlatPose& pose) {
    return map.body_room_m(mobility, pose.place_m, core::direction_of(pose.heading_rad)) < 0 &&
           (pose.place_m - way.goal_m()).norm() >= excused_m;
  };

  std::vector<Waypoint> points{{from, 0, -1, 1, 0}};
  std::unordered_set<std::int64_t> closed;
  using Entry = std::pair<float, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  open.emplace(0, 0);
  while (!open.empty() && points.size() < kMaxWaypoints) {
    const int index = open.top().second;
    const Waypoint here = points[index];
    const Vec2& here_m = here.pose.place_m;
    open.pop();
    if ((here_m - way.goal_m()).norm() <= kArrival_m || (here_m - from.place_m).norm() >= horizon_m) {
      std::vector<Vec2> path;
      for (int i = index; i >= 0; i = points[i].parent) path.push_back(points[i].pose.place_m);
      std::ranges::reverse(path);
      return path;
    }
    if (!closed.insert(state_of(here.pose, here.gear)).second) continue;

    for (const int gear : {1, -1}) {
      for (int turn = -kTurnSteps; turn <= kTurnSteps; ++turn) {
        const FlatPose next = here.pose.after(gear * step_m, turn * mobility.most_curvature_per_m() / kTurnSteps);
        const int middle = map.node_at((here_m + next.place_m) / 2), end = map.node_at(next.place_m);
        if (middle < 0 || end < 0 || map.caution[middle] + map.caution[end] == kForbidden) continue;
        if (closed.contains(state_of(next, gear))) continue;
        const float remaining = way.cost_from(next.place_m);
        if (remaining == kForbidden) continue;
        const auto half_m = static_cast<float>(step_m / 2) * (gear > 0 ? 1 : kReverseFactor);
        const float cost = here.cost + map.cost(map.node_at(here_m), middle, half_m) + map.cost(middle, end, half_m) +
                           (gear != here.gear ? kGearChangeCost : 0) + (brushes(next) ? kBrushCost : 0) +
                           kSteeringChangeCost * static_cast<float>(std::abs(turn - here.turn));
        open.emplace(cost + kGreed * remaining, static_cast<int>(points.size()));
        points.push_back({next, cost, index, gear, turn});
      }
    }
  }
  return {};
}

}  // namespace hadley::autonomy
