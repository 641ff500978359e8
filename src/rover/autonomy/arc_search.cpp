#include "autonomy/arc_search.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <unordered_set>

#include "autonomy/blind_spots.hpp"

namespace hadley::autonomy {
namespace {

constexpr int kHeadingBins = 48;
constexpr int kTurnSteps = 2;  // curvatures each side of straight
constexpr std::size_t kMostArcNodes = 3'000'000;
// In metres of easy driving.
constexpr float kReverseFactor = 3;
constexpr float kGearChangeCost = 6;
constexpr float kSteeringChangeCost = 0.15F;
constexpr float kSpotTurnCost = 10;
// For a step on which a corner of the body may touch a hazard.
constexpr float kOverlapCost = 30;
// In half widths. Any deeper into a rock, and it surely strikes it: that is forbidden, unless the rover starts so.
constexpr double kDeepestOverlap = 0.35;
// Weighted A* gives up at most this share of the cost, for a far shorter search.
constexpr float kHeuristicWeight = 1.08F;

// A turn on the spot is checked in parts of this angle. It takes 2 to 4, so Mobility::turns_between knows it for one.
constexpr double kSpotTurnPart_rad = core::radians(30);
constexpr int kFewestSpotTurnParts = 2, kMostSpotTurnParts = 4;

struct ArcNode {
  FlatPose pose;
  float cost;
  int parent, gear, turn;
};

std::vector<FlatPose> search_moves(CostToGo& way, const Mobility& mobility, const FlatPose& from, double horizon_m,
                                   bool spot_turns) {
  const CostMap& map = way.map();
  const double step_m = mobility.step_m();
  const auto state_of = [&](const FlatPose& pose, int gear) {
    const auto bin = std::lround(core::wrap_angle(pose.heading_rad) / (2 * core::kPi) * kHeadingBins) + kHeadingBins;
    return (std::int64_t{map.node_at(pose.place_m)} * kHeadingBins + bin % kHeadingBins) * 2 + (gear > 0 ? 1 : 0);
  };
  // Some overlap on the way into a tight spot cannot be helped, and the search would try everything else first.
  const double excused_m = map.room_m(way.goal_m()) < mobility.berth_m ? 2 * mobility.half_body_m : 0;
  const auto overlap_m = [&](const FlatPose& pose, bool rocks_only) {
    if ((pose.place_m - way.goal_m()).norm() < excused_m) return 0.0;
    return -map.body_room_m(mobility, pose.place_m, core::direction_of(pose.heading_rad), rocks_only);
  };
  const auto collides = [&](const FlatPose& pose) {
    return overlap_m(pose, true) > kDeepestOverlap * mobility.half_width_m;
  };
  const bool starts_clear = !collides(from) && map.room_m(from.place_m) >= mobility.berth_m;

  std::vector<ArcNode> points{{from, 0, -1, 1, 0}};
  std::unordered_set<std::int64_t> closed;
  using Entry = std::pair<float, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  open.emplace(0, 0);
  while (!open.empty() && points.size() < kMostArcNodes) {
    const int index = open.top().second;
    const ArcNode here = points[index];
    const Vec2& here_m = here.pose.place_m;
    open.pop();
    if ((here_m - way.goal_m()).norm() <= kArrival_m || (here_m - from.place_m).norm() >= horizon_m) {
      std::vector<FlatPose> path;
      for (int i = index; i >= 0; i = points[i].parent) path.push_back(points[i].pose);
      std::ranges::reverse(path);
      return path;
    }
    if (!closed.insert(state_of(here.pose, here.gear)).second) continue;

    const auto try_step = [&](const FlatPose& start, float start_cost, int gear, int turn) {
      const FlatPose next = start.after(mobility, gear, turn * mobility.most_curvature_per_m() / kTurnSteps);
      const int middle = map.node_at((here_m + next.place_m) / 2), end = map.node_at(next.place_m);
      if (middle < 0 || end < 0 || map.unit_cost[middle] + map.unit_cost[end] == kForbidden) return;
      if (closed.contains(state_of(next, gear))) return;
      const bool overlaps = overlap_m(next, false) > 0;
      if (overlaps && starts_clear && collides(next)) return;
      const float remaining = way.cost_from(next.place_m);
      if (remaining == kForbidden) return;
      const auto half_m = static_cast<float>(step_m / 2) * (gear > 0 ? 1 : kReverseFactor);
      const float cost = start_cost + map.cost(map.node_at(here_m), middle, half_m) + map.cost(middle, end, half_m) +
                         (gear != here.gear ? kGearChangeCost : 0) + (overlaps ? kOverlapCost : 0) +
                         blind_cost(map, mobility, from, next, gear) +
                         kSteeringChangeCost * static_cast<float>(std::abs(turn - here.turn));
      open.emplace(cost + kHeuristicWeight * remaining, static_cast<int>(points.size()));
      points.push_back({next, cost, index, gear, turn});
    };
    for (const int gear : {1, -1}) {
      for (int turn = -kTurnSteps; turn <= kTurnSteps; ++turn) try_step(here.pose, here.cost, gear, turn);
    }
    if (!spot_turns) continue;
    for (const int side : {1, -1}) {
      float cost = here.cost + kSpotTurnCost;
      for (int parts = 1; parts <= kMostSpotTurnParts; ++parts) {
        const FlatPose turned = here.pose.turned(mobility, side * parts * kSpotTurnPart_rad);
        if (collides(turned)) break;
        if (overlap_m(turned, false) > 0) cost += kOverlapCost;
        if (parts >= kFewestSpotTurnParts) try_step(turned, cost, 1, 0);
      }
    }
  }
  return {};
}

}  // namespace

std::vector<FlatPose> search_arcs(CostToGo& way, const Mobility& mobility, const FlatPose& from, double horizon_m) {
  const std::vector<FlatPose> path = search_moves(way, mobility, from, horizon_m, false);
  return path.empty() && mobility.turns_on_spot ? search_moves(way, mobility, from, horizon_m, true) : path;
}

}  // namespace hadley::autonomy
