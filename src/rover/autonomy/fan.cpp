#include <algorithm>

#include "autonomy/arc_search.hpp"
#include "autonomy/blind_spots.hpp"

namespace hadley::autonomy {
namespace {

constexpr int kArcsEachSide = 5;
constexpr int kForwardSteps = 6, kBackwardSteps = 3, kFewestSteps = 2;
constexpr std::size_t kNodesForBearing = 7;
// In steps of easy driving.
constexpr double kCrossingCost = 0.3;
constexpr double kMissingStepCost = 1.2;
constexpr double kTurningBackCost = 5;
constexpr double kDeadEndCost = 2;
constexpr double kChangeCost = 0.15;

struct Candidate {
  double cost = HUGE_VAL;
  Arc arc;
};

class Fan {
 public:
  Fan(CostToGo& way, const ObstacleMap& obstacles, const Mobility& mobility, const FlatPose& from,
      std::span<const FlatPose> dead_ends)
      : way_(way), map_(way.map()), obstacles_(obstacles), mobility_(mobility), from_(from), dead_ends_(dead_ends) {}

  // The best place to stop along one arc.
  Candidate try_arc(int gear, double curvature_per_m) {
    const double step_m = mobility_.step_m();
    const int steps = gear > 0 ? kForwardSteps : kBackwardSteps;
    Candidate best;
    Arc arc{gear > 0 ? Instruction::kChangeDirection : Instruction::kTurnBack, curvature_per_m, {from_}};
    double cost = gear > 0 ? 0 : kTurningBackCost * step_m;
    FlatPose here = from_;
    for (int step = 1; step <= steps; ++step) {
      const FlatPose next = here.after(mobility_, gear, curvature_per_m);
      cost +=
          step_cost(here, next) + (gear > 0 ? dead_end_cost(next) : 0) + blind_cost(map_, mobility_, from_, next, gear);
      if (cost == HUGE_VAL) break;
      here = next;
      arc.poses.push_back(here);
      if ((here.place_m - way_.goal_m()).norm() <= std::max(kArrival_m, 0.6 * step_m)) return {cost, arc};
      if (step < kFewestSteps) continue;
      const double whole = cost + remaining_cost(here) + (gear > 0 ? kMissingStepCost * (steps - step) * step_m : 0);
      if (whole < best.cost) best = {whole, arc};
    }
    return best;
  }

 private:
  // The worst under the rover's width.
  Verdict verdict_at(const Vec2& place_m) const {
    Verdict worst = Verdict::kClear;
    visit_disc(obstacles_.grid, place_m, mobility_.half_width_m,
               [&](int node, double) { worst = std::max(worst, obstacles_.verdicts[node]); });
    return worst;
  }

  double body_room_m(const FlatPose& pose) const {
    return map_.body_room_m(mobility_, pose.place_m, core::direction_of(pose.heading_rad));
  }

  // A rover that is already too near a hazard may move, so long as that takes it no nearer.
  double step_cost(const FlatPose& here, const FlatPose& next) const {
    const int middle = map_.node_at((here.place_m + next.place_m) / 2), end = map_.node_at(next.place_m);
    if (middle < 0 || end < 0) return HUGE_VAL;
    const Verdict verdict = verdict_at(next.place_m);
    const bool arriving = (next.place_m - way_.goal_m()).norm() < mobility_.half_body_m;
    if (verdict == Verdict::kBypass && verdict_at(here.place_m) != Verdict::kBypass) return HUGE_VAL;
    if (!arriving && body_room_m(next) < std::min(0.0, body_room_m(here) - 0.1 * mobility_.cell_m())) return HUGE_VAL;
    const auto half_m = static_cast<float>(mobility_.step_m() / 2);
    return map_.cost(map_.node_at(here.place_m), middle, half_m) + map_.cost(middle, end, half_m) +
           (verdict == Verdict::kClear ? 0 : kCrossingCost * mobility_.step_m());
  }

  double dead_end_cost(const FlatPose& pose) const {
    const auto count = std::ranges::count_if(dead_ends_, [&](const FlatPose& dead_end) {
      return (dead_end.place_m - pose.place_m).norm() < mobility_.step_m() &&
             std::abs(core::wrap_angle(dead_end.heading_rad - pose.heading_rad)) < 0.4;
    });
    return kDeadEndCost * mobility_.step_m() * static_cast<double>(count);
  }

  // The way on from there, and the turn on to it.
  double remaining_cost(const FlatPose& pose) {
    const std::vector<Vec2> onwards_m = way_.path_from(pose.place_m, kNodesForBearing);
    if (onwards_m.empty()) return HUGE_VAL;
    const Vec2 bearing_m = onwards_m.back() - pose.place_m;
    const double turn_rad = core::wrap_angle(std::atan2(bearing_m.y(), bearing_m.x()) - pose.heading_rad);
    return way_.cost_from(pose.place_m) +
           std::abs(turn_rad) * std::min(1.0, std::abs(turn_rad)) / mobility_.most_curvature_per_m();
  }

  CostToGo& way_;
  const CostMap& map_;
  const ObstacleMap& obstacles_;
  const Mobility& mobility_;
  const FlatPose& from_;
  std::span<const FlatPose> dead_ends_;
};

}  // namespace

double fan_reach_m(const Mobility& mobility) { return kForwardSteps * mobility.step_m() + mobility.half_body_m; }

std::optional<Arc> choose_arc(CostToGo& way, const ObstacleMap& obstacles, const Mobility& mobility,
                              const FlatPose& from, double present_curvature_per_m,
                              std::span<const FlatPose> dead_ends) {
  const double most_per_m = mobility.most_curvature_per_m();
  std::vector<double> curvatures_per_m;
  for (int i = -kArcsEachSide; i <= kArcsEachSide; ++i) curvatures_per_m.push_back(most_per_m * i / kArcsEachSide);
  // Near the goal, one arc is aimed through it.
  const Vec2 goal_B_m = Eigen::Rotation2Dd(-from.heading_rad) * (way.goal_m() - from.place_m);
  if (goal_B_m.norm() < fan_reach_m(mobility)) {
    const double spread_m2 = goal_B_m.squaredNorm() - 2 * mobility.pivot_m * goal_B_m.x();
    curvatures_per_m.push_back(core::clamp_size(2 * goal_B_m.y() / (spread_m2 + 1e-9), most_per_m));
  }

  Fan fan(way, obstacles, mobility, from, dead_ends);
  Candidate best;
  for (const int gear : {1, -1}) {
    for (const double curvature_per_m : curvatures_per_m) {
      Candidate candidate = fan.try_arc(gear, curvature_per_m);
      if (gear > 0 && curvature_per_m == present_curvature_per_m) {
        candidate.arc.instruction = Instruction::kKeepDirection;
      } else {
        candidate.cost +=
            kChangeCost * mobility.step_m() * (1 + std::abs(curvature_per_m - present_curvature_per_m) / most_per_m);
      }
      if (candidate.cost < best.cost) best = std::move(candidate);
    }
  }
  if (best.cost == HUGE_VAL) return std::nullopt;
  return std::move(best.arc);
}

}  // namespace hadley::autonomy
